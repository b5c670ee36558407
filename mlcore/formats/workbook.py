"""Excel workbooks. A sheet is read as a table with any other separator would be."""

import datetime
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from mlcore.errors import Refusal
from mlcore.formats import delimited, limits
from mlcore.formats.header_row import ROWS_SEARCHED, header_among
from mlcore.formats.source import Source, storable
from mlcore.formats.sources import check_unpacked_size, open_zip
from mlcore.formats.table import Table, cell_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# Excel keeps no more digits than this.
_EXACT_BELOW = 1e15


def read(source: Source) -> Iterator[Table]:
    """Each visible sheet with a text column. If none has one, the first with any cells."""
    others: list[Table] = []
    found = False
    for number, sheet in enumerate(_sheets(source), 1):
        name = f"sheet {number if source.options.deidentify else repr(sheet.name)} of {source.name}"
        rows = _rows(sheet, name, source.remarks)
        first = list(islice(rows, ROWS_SEARCHED))
        if header := header_among(first, source.options):
            body = (row for row in chain(first, rows) if row[0] > header.line)
            table = delimited.table_under(header, name, body, unit="row")
            if "text" in header.roles:
                found = True
                yield table
            else:
                others.append(table)
    if found:
        source.remarks.extend(f"{table.name} is passed over: no column holds text." for table in others)
    else:
        yield from others[:1]


def _sheets(source: Source) -> Iterator["CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_unpacked_size(open_zip(source), source, limits.MOST_UNPACKED_WORKBOOK)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                yield book.get_sheet_by_name(about.name)
    except CalamineError:
        raise Refusal(
            f"{source.name} is no Excel workbook, is damaged, or has a stray cell far from its table. "
            "Copy the table into a new workbook, or save it as CSV."
        ) from None


def _rows(sheet: "CalamineSheet", name: str, remarks: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        cells = [_written(cell) for cell in row]
        if limits.LONGEST_CELL in map(len, cells):
            remarks.append(
                f"{name}, row {number}: a cell has Excel's most, {limits.LONGEST_CELL:,} characters, "
                "and is probably cut off."
            )
        if any(map(str.strip, cells)):
            yield number, cells


def _written(cell: Any) -> str:
    if isinstance(cell, str):
        return storable(cell)
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    # As Excel shows it, so that an id which has lost digits is refused.
    if isinstance(cell, float) and abs(cell) >= _EXACT_BELOW:
        return f"{cell:.14E}"
    return cell_text(cell)
