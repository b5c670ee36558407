"""A project's reports as the records that mlcore learns from."""

from collections.abc import Iterator

from annotator.models.reports import ReportQuerySet
from mlcore.records import TEST, Record


def learning_records(reports: ReportQuerySet) -> Iterator[tuple[int, Record]]:
    """Yield each report's primary key and record. The evaluation set's gold is withheld."""
    rows = reports.order_by("pk").values_list(
        "pk", "external_id", "text", "site", "patient", "split", "gold__labels"
    )
    for pk, external_id, text, site, patient, split, labels in rows.iterator(chunk_size=5000):
        yield (
            pk,
            Record(external_id, text, site, patient, labels=None if split == TEST else labels, split=split),
        )
