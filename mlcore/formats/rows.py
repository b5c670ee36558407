"""A table's rows as records that a database can hold."""

import datetime
import hashlib
import re
from collections.abc import Iterator
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import ROLES, is_name, require_roles
from mlcore.formats.dates import read_dates
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_spans import Marked, SpanReader
from mlcore.formats.options import ReadOptions
from mlcore.formats.table import Cells, Row, Table, cell_text
from mlcore.records import TRAIN, Record
from mlcore.scheme import Scheme

LONGEST_NAME = 200
LONGEST_TEXT = 1_000_000

_ROUNDED = re.compile(r"\d[.,]\d+[Ee]\+\d\d")
_RECORD_KEYS = {*ROLES, "meta", "labels", "split", "spans", "codes"}
_EXPORT_KEYS = {"source", "readers", "scheme_version", "reason", "evidence", "probabilities"}
_REASONS = ("evaluation", "disagreement", "uncertain", "rare", "random", "audit", "review")
_EXPORT_VALUES = {
    "source": (None, "automatic"),
    "reason": (None, *_REASONS, "pilot", "requested", "new_label"),
}


def table_records(
    table: Table, options: ReadOptions, scheme: Scheme | None, remarks: list[str]
) -> Iterator[tuple[int, Record]]:
    """Each row's number and record. A record's text may be empty."""
    rows = list(table.rows)
    if not rows and table.has_header and len(table.columns) != 1:
        return
    roles = require_roles(table, options, "text")
    others = [column for column in table.columns if column not in roles.values()]
    gold = GoldColumns(others, scheme)
    left_out = {
        # An export's codes repeat what its spans say.
        *(["codes"] if gold.spans else []),
        *(gold.names if options.gold else gold.holding_gold(rows)),
        *_export_keys(table, rows),
    }
    kept = [column for column in others if column not in left_out]
    span_reader = SpanReader(scheme) if options.gold and gold.spans else None
    if span_reader and scheme and not scheme.spans:
        span_reader = None
        if any(cells.get(gold.spans) for _, cells in rows):
            remarks.append(f"{table.name}: its spans are left out, as the scheme has no span types.")
    dates = _dates(table, rows, roles.get("date"), options.date_order)
    for (number, cells), date in zip(rows, dates, strict=True):
        try:
            if options.gold and cells.get("source") == "automatic" and cells.keys() & {"labels", "spans"}:
                raise Refusal(
                    "these labels are automatic, and gold comes from people. Read the file without gold."
                )
            text = checked(cells, roles, "text", LONGEST_TEXT)
            patient = checked(cells, roles, "patient")
            marked = Marked()
            if span_reader:
                raw = cells.get(roles["text"])
                raw = "\n".join(raw) if isinstance(raw, list) else raw if isinstance(raw, str) else text
                marked = span_reader.read(cells.get(gold.spans), raw, text)
            record = Record(
                checked(cells, roles, "id") or derived_id(text, patient, date),
                text,
                checked(cells, roles, "site"),
                patient,
                date,
                _meta(cells, kept),
                gold.labels(cells) if options.gold else None,
                gold.split(cells) if options.gold else TRAIN,
                marked.spans,
            )
        except Refusal as refusal:
            raise Refusal(f"{table.place(number)}: {refusal}") from None
        for fault in marked.faults:
            name = f", report '{record.id}'" if is_name(record.id) else ""
            remarks.append(f"{table.place(number)}{name}: {fault}.")
        yield number, record


def derived_id(text: str, patient: str, date: datetime.date | None) -> str:
    """Stored projects rely on this: if it changed, a file imported again would be added again."""
    return hashlib.sha256(f"{text}\0{patient}\0{date or ''}".encode()).hexdigest()[:16]


def checked(cells: Cells, roles: dict[str, str], role: str, longest: int = LONGEST_NAME) -> str:
    cell = cells.get(roles[role]) if role in roles else None
    if cell is None:
        return ""
    if not isinstance(cell, str):
        if role == "text" and isinstance(cell, list) and all(isinstance(line, str) for line in cell):
            cell = "\n".join(cell)
        elif isinstance(cell, dict | list | bool):
            raise Refusal(f"the {role} is not plain text. Write it as text, or choose another {role} column.")
    value = cell_text(cell)
    if role in ("id", "patient") and _ROUNDED.fullmatch(value):
        raise Refusal(
            f"a spreadsheet has rounded the {role} to '{value}'. "
            "Export the file again, with that column as text."
        )
    if len(value) > longest:
        raise Refusal(
            f"the {role} has {len(value):,} characters, and the most is {longest:,}. "
            f"Shorten it, or choose another {role} column."
        )
    return value


def _dates(table: Table, rows: list[Row], column: str | None, order: str) -> list[datetime.date | None]:
    written = [cell_text(cells.get(column)) if column else "" for _, cells in rows]
    first_rows: dict[str, int] = {}
    for cell, (number, _) in zip(written, rows, strict=True):
        first_rows.setdefault(cell, number)
    dates = read_dates(first_rows, order, table.place)
    return [dates[cell] for cell in written]


def _export_keys(table: Table, rows: list[Row]) -> set[str]:
    """What an export adds to its records. A hospital's own `source` or `reason` column is kept."""
    if "scheme_version" in table.columns:
        return _EXPORT_KEYS
    if not table.nested or not set(table.columns) <= _RECORD_KEYS | _EXPORT_KEYS:
        return set()
    own = {
        key
        for key, values in _EXPORT_VALUES.items()
        if any(cells.get(key) not in values for _, cells in rows)
    }
    return _EXPORT_KEYS - own


def _meta(cells: Cells, columns: list[str]) -> dict[str, Any]:
    meta: dict[str, Any] = {}
    for column in columns:
        cell = cells.get(column)
        if isinstance(cell, str):
            if cell := cell_text(cell):
                meta[column] = cell
        elif column == "meta" and isinstance(cell, dict):
            meta.update(cell)
        elif cell is not None:
            meta[column] = cell
    return meta
