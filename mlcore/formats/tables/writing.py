"""Records as CSV or as an Excel workbook, with a column for each label. No cell becomes a formula."""

import csv
import io
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from mlcore.formats.columns import ROLES, fold
from mlcore.formats.limits import LONGEST_CELL
from mlcore.formats.options import ExportLayout
from mlcore.formats.tables.delimited import guarded

Fields = dict[str, Any]

ROWS_A_SHEET = 1_048_575


def write_csv(objects: Iterable[Fields], out: BinaryIO, layout: ExportLayout) -> int:
    return write_rows(*_table(objects, layout), out)


def write_rows(header: list[str], rows: Iterable[list[Any]], out: BinaryIO) -> int:
    text = io.TextIOWrapper(out, "utf-8", newline="")
    try:
        writer, written = csv.writer(text), -1
        for row in chain([header], rows):
            writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
            written += 1
    finally:
        text.detach()
    return written


def write_workbook(objects: Iterable[Fields], out: BinaryIO, layout: ExportLayout) -> int:
    import xlsxwriter

    header, rows = _table(objects, layout)
    written = 0
    with TemporaryDirectory(dir=layout.scratch) as scratch:
        # The library must not write to `out` itself: it would complain again after a failure.
        path = Path(scratch, "book.xlsx")
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _new_sheet(book, header)
        for row in rows:
            if written and written % ROWS_A_SHEET == 0:
                sheet = _new_sheet(book, header)
            _write_row(sheet, written % ROWS_A_SHEET + 1, row)
            written += 1
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError, which callers put into words
        with path.open("rb") as file:
            shutil.copyfileobj(file, out)
    return written


def _new_sheet(book: Any, header: list[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, len(header) - 1, 16)
    _write_row(sheet, 0, header, book.add_format({"bold": True}))
    return sheet


def _write_row(sheet: Any, number: int, row: list[Any], style: Any = None) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, str):
            # The library would take text between these tags for markup of its own.
            text = cell[:LONGEST_CELL]
            sheet.write_string(
                number, column, f"{text[: LONGEST_CELL - 1]} " if text.endswith("</r>") else text, style
            )
        elif cell is not None:
            sheet.write_number(number, column, cell)


def _table(objects: Iterable[Fields], layout: ExportLayout) -> tuple[list[str], Iterator[list[Any]]]:
    columns = dict(_columns(layout))
    return list(columns), ([cell(fields) for cell in columns.values()] for fields in objects)


def _columns(layout: ExportLayout) -> Iterator[tuple[str, Callable[[Fields], Any]]]:
    own = {fold(name) for name in (*ROLES, *layout.keys)}
    keys = [label.key for label in layout.labels]
    for name in layout.keys:
        if name == "labels":
            for key in keys:
                yield f"labels.{key}" if fold(key) in own else key, partial(_inner, "labels", key)
        elif name == "probabilities":
            yield from ((f"probability.{key}", partial(_probability, key)) for key in keys)
        elif name.startswith("voters."):
            yield from ((f"{name}.{key}", partial(_vote, name.partition(".")[2], key)) for key in keys)
        elif name == "sources":
            yield from ((f"sources.{key}", partial(_inner, "sources", key)) for key in keys)
        elif name == "meta":
            taken = own | set(map(fold, keys))
            for key in layout.meta_keys:
                yield f"meta.{key}" if fold(key) in taken else key, partial(_inner, "meta", key)
        elif name == "relations":
            yield from [(name, partial(_outer, name))] if layout.relations else ()
        elif name not in ("spans", "codes", "spans_source") or layout.span_types:
            yield name, partial(_outer, name)


def _outer(name: str, fields: Fields) -> Any:
    value = fields.get(name)
    if name == "codes" and value is not None:
        value = [entry["code"] for entry in value]
    is_listed = name in ("codes", "readers", "left_empty") and value is not None
    return "; ".join(value or ()) or None if is_listed else _cell(value)


def _inner(name: str, key: str, fields: Fields) -> Any:
    return _cell(fields.get(name, {}).get(key))


def _vote(voter: str, key: str, fields: Fields) -> Any:
    return _inner(voter, key, fields.get("voters", {}))


def _probability(key: str, fields: Fields) -> Any:
    """Of the state that the label's own column gives."""
    return fields.get("probabilities", {}).get(key, {}).get(fields["labels"].get(key))


def _cell(value: Any) -> Any:
    # A spreadsheet would round a long number.
    if isinstance(value, dict | list | bool) or (isinstance(value, int) and abs(value) >= 10**15):
        return json.dumps(value, ensure_ascii=False)
    return value
