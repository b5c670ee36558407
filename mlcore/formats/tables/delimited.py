"""CSV and TSV, as spreadsheets and hospital systems save them, and the guard against formulas."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles, unique_names
from mlcore.formats.source import Source
from mlcore.formats.table import Row, Table, cell_text
from mlcore.formats.tables.header_row import Header, find_header
from mlcore.formats.tally import LeftOut, Tally

# The default stops at 131,072 characters. The length of a report is checked later, with its line.
csv.field_size_limit(2**31 - 1)

# What database clients and listings print under the last row, such as "(3 rows affected)".
_FOOTER = re.compile(r"\(\d+ [\w() ]+\)|(total\b\D{0,12}\d+|\d+ (rows?|records?|reports?))[\w .]{0,12}", re.I)
# Exports meant for Excel write ="00123" to save the zeros.
_KEPT_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def holds_table(source: Source) -> bool:
    """Whether a file that might be a single report is a table."""
    # A zip may hold thousands of reports, and looking for a header in each is slow.
    start = source.start[:4000]
    if "\t" not in start and "text" not in find_roles(re.split(r"[,;|\r\n]", start), source.options):
        return False
    header = find_header(source.start, source.options)
    if header is None or header.width < 2:
        return False
    if "text" in header.roles and len(header.roles) > 1:
        return True
    if header.separator != "\t" or header.line > 0 or header.fit < 1:
        return False
    # A report laid out as a form has its captions down the left side.
    captions = [row[0] for row in header.below]
    is_form = header.cells[0].endswith(":") or find_roles(captions, source.options)
    return header.holds_names and not is_form


def read(source: Source) -> Table:
    header = find_header(source.start, source.options)
    if header is None:
        return Table(source.name, [], [])
    rows = ((line, [_plain(cell) for cell in cells]) for line, cells in split_rows(source, header))
    return table_under(header, source.name, rows, source.tally)


def _plain(cell: str) -> str:
    return unguarded(_KEPT_AS_TEXT.sub(r"\1", cell)) if cell.startswith(("=", "'")) else cell


def table_under(
    header: Header, name: str, rows: Iterable[tuple[int, list[str]]], tally: Tally, unit: str = "line"
) -> Table:
    """`rows` run from the header on, each with its number."""
    named = header.holds_names
    columns = unique_names([unguarded(cell) if named else "" for cell in header.cells])
    table = Table(name, columns, [], unit, has_header=named)
    return replace(table, rows=_rows(table, header, rows, tally))


def _rows(table: Table, header: Header, rows: Iterable[tuple[int, list[str]]], tally: Tally) -> Iterator[Row]:
    name, columns, width = table.name, table.columns, len(table.columns)
    tally.leave_out(LeftOut.FURNITURE, f"above {table.place(header.line + 1)}", header.above)
    heading = [_plain(cell) for cell in header.cells] if header.holds_names else []
    text_at = header.cells.index(header.roles["text"]) if "text" in header.roles else None
    # A row may leave off empty cells at its end, but not the report.
    fewest = min(width, 2) if text_at is None else text_at + 1
    lacking = 0
    for line, cells in islice(rows, int(table.has_header), None):
        # The header comes again on each page of a listing, and where files were joined.
        starts_alike = heading and cell_text(cells[0]).strip('\ufeff"') == heading[0]
        if (starts_alike and _same(cells[1:], heading[1:])) or _is_furniture(cells, text_at, width):
            tally.leave_out(LeftOut.FURNITURE, table.place(line))
            continue
        spills = len(cells) > width and any(map(str.strip, cells[width:]))
        completes_last_row = lacking and lacking == len(cells) - 1 and len(cells) < width
        if spills or completes_last_row or len(cells) < fewest:
            raise Refusal(
                f"{name}, line {line}: the table has {width} columns, but this row has {len(cells)}. "
                'Put double quotes (") around each cell that holds a separator or a line break, '
                "or remove the line if it is not a report."
            )
        lacking = width - len(cells)
        yield line, dict(zip(columns, cells, strict=False))


def _is_furniture(cells: list[str], text_at: int | None, width: int) -> bool:
    """Whether the row is a rule, a total, a count of rows, or the end of a chat program's code fence."""
    if "".join(cells).strip() == "```":
        return True
    if width == 1:
        return False
    if cells[0].startswith("--") and all(re.fullmatch("[-+ ]*", cell) for cell in cells):
        return True
    if cells[0].strip().lower() == "total":
        # A report may have that id.
        others = cells[text_at : text_at + 1] if text_at else cells[1:]
        return not any(map(str.isalpha, "".join(others)))
    return not any(cells[1:]) and bool(_FOOTER.fullmatch(cells[0].strip()))


def _same(cells: list[str], names: list[str]) -> bool:
    return [cell_text(cell) for cell in cells] == names


def split_rows(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, from the header on, with the line on which it starts."""
    lines = islice(source.lines(), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f'{source.name}, line {line}: a double quote (") opens a cell and does not close at its end. '
            'Close it, and write a quote inside a cell twice ("").'
        ) from None


def guarded(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
