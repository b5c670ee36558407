"""The list of follow-ups as a file."""

from collections.abc import Iterable
from datetime import date
from typing import Any, BinaryIO

from annotator.selectors.follow_ups import FollowUp
from annotator.storage import disk
from mlcore.formats import WRITERS, ExportLayout
from mlcore.scheme import INTERVAL, Scheme

_COLUMNS = (
    "id",
    "patient",
    "date",
    "label",
    "test",
    "interval",
    "due",
    "status",
    "later_id",
    "later_date",
    "source",
)


def write(scheme: Scheme, found: Iterable[FollowUp], format: str, out: BinaryIO) -> int:
    def row(it: FollowUp) -> dict[str, Any]:
        report, later = it.report, it.later
        cells = (
            *(report.external_id, report.patient, report.date, it.label.key, it.test(scheme)),
            *(
                it.details.get(INTERVAL),
                it.due,
                it.standing,
                later and later.external_id,
                later and later.date,
            ),
            it.source,
        )
        return {
            name: cell.isoformat() if isinstance(cell, date) else None if cell == "" else cell
            for name, cell in zip(_COLUMNS, cells, strict=True)
        }

    return WRITERS[format].write(map(row, found), out, ExportLayout(scheme, _COLUMNS, scratch=disk.scratch()))
