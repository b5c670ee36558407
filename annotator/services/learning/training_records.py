"""A project's reports as the records that mlcore learns from."""

from collections.abc import Iterable, Iterator

from annotator.models.reports import Report, ReportQuerySet
from annotator.services.chunks import chunks
from mlcore.records import TEST, Record, spans_from_json


def learning_records(reports: ReportQuerySet) -> Iterator[tuple[int, Record]]:
    """Yield each report's primary key and record. The evaluation set's gold is withheld."""
    rows = reports.order_by("pk").values_list(
        "pk", "external_id", "text", "site", "patient", "split", "gold__labels", "gold__spans"
    )
    for pk, external_id, text, site, patient, split, labels, spans in rows.iterator(chunk_size=5000):
        if split == TEST:
            labels = spans = None
        yield (
            pk,
            Record(
                external_id, text, site, patient, labels=labels, split=split, spans=spans_from_json(spans)
            ),
        )


def records_by_id(report_ids: Iterable[int]) -> dict[int, Record]:
    """In the order of their primary keys."""
    return {
        pk: record
        for chunk in chunks(sorted(report_ids))
        for pk, record in learning_records(Report.objects.filter(pk__in=chunk))
    }
