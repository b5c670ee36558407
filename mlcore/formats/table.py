"""The table that every format's reader gives, and a cell as text."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

Cells = dict[str, Any]
Row = tuple[int, Cells]

ROWS_A_BLOCK = 5000
# The key of a row's `Edition`. No column has such a name, as files are cleared of NUL.
EDITION = "\0edition"


@dataclass(frozen=True)
class Table:
    """A file's rows, each with its number and its cells by column. The rows may be read only once."""

    name: str
    columns: list[str]
    rows: Iterable[Row]
    unit: str = "line"  # what the numbers count; empty where the file is a single report
    # Set by a format that fixes which column is which; else the headers and the options decide.
    roles: dict[str, str] | None = None
    has_header: bool = True
    # Cells may be numbers, lists and objects, not only text, and a later row may bring a new column.
    nested: bool = False

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}" if self.unit else self.name

    def blocks(self) -> Iterator["Table"]:
        """The table in parts that fit the memory, whose rows can be read again. There is at least one."""
        rows, columns = iter(self.rows), dict.fromkeys(self.columns)
        block = list(islice(rows, ROWS_A_BLOCK))
        while True:
            for _, cells in block if self.nested else ():
                columns.update(cells)
            yield replace(self, columns=list(columns), rows=block)
            if not (block := list(islice(rows, ROWS_A_BLOCK))):
                return


def normalised(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def cell_text(cell: Any) -> str:
    """A single value as stored text: NFC, with \\n line ends and no outer whitespace."""
    if isinstance(cell, str):
        return normalised(cell.strip())
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)
