"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence

# Paragraphs, headings and tables, which blank lines will part.
Blocks = Iterator[str]

# Marks of emphasis, links, HTML, tables and formulas, and what makes a bare address a link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=[^\s\d])|(?<=www)\.", re.IGNORECASE)


class Key(str):
    """A cell that is set as code. A key holds no backtick."""


def escape(text: str) -> str:
    """For use within a line, but not at its start."""
    return _ACTIVE.sub(r"\\\g<0>", " ".join(text.split()))


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [_line(row) for row in rows]
    return "\n".join([_line(head), "|" + " --- |" * len(head), *lines]) if lines else "None."


def _line(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(cell: object) -> str:
    if isinstance(cell, Key):
        return f"`{cell}`"
    return f"{cell:,}" if isinstance(cell, int) else escape(str(cell))


def deeper(blocks: Iterable[str]) -> Blocks:
    """With each heading one level down, for a part of one document within another."""
    return (f"#{block}" if block.startswith("#") else block for block in blocks)


def code_block(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
