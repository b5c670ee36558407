"""Reading whole files: as records, as labels alone, or for a first look."""

import gc
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from mlcore.annotation import Annotation
from mlcore.errors import Refusal
from mlcore.formats.columns import require_roles, table_roles, text_columns
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_spans import QUOTED
from mlcore.formats.headers_differ import HeaderComparison
from mlcore.formats.markup import shown_text
from mlcore.formats.options import ReadOptions
from mlcore.formats.registry import tables
from mlcore.formats.repeats import Namesakes, conflict, merged, why_left_out
from mlcore.formats.rows import ANY_TEXT, checked, raw_text, table_records
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table, cell_text
from mlcore.formats.tables import workbook
from mlcore.formats.tally import LeftOut, Tally
from mlcore.formats.tools import brat, doccano
from mlcore.formats.unpacking import shown_name, sources
from mlcore.records import Record
from mlcore.scheme import Scheme

PREVIEW_ROWS = 5
LAYOUTS_PREVIEWED = 12
_BRAT_SUFFIXES = (".txt", brat.SUFFIX, ".conf")


@dataclass(frozen=True)
class Preview:
    """A table's first rows, and the role that each column would get."""

    format: str
    columns: list[str]
    roles: dict[str, str]  # only the roles that have a column
    rows: list[list[str]]
    name: str = ""
    text_columns: list[str] = field(default_factory=list)  # all that are joined
    sheets: list[str] = field(default_factory=list)  # of its workbook, on the first preview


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
    tally: Tally | None = None,
) -> list[Record]:
    """Read files, folders and zips. A repeated report is kept once, unless `keep_repeats` asks for every row.

    A row without text is refused, unless the caller gives `skipped` to collect such rows' places.
    `remarks` collects a sentence about each thing that was mended or left out.
    `tally` counts the rows that became no record, by reason.
    """
    by_id: dict[str, tuple[str, Record]] = {}
    remarks, tally = [] if remarks is None else remarks, tally or Tally()
    placed = placed_records(paths, options, scheme, remarks, tally, may_be_empty=keep_repeats)
    if not keep_repeats:
        collect(placed, by_id, skipped, tally)
        return [record for _, record in by_id.values() if not record.is_cancelled]
    rows = list(placed)
    collect((row for row in rows if row[1].text), by_id, [])
    return [record for _, record in rows if not record.is_cancelled]


def collect(
    placed: Iterable[tuple[str, Record]],
    by_id: Collector,
    skipped: list[str] | None,
    tally: Tally | None = None,
    *,
    id_will_do: bool = False,
) -> None:
    """Each row ends either as a record of its own or in the tally."""
    tally = tally or Tally()
    for place, record in placed:
        if not (record.text or record.is_cancelled or (id_will_do and not record.id_is_derived)):
            if skipped is None:
                raise Refusal(f"{place}: there is no report text. Fill it in, or remove this entry.")
            skipped.append(place)
            tally.leave_out(LeftOut.NO_TEXT, place)
        elif first := by_id.get(record.id):
            standing = merged(first[1], record, first[0], place)
            kept, dropped = (first[0], place) if standing.edition == first[1].edition else (place, first[0])
            by_id[record.id] = kept, standing
            tally.leave_out(why_left_out(first[1], record), dropped)
        else:
            by_id[record.id] = place, record


def placed_records(
    paths: Sequence[Path],
    options: ReadOptions,
    scheme: Scheme | None,
    remarks: list[str],
    tally: Tally | None = None,
    *,
    may_be_empty: bool = False,
    for_project: bool = False,
) -> Iterator[tuple[str, Record]]:
    """Every row's place and record, repeats and all. `tally` takes the rows that are no reports."""
    tally = tally or Tally()
    shared = {"scheme": scheme, "remarks": remarks, "tally": tally, "for_project": for_project}
    namesakes, headers, has_gold = Namesakes(), HeaderComparison(), False

    def rows(table: Table, source: Source) -> Iterator[tuple[str, Record]]:
        nonlocal has_gold
        for number, record in table_records(table, source):
            has_gold = has_gold or record.is_gold
            yield table.place(number), namesakes.told_apart(record) if record.id_is_derived else record

    members = []
    for group in _groups(paths):
        found, earlier = False, len(remarks)
        for name, table, source in _tables(group, options, **shared):
            headers.add(table, source)
            if name == "doccano" and options.gold:
                # It writes a file for each member, and all must be in before any answer is gold.
                found = True
                members.append((table, source))
                continue
            for row in rows(table, source):
                found = True
                yield row
        if not found and not may_be_empty:
            number, path = group[0]
            raise _no_reports(
                shown_name(path, options, number), *remarks[earlier : earlier + 1] or [str(tally)]
            )
    for table, source in doccano.agreed_by_members(members):
        yield from rows(table, source)
    if options.gold and for_project and not has_gold and not options.suggestions:
        remarks.append(
            "No answers were found to take as gold. They are read from columns named as the scheme's labels, "
            "from 'labels', 'findings' and 'spans', and from the exports of the tools that Goldread knows."
        )


