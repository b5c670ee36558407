"""Records as CSV or as an Excel workbook, with a column for each label. No cell becomes a formula."""

import csv
import io
import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from mlcore.formats.limits import LONGEST_CELL
from mlcore.formats.options import ExportLayout
from mlcore.formats.tables.delimited import guarded
from mlcore.formats.tables.export_columns import Fields, Holds, columns_of

ROWS_A_SHEET = 1_048_575
_AS_THEY_ARE = {str, float, type(None)}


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
    columns = columns_of(layout)
    cells = [(it.value, _joined if it.holds is Holds.NAMES else _cell) for it in columns]
    return [it.name for it in columns], ([cell(value(fields)) for value, cell in cells] for fields in objects)


def _joined(names: list[str] | None) -> str | None:
    return "; ".join(names or ()) or None


def _cell(value: Any) -> Any:
    if type(value) in _AS_THEY_ARE:
        return value
    # A spreadsheet would round a long number.
    if isinstance(value, dict | list | bool) or (isinstance(value, int) and abs(value) >= 10**15):
        return json.dumps(value, ensure_ascii=False)
    return value
