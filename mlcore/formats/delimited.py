"""CSV and TSV, as spreadsheets and hospital systems save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from mlcore.errors import Refusal
from mlcore.formats.columns import unique_names
from mlcore.formats.header_row import Header, find_header
from mlcore.formats.table import Row, Source, Table, cell_text

# The default stops at 131,072 characters. The length of a report is checked later, with its line.
csv.field_size_limit(2**31 - 1)

# What database clients and listings print under the last row, such as "(3 rows affected)".
_FOOTER = re.compile(r"\(\d+ [\w() ]+\)|(total\b\D{0,12}\d+|\d+ (rows?|records?|reports?))[\w .]{0,12}", re.I)


def holds_table(source: Source) -> bool:
    """Whether a file that might be a single report is a table."""
    first_line = source.text.lstrip()[:2000].partition("\n")[0]
    if "\t" not in source.text and not re.search(r"(?im)^\W*sep=|[,;|]", source.text[:2000]):
        return False
    header = find_header(source.text, source.options)
    if header is None or header.width < 2:
        return False
    if "text" in header.roles and len(header.roles) > 1:
        return True
    opens_file = "\t" in first_line and header.separator == "\t" and not source.text[:1].isspace()
    has_captions = any(cell.endswith(":") for cell in header.cells)
    return opens_file and header.line == 0 and header.fit == 1 and header.holds_names and not has_captions


def read(source: Source) -> Table:
    header = find_header(source.text, source.options)
    if header is None:
        return Table(source.name, [], [])
    named = header.holds_names
    columns = unique_names(header.cells if named else [""] * len(header.cells))
    return Table(source.name, columns, _rows(source, header, columns), has_header=named)


def _rows(source: Source, header: Header, columns: list[str]) -> Iterator[Row]:
    width = len(columns)
    heading = header.cells if header.holds_names else None
    # A row may leave off empty cells at its end, but not the report.
    fewest = header.cells.index(header.roles["text"]) + 1 if "text" in header.roles else min(width, 2)
    lacking = 0
    for line, cells in _split(source, header):
        # The header comes again on each page of a listing, and where files were joined.
        if heading and cell_text(cells[0]).strip('\ufeff"') == heading[0] and _same(cells[1:], heading[1:]):
            continue
        if width > 1 and not any(cells[1:]) and _FOOTER.fullmatch(cells[0].strip()):
            continue
        spills = len(cells) > width and any(map(str.strip, cells[width:]))
        completes_last_row = lacking and lacking == len(cells) - 1 and len(cells) < width
        if spills or completes_last_row or len(cells) < fewest:
            raise Refusal(
                f"{source.name}, line {line}: the table has {width} columns, but this row has {len(cells)}. "
                'Put double quotes (") around each cell that holds a separator or a line break, '
                "or remove the line if it is not a report."
            )
        lacking = width - len(cells)
        yield line, dict(zip(columns, cells, strict=False))


def _same(cells: list[str], names: list[str]) -> bool:
    return [cell_text(cell) for cell in cells] == names


def _split(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, from the header on, with the line on which it starts."""
    lines = islice(io.StringIO(source.text, newline=""), header.line, None)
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
