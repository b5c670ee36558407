"""A project's reports as the records that mlcore learns from."""

from collections.abc import Iterable, Iterator

from django.db.models import Case, When

from annotator.models.reports import Report, ReportQuerySet
from annotator.models.schemes import scheme_of
from annotator.selectors.reading.consensus import marking_version
from annotator.storage.chunks import chunks
from mlcore.records import TEST, Record


def learning_records(reports: ReportQuerySet) -> Iterator[tuple[int, Record]]:
    """Yield each report's primary key and record. The evaluation set's gold is withheld."""
    marked_under = Case(When(gold__annotation__has_key="spans", then=marking_version()))
    rows = reports.order_by("pk").values_list(
        "pk", "external_id", "text", "site", "patient", "split", "gold__annotation", marked_under
    )
    for pk, external_id, text, site, patient, split, gold, version in rows.iterator(chunk_size=5000):
        if split == TEST:
            gold = version = None
        types = frozenset(scheme_of(version).span_types) if version else None
        yield (
            pk,
            Record(external_id, text, site, patient, split=split, span_types=types).with_annotation(gold),
        )


def records_by_id(report_ids: Iterable[int]) -> dict[int, Record]:
    """In the order of their primary keys."""
    return {
        pk: record
        for chunk in chunks(sorted(report_ids))
        for pk, record in learning_records(Report.objects.filter(pk__in=chunk))
    }
