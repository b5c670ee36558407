"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

# Marks of emphasis, links, HTML, tables and formulas, and what makes a bare address a link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=[^\s\d])|(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    """For use within a line, but not at its start."""
    return _ACTIVE.sub(r"\\\g<0>", " ".join(text.split()))


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [_line(row) for row in rows]
    return "\n".join([_line(head), "|" + " --- |" * len(head), *lines]) if lines else "None."


def _line(cells: Sequence[object]) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int) else escape(str(cell)) for cell in cells)
    return f"| {' | '.join(texts)} |"


def code_block(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