def _groups(paths: Sequence[Path]) -> list[list[tuple[int, Path]]]:
    """Each path alone and with its number, but for brat's: a text and its annotations are two files."""
    numbered = list(enumerate(map(Path, paths), 1))
    if not any(path.suffix.lower() == brat.SUFFIX for _, path in numbered):
        return [[file] for file in numbered]
    together = [file for file in numbered if file[1].suffix.lower() in _BRAT_SUFFIXES]
    return [together, *([file] for file in numbered if file[1].suffix.lower() not in _BRAT_SUFFIXES)]


def read_labels(path: Path, scheme: Scheme) -> dict[str, dict[str, str]]:
    """The labels by id of a file that need not hold the texts, such as predictions."""
    return {report_id: dict(it.labels) for report_id, it in read_annotations(path, scheme).items()}


def read_annotations(path: Path, scheme: Scheme) -> dict[str, Annotation]:
    """The same with the findings. Where the file has no texts, their ranges are taken as they are."""
    options = ReadOptions(gold=True)
    by_id: dict[str, Annotation] = {}
    places: dict[str, str] = {}
    wholes = (table for _, table, _ in _tables([(1, Path(path))], options, scheme=scheme))
    for table in chain.from_iterable(whole.blocks() for whole in wholes):
        roles = require_roles(table, options, "id") if table.columns else {}
        gold = GoldColumns(
            (column for column in table.columns if column not in roles.values()), scheme, table.rows
        )
        for number, cells in table.rows:
            place = table.place(number)
            try:
                raw = raw_text(cells.get(roles.get("text", "")), "") if gold.findings else ""
                stored = raw and cell_text(shown_text(cell_text(raw)))
                report_id = checked(cells, roles, "id")
                said = gold.annotation(cells, raw or ANY_TEXT, stored or ANY_TEXT)
            except Refusal as refusal:
                raise Refusal(f"{place}: {refusal}") from None
            if not report_id:
                raise Refusal(f"{place}: there is no id to tell which report this is. Fill it in.")
            if not said.labels:
                continue
            if (first := by_id.setdefault(report_id, said)) != said:
                difference = "set of findings" if first.labels == said.labels else "set of labels"
                raise conflict(report_id, difference, places[report_id], place)
            places.setdefault(report_id, place)
    return by_id


def preview(path: Path, options: ReadOptions, scheme: Scheme | None = None) -> Preview:
    """The columns and first rows. In a folder or a zip, those of the first files that share a layout."""
    return previews(path, options, scheme, [], most=1)[0]


def previews(
    path: Path, options: ReadOptions, scheme: Scheme | None, remarks: list[str], most: int = LAYOUTS_PREVIEWED
) -> list[Preview]:
    """One for each sheet of a workbook, and for each layout among the first files of a folder or a zip."""
    found: dict[tuple[str, ...], Preview] = {}
    headers = HeaderComparison()
    tables_seen = islice(_tables([(1, Path(path))], options, scheme=scheme, remarks=remarks), 5 * most)
    for name, table, source in tables_seen:
        key = (table.name,) if table.unit == "row" else (name, *table.columns)
        if table.columns and key not in found and len(found) < most:
            roles = table_roles(table, options)
            sheets = workbook.sheet_names(source) if table.unit == "row" and most > 1 and not found else []
            texts = text_columns(table, roles, options)
            title = table.name if table.unit else Path(path).name
            found[key] = Preview(name, table.columns, roles, [], title, texts, sheets)
            try:
                headers.add(table, source)
            except Refusal as refusal:
                remarks.append(str(refusal))
        if shown := found.get(key):
            rows = islice(table.rows, PREVIEW_ROWS - len(shown.rows))
            shown.rows.extend(
                [_cell_shown(cells, column, shown) for column in shown.columns] for _, cells in rows
            )
    if not found:
        raise _no_reports(Path(path).name, *remarks[:1])
    return list(found.values())


def _cell_shown(cells: Cells, column: str, table: Preview) -> str:
    shown = _shown(cells.get(column))
    return shown_text(shown) if column in table.text_columns else shown


def _tables(
    paths: Sequence[tuple[int, Path]], options: ReadOptions, **shared: Any
) -> Iterator[tuple[str, Table, Source]]:
    """`shared` are the fields that every `Source` of one reading has in common."""
    for file in brat.paired([source for number, path in paths for source in sources(path, options, number)]):
        source = replace(file, **shared)
        for name, table in tables(source):
            yield name, table, source


def _no_reports(name: str, remark: str = "") -> Refusal:
    return Refusal(
        f"{name} holds no reports. Check that it is the right file, and whole. {remark.strip()}".strip()
    )


def _shown(cell: Any) -> str:
    if isinstance(cell, dict) and cell.get(QUOTED):
        return f"{cell['label']}: {cell[QUOTED]}"
    if isinstance(cell, dict):
        return ", ".join(f"{key}: {shown}" for key, item in cell.items() if (shown := _shown(item)))
    if isinstance(cell, list):
        are_objects = all(isinstance(it, dict) for it in cell)
        return "; ".join(map(_shown, cell)) if are_objects else json.dumps(cell, ensure_ascii=False)
    return cell_text(cell)
