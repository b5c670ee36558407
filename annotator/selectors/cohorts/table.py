"""A cohort as a file: a row for each patient with their first date, or each report with its best labels."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any, BinaryIO

from annotator.selectors.cohorts.matching import Matching
from annotator.selectors.export.export_file import Export
from annotator.storage import disk
from mlcore.errors import Refusal
from mlcore.evaluation import YES
from mlcore.formats import ExportLayout

GROUPINGS = ("patient", "report")
_COLUMNS = (
    "patient",
    "first_date",
    "first_id",
    "first_site",
    "first_source",
    "last_date",
    "reports",
    "undated",
)


def checked(format: str, by: str) -> Export:
    if by not in GROUPINGS:
        raise Refusal(f"A cohort's row stands for a patient or a report, not for '{by}'.")
    if not (export := Export("labels", format)).writer.is_plain:
        raise Refusal("A cohort is exported as CSV, Excel, Parquet or JSONL. Choose one of those.")
    return export


class CohortTable:
    def __init__(self, matching: Matching, format: str, by: str) -> None:
        self._matching, self._export, self._by = matching, checked(format, by), by
        self._reports = matching.project.reports.included().filter(matching.as_q())

    def report_ids(self) -> Iterator[str]:
        return self._export.report_ids(self._matching.project, self._reports)

    def write(self, out: BinaryIO) -> int:
        project = self._matching.project
        if self._by == "report":
            return self._export.write(project, self._reports, out)
        layout = ExportLayout(project.scheme, _COLUMNS, scratch=disk.scratch())
        return self._export.writer.write(self._patients(), out, layout)

    def _patients(self) -> Iterator[dict[str, Any]]:
        """Of the reports in the cohort. One without a patient's id has a row of its own."""
        confirmed = set(self._matching.archive.report_ids[self._matching.gold == YES].tolist())
        by_patient = defaultdict[tuple[bool, str], list[Any]](list)
        for patient, *row in self._reports.values_list("patient", "date", "pk", "external_id", "site"):
            by_patient[not patient, patient or str(row[2])].append(row)
        for (is_unnamed, patient), rows in sorted(by_patient.items()):
            _, pk, first_id, site = min(rows, key=lambda row: (row[0] or date.max, row[1]))
            dates = sorted(row[0].isoformat() for row in rows if row[0])
            cells = (
                *(None if is_unnamed else patient, min(dates, default=None), first_id, site or None),
                *("confirmed" if pk in confirmed else "model", max(dates, default=None)),
                *(len(rows), len(rows) - len(dates)),
            )
            yield dict(zip(_COLUMNS, cells, strict=True))
