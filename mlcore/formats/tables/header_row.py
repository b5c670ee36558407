"""Finding a table's separator and its header, under whatever title rows it has."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from mlcore.formats.columns import find_roles, is_name
from mlcore.formats.options import ReadOptions
from mlcore.formats.table import cell_text

SEPARATORS = ",;\t|"
# For a table of one column, where a comma is part of the report.
NO_SEPARATOR = "\x1f"

ROWS_SEARCHED = 40
_CHARACTERS_SEARCHED = 100_000
_EXCEL_HINT = re.compile(r'"?sep=([^\w\r\n" ])', re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    separator: str
    line: int  # how many lines stand above it
    cells: list[str]
    roles: dict[str, str]
    below: list[list[str]]
    above: int  # how many rows with cells stand above it

    @property
    def fit(self) -> float:
        """The share of the rows below that are as wide as this one."""
        return sum(len(row) == len(self.cells) for row in self.below) / max(len(self.below), 1)

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def holds_names(self) -> bool:
        """False for the first row of a table without a header, which must not be quoted in a message."""
        if "text" in self.roles or len(self.roles) > 1:
            return True
        if any(re.fullmatch(r"[\d\W]+|\S*\d{3}\S*", cell) or not is_name(cell) for cell in self.cells):
            return False
        if self.roles or not any(" " in cell for cell in self.cells):
            return True
        # Short phrases could be a report's. Only numbers below, and none in them, show that they are names.
        has_number = [any(map(str.isdigit, "".join(row))) for row in [self.cells, *self.below[:1]]]
        return self.width > 1 and has_number == [False, True]


def find_header(text: str, options: ReadOptions) -> Header | None:
    """The row that names the most roles, or else the first that is as wide as the rows under it."""
    hint = _EXCEL_HINT.match(text)
    start = text[:_CHARACTERS_SEARCHED]
    rows = [
        replace(row, above=row.above - 1) if hint else row
        for separator in (hint[1] if hint else SEPARATORS)
        for row in _candidates(start, separator, options)
        if not (hint and row.line == 0)
    ]
    best = max(rows, key=_rank, default=None)
    if best and len(best.cells) == 1:
        return replace(best, separator=NO_SEPARATOR)
    return best


def header_among(rows: list[tuple[int, list[str]]], options: ReadOptions) -> Header | None:
    """The same for rows that have their cells already, each with its number."""
    cells = [[cell_text(cell) for cell in row] for _, row in rows]
    return max(
        _each_as_header([number - 1 for number, _ in rows], cells, "", options), key=_rank, default=None
    )


def _rank(row: Header) -> tuple[int, bool, bool, int, int]:
    is_grid = row.width > 1 and len(row.below) > 0 and row.fit > 0.7
    # A lone "Reports" above a grid of named columns is a title, not the header.
    named_grid = is_grid and len(row.below) > 1 and row.holds_names
    if row.roles:
        return 2 * len(row.roles) + (row.width > 1), is_grid, True, row.width, -row.line
    fullest = all(row.width >= sum(map(bool, under)) - 1 for under in row.below)
    return 2 * (named_grid and row.line < 4), is_grid, fullest, -row.line, row.width


def _candidates(text: str, separator: str, options: ReadOptions) -> Iterator[Header]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines, rows, line = [], [], 0
    for cells in islice(reader, ROWS_SEARCHED):
        if any(row := [cell_text(cell) for cell in cells]):
            lines.append(line)
            rows.append(row)
        line = reader.line_num
    return _each_as_header(lines, rows, separator, options)


def _each_as_header(
    lines: list[int], rows: list[list[str]], separator: str, options: ReadOptions
) -> Iterator[Header]:
    for index, row in enumerate(rows):
        # "Report:" opens a section or a title line.
        names = [cell for cell in row if not cell.endswith(":") or all(name.endswith(":") for name in row)]
        yield Header(separator, lines[index], row, find_roles(names, options), rows[index + 1 :], index)
