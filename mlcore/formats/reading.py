"""Reading whole files: as records, as labels alone, or for a first look."""

import gc
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from mlcore.errors import Refusal
from mlcore.formats.columns import require_roles, table_roles
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_spans import QUOTED
from mlcore.formats.options import ReadOptions
from mlcore.formats.registry import tables
from mlcore.formats.repeats import conflict, merged
from mlcore.formats.rows import checked, table_records
from mlcore.formats.source import Source
from mlcore.formats.sources import shown_name, sources
from mlcore.formats.table import Table, cell_text
from mlcore.formats.tools import brat
from mlcore.records import Record
from mlcore.scheme import Scheme

PREVIEW_ROWS = 5
_BRAT_SUFFIXES = (".txt", brat.SUFFIX, ".conf")


@dataclass(frozen=True)
class Preview:
    format: str
    columns: list[str]
    roles: dict[str, str]  # only the roles that have a column
    rows: list[list[str]]


class Collector(Protocol):
    """Records by id, each with its place in the files: a dict, or a `Spool`."""

    def get(self, report_id: str, /) -> tuple[str, Record] | None: ...

    def __setitem__(self, report_id: str, placed: tuple[str, Record], /) -> None: ...


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Rows hold no cycles, yet the garbage collector would search them again and again as they pile up."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_gc_paused()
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
    `remarks` collects a sentence about each thing that was mended or left out.
    """
    by_id: dict[str, tuple[str, Record]] = {}
    placed = placed_records(
        paths, options, scheme, [] if remarks is None else remarks, may_be_empty=keep_repeats
    )
    if not keep_repeats:
        collect(placed, by_id, skipped)
        return [record for _, record in by_id.values() if not record.is_cancelled]
    rows = list(placed)
    collect((row for row in rows if row[1].text), by_id, [])
    return [record for _, record in rows if not record.is_cancelled]


def collect(placed: Iterable[tuple[str, Record]], by_id: Collector, skipped: list[str] | None) -> None:
    for place, record in placed:
        if not record.text and not record.is_cancelled:
            if skipped is None:
                raise Refusal(f"{place}: there is no report text. Fill it in, or remove this entry.")
            skipped.append(place)
        elif first := by_id.get(record.id):
            by_id[record.id] = first[0], merged(first[1], record, first[0], place)
        else:
            by_id[record.id] = place, record


def placed_records(
    paths: Sequence[Path],
    options: ReadOptions,
    scheme: Scheme | None,
    remarks: list[str],
    *,
    may_be_empty: bool = False,
) -> Iterator[tuple[str, Record]]:
    """Every row's place and record, repeats and all."""
    numbered = list(enumerate(map(Path, paths), 1))
    groups = [[file] for file in numbered]
    # A text and its annotations may be given as two files.
    if any(path.suffix.lower() == brat.SUFFIX for _, path in numbered):
        together = [file for file in numbered if file[1].suffix.lower() in _BRAT_SUFFIXES]
        groups = [together, *([file] for file in numbered if file[1].suffix.lower() not in _BRAT_SUFFIXES)]
    for group in groups:
        found, earlier = False, len(remarks)
        for _, table, source in _tables(group, options, scheme, remarks):
            for number, record in table_records(table, source):
                found = True
                yield table.place(number), record
        if not found and not may_be_empty:
            number, path = group[0]
            raise _no_reports(shown_name(path, options, number), *remarks[earlier : earlier + 1])


def read_labels(path: Path, scheme: Scheme) -> dict[str, dict[str, str]]:
    """The labels by id of a file that need not hold the texts, such as predictions."""
    options = ReadOptions(gold=True)
    by_id: dict[str, dict[str, str]] = {}
    places: dict[str, str] = {}
    for table in (
        block for _, whole, _ in _tables([(1, Path(path))], options, scheme, []) for block in whole.blocks()
    ):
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


def preview(path: Path, options: ReadOptions, scheme: Scheme | None = None) -> Preview:
    """The columns and first rows. In a folder or a zip, those of the first files that share a layout."""
    found = ((name, table) for name, table, _ in _tables([(1, Path(path))], options, scheme, []))
    name, first = next(found, ("", None))
    if first is None or not first.columns:
        raise _no_reports(Path(path).name)
    rows = list(islice(first.rows, PREVIEW_ROWS))
    for _, table in islice(found, PREVIEW_ROWS - len(rows)):
        if table.columns == first.columns:
            rows += islice(table.rows, PREVIEW_ROWS - len(rows))
    shown = [[_shown(cells.get(column)) for column in first.columns] for _, cells in rows]
    return Preview(name, first.columns, table_roles(first, options), shown)


def _tables(
    paths: Sequence[tuple[int, Path]], options: ReadOptions, scheme: Scheme | None, remarks: list[str]
) -> Iterator[tuple[str, Table, Source]]:
    for file in brat.paired([source for number, path in paths for source in sources(path, options, number)]):
        source = replace(file, scheme=scheme, remarks=remarks)
        for name, table in tables(source):
            yield name, table, source


def _no_reports(name: str, remark: str = "") -> Refusal:
    return Refusal(f"{name} holds no reports. Check that it is the right file, and whole. {remark}".strip())


def _shown(cell: Any) -> str:
    if isinstance(cell, dict) and cell.get(QUOTED):
        return f"{cell['label']}: {cell[QUOTED]}"
    if isinstance(cell, dict):
        return ", ".join(f"{key}: {shown}" for key, item in cell.items() if (shown := _shown(item)))
    if isinstance(cell, list):
        return (
            "; ".join(map(_shown, cell))
            if all(isinstance(it, dict) for it in cell)
            else json.dumps(cell, ensure_ascii=False)
        )
    return cell_text(cell)
