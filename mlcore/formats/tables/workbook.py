"""Excel workbooks. A sheet is read like a CSV file, with the zeros that a number's format pads it with."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any

from mlcore.errors import Refusal
from mlcore.formats import limits
from mlcore.formats.columns import is_name
from mlcore.formats.source import Source, storable
from mlcore.formats.table import Table, cell_text
from mlcore.formats.tables import delimited
from mlcore.formats.tables.header_row import ROWS_SEARCHED, header_among
from mlcore.formats.tally import LeftOut
from mlcore.formats.unpacking import check_unpacked_size, open_zip

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


# Excel keeps no more digits than this.
_EXACT_BELOW = 1e15
_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, LookupError, SyntaxError, TypeError, ValueError)
# Digits, at least two of them zeros, among fixed characters: 0000000, 000000\-0000 or "A"0000.
_PIECE = re.compile(r'"([^"]*)"|\\(.)|([-/ ()])|([0#])')
_PERCENT_STYLE = re.compile(r'numFmtId="(?:9|10)"|formatCode="[^"]*%')
_FORMAT_CODE = re.compile(r'formatCode="([^"]*)"')


def read(source: Source) -> Iterator[Table]:
    """The chosen sheet, or each visible one with reports. If none has a text column, the first with cells."""
    others, widths = [], set()
    for name, sheet in _sheets(source):
        rows = _rows(sheet, name, source)
        first = list(islice(rows, ROWS_SEARCHED))
        if header := header_among(first, source.options):
            body = chain(first[header.above :], rows)
            if "text" in header.roles or (source.options.suggestions and "id" in header.roles):
                widths.add(header.width)
                yield delimited.table_under(header, name, body, source.tally, unit="row")
            else:
                others.append((header, name, body))
    for place, (header, name, body) in enumerate(others):
        # As wide as a sheet of reports, and with sentences: these are reports under other headers.
        has_sentences = not all(is_name(cell) for row in header.below for cell in row)
        if (place == 0 and not widths) or (header.width in widths - {1} and has_sentences):
            yield delimited.table_under(header, name, body, source.tally, unit="row")
            continue
        source.remarks.append(
            f"{name} is passed over: no column holds text. "
            "If it has reports, import that sheet alone and name its columns."
        )
        source.tally.leave_out(LeftOut.OTHER_SHEET, name, header.above + sum(1 for _ in body))


def sheet_names(source: Source) -> list[str]:
    return list(_book(source).sheet_names)


def _book(source: Source) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    check_unpacked_size(open_zip(source), source, limits.MOST_UNPACKED_WORKBOOK)
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except CalamineError:
        raise _damaged(source) from None


def _sheets(source: Source) -> Iterator[tuple[str, "CalamineSheet"]]:
    from python_calamine import CalamineError, SheetTypeEnum, SheetVisibleEnum

    book, chosen = _book(source), source.options.sheet
    if chosen and chosen not in book.sheet_names:
        names = "" if source.options.deidentify else f": {', '.join(book.sheet_names)}"
        raise Refusal(f"{source.name} has no sheet of that name. Choose one of its sheets{names}.")
    for number, about in enumerate(book.sheets_metadata, 1):
        name = f"sheet {number if source.options.deidentify else repr(about.name)} of {source.name}"
        if about.typ != SheetTypeEnum.WorkSheet or chosen not in ("", about.name):
            continue
        if not chosen and about.visible != SheetVisibleEnum.Visible:
            source.remarks.append(f"{name} is passed over: it is hidden. To read it, choose that sheet.")
            continue
        try:
            yield name, book.get_sheet_by_name(about.name)
        except CalamineError:
            raise _damaged(source) from None


def _damaged(source: Source) -> Refusal:
    return Refusal(
        f"{source.name} is no Excel workbook, is damaged, or has a stray cell far from its table. "
        "Copy the table into a new workbook, or save it as CSV."
    )


def _rows(sheet: "CalamineSheet", name: str, source: Source) -> Iterator[tuple[int, list[str]]]:
    if not sheet.start:
        return
    padding = chain(_padded_cells(sheet, source), repeat(dict[int, str]()))
    for number, (row, padded) in enumerate(zip(sheet.iter_rows(), padding, strict=False), 1):
        cells = [_written(cell) for cell in row]
        for column, shown in padded.items():
            if row[column - sheet.start[1]] < _EXACT_BELOW:  # type: ignore[operator]
                cells[column - sheet.start[1]] = shown
        if limits.LONGEST_CELL in map(len, cells):
            source.remarks.append(
                f"{name}, row {number}: a cell has Excel's most, {limits.LONGEST_CELL:,} characters, "
                "and is probably cut off."
            )
        if any(map(str.strip, cells)):
            yield number, cells


def _padded_cells(sheet: "CalamineSheet", source: Source) -> Iterator[dict[int, str]]:
    try:
        styles = _styles(open_zip(source))
        # Excel stores a typed 55% as 0.55, which a number label would take for 0.55%.
        percentages = bool(source.scheme and source.scheme.numbers and _PERCENT_STYLE.search(styles))
        if percentages or has_padding(styles):
            yield from padded_cells(source.data, sheet.name, percentages)
    except _FAULTS:
        raise _damaged(source) from None


def _written(cell: Any) -> str:
    if isinstance(cell, str):
        return storable(cell)
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    # As Excel shows it, so that an id which has lost digits is refused.
    if isinstance(cell, float) and abs(cell) >= _EXACT_BELOW:
        return f"{cell:.14E}"
    return cell_text(cell)


def _styles(archive: zipfile.ZipFile) -> str:
    return "".join(
        archive.read(name).decode(errors="replace")
        for name in archive.namelist()
        if name.endswith("styles.xml")
    )


def has_padding(styles: str) -> bool:
    return any(padded(1, code.replace("&quot;", '"')) for code in _FORMAT_CODE.findall(styles))


def padded(number: int, number_format: str) -> str:
    """The number as the format shows it. Empty for a format that does not pad."""
    code = number_format.partition(";")[0]
    pieces = _PIECE.findall(code)
    if _PIECE.sub("", code) or sum(piece[3] == "0" for piece in pieces) < 2:
        return ""
    digits, shown = list(str(number)), list[str]()
    first = next(place for place, piece in enumerate(pieces) if piece[3])
    for place, (*fixed, digit) in reversed(list(enumerate(pieces))):
        if not digit:
            shown.append("".join(fixed))
        elif digits:
            shown.append("".join(digits) if place == first else digits.pop())
        elif digit == "0":
            shown.append("0")
    return "".join(reversed(shown)).strip()


def padded_cells(workbook: bytes, sheet: str, percentages: bool) -> Iterator[dict[int, str]]:
    """For each row from the first, its padded numbers and percentages. The fast library gives no formats."""
    import openpyxl

    # Its warnings are about styles and extensions that it drops.
    with warnings.catch_warnings(action="ignore"):
        cells = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True, data_only=True)[sheet]
    cells.reset_dimensions()
    for row in cells.iter_rows():
        yield {column: shown for column, cell in enumerate(row) if (shown := _formatted(cell, percentages))}


def _formatted(cell: Any, percentages: bool) -> str:
    if percentages and type(cell.value) in (int, float) and re.search(r"[0#] ?%", cell.number_format):
        return f"{cell.value * 100:.12g}%"
    return padded(cell.value, cell.number_format) if type(cell.value) is int and cell.value >= 0 else ""
