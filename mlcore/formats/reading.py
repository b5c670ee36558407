"""Reading whole files: as records, as labels alone, or for a first look."""

import gc
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import require_roles, table_roles
from mlcore.formats.gold import GoldColumns
from mlcore.formats.options import ReadOptions
from mlcore.formats.registry import FORMATS, format_of
from mlcore.formats.repeats import conflict, merged
from mlcore.formats.rows import checked, table_records
from mlcore.formats.sources import sources
from mlcore.formats.table import Table, cell_text
from mlcore.records import Record
from mlcore.scheme import Scheme

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Preview:
    format: str
    columns: list[str]
    roles: dict[str, str]  # only the roles that have a column
    rows: list[list[str]]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, yet the garbage collector would search them again and again as they pile up."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_records(
    paths: Sequence[Path],
    options: ReadOptions,
    scheme: Scheme | None = None,
    *,
    keep_repeats: bool = False,
    skipped: list[str] | None = None,
    remarks: list[str] | None = None,
) -> list[Record]:
    """Read files, folders and zips. A repeated report is kept once, unless `keep_repeats` asks for every row.

    A row without text is refused, unless the caller gives `skipped` to collect such rows' places.
    `remarks` collects a sentence about each span that was mended or left out.
    """
    remarks = [] if remarks is None else remarks
    by_id: dict[str, Record] = {}
    places: dict[str, str] = {}
    every_row = []
    for path in paths:
        for place, record in _placed_records(path, options, scheme, remarks, may_be_empty=keep_repeats):
            if keep_repeats:
                every_row.append(record)
            elif not record.text:
                if skipped is None:
                    raise Refusal(f"{place}: there is no report text. Fill it in, or remove this entry.")
                skipped.append(place)
                continue
            if first := by_id.get(record.id):
                by_id[record.id] = merged(first, record, places[record.id], place)
            else:
                by_id[record.id], places[record.id] = record, place
    return every_row if keep_repeats else list(by_id.values())


def read_labels(path: Path, scheme: Scheme) -> dict[str, dict[str, str]]:
    """The labels by id of a file that need not hold the texts, such as predictions."""
    options = ReadOptions(gold=True)
    by_id: dict[str, dict[str, str]] = {}
    places: dict[str, str] = {}
    for _, table in _tables(path, options):
        roles = require_roles(table, options, "id") if table.columns else {}
        gold = GoldColumns((column for column in table.columns if column not in roles.values()), scheme)
        for number, cells in table.rows:
            place = table.place(number)
            try:
                report_id, labels = checked(cells, roles, "id"), gold.labels(cells)
            except Refusal as refusal:
                raise Refusal(f"{place}: {refusal}") from None
            if not report_id:
                raise Refusal(f"{place}: there is no id to tell which report this is. Fill it in.")
            if labels and by_id.setdefault(report_id, labels) != labels:
                raise conflict(report_id, "set of labels", places[report_id], place)
            if labels:
                places.setdefault(report_id, place)
    return by_id


def preview(path: Path, options: ReadOptions) -> Preview:
    """The columns and first rows. In a folder or a zip, those of the first files that share a layout."""
    tables = _tables(path, options)
    name, first = next(tables, ("", None))
    if first is None or not first.columns:
        raise _no_reports(path)
    rows = list(islice(first.rows, PREVIEW_ROWS))
    for _, table in islice(tables, PREVIEW_ROWS - len(rows)):
        if table.columns == first.columns:
            rows += islice(table.rows, PREVIEW_ROWS - len(rows))
    shown = [[_shown(cells.get(column)) for column in first.columns] for _, cells in rows]
    return Preview(name, first.columns, table_roles(first, options), shown)


def _tables(path: Path, options: ReadOptions) -> Iterator[tuple[str, Table]]:
    for source in sources(Path(path), options):
        name = format_of(source)
        yield name, FORMATS[name].read(source)


def _placed_records(
    path: Path, options: ReadOptions, scheme: Scheme | None, remarks: list[str], *, may_be_empty: bool
) -> Iterator[tuple[str, Record]]:
    found = False
    for _, table in _tables(path, options):
        for number, record in table_records(table, options, scheme, remarks):
            found = True
            yield table.place(number), record
    if not found and not may_be_empty:
        raise _no_reports(path)


def _no_reports(path: Path) -> Refusal:
    return Refusal(f"{Path(path).name} holds no reports. Check that it is the right file, and whole.")


def _shown(cell: Any) -> str:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict | list) else cell_text(cell)
