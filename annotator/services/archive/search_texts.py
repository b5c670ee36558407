"""Keeps the folded copy of each report, which searches read."""

from collections.abc import Iterable, Mapping

from annotator.models import Report, SearchText
from annotator.selectors.words import folded_text
from annotator.storage import bulk
from mlcore.records import Record


def searched_text(report_id: str, patient: str, text: str) -> str:
    return f"{folded_text(report_id)}\n{folded_text(patient)}\n{folded_text(text)}"


def index(reports: Iterable[Report]) -> None:
    rows = (
        SearchText(report_id=it.pk, folded=searched_text(it.external_id, it.patient, it.text))
        for it in reports
    )
    SearchText.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["report"], update_fields=["folded"]
    )


def index_new(records: Mapping[int, Record]) -> None:
    """The same, quicker, for reports that have just been stored under these keys."""
    rows = ((pk, searched_text(it.id, it.patient, it.text)) for pk, it in records.items())
    bulk.insert(SearchText, ["report_id", "folded"], rows)
