"""Offsets into a text as a file has it, moved to the text as it is stored."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate

from mlcore.formats.table import normalised

# Normalising never joins characters across the edge of a word.
_PIECE = re.compile(r"\s+|\S+")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def to_stored(raw: str, stored: str) -> Callable[[int], int]:
    """`stored` is `cell_text(raw)`. An offset in the outer whitespace goes to the nearer end."""
    if raw == stored:
        return int
    inner = raw.strip()
    indent = len(raw) - len(raw.lstrip())
    pieces = _PIECE.findall(inner)
    starts = [0, *accumulate(map(len, pieces))]
    stored_starts = [0, *accumulate(len(normalised(piece)) for piece in pieces)]

    def moved(offset: int) -> int:
        offset = min(max(offset - indent, 0), len(inner))
        piece = bisect_right(starts, offset) - 1
        return stored_starts[piece] + len(normalised(inner[starts[piece] : offset]))

    return moved


def to_utf16(text: str) -> Callable[[int], int]:
    wide = [match.start() for match in _TWO_UNITS.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)


def from_utf16(text: str) -> Callable[[int], int]:
    wide = [match.start() + before for before, match in enumerate(_TWO_UNITS.finditer(text))]
    return lambda offset: offset - bisect_left(wide, offset)


def countings(raw: str) -> list[Callable[[int], int]]:
    """The ways in which tools count, each as a function that gives an offset in code points."""
    breaks = [match.start() - before for before, match in enumerate(re.finditer("\r\n", raw))]
    units, units_without_cr = from_utf16(raw), from_utf16(raw.replace("\r\n", "\n"))

    def crlf_as_one(offset: int) -> int:
        return offset + bisect_left(breaks, offset)

    def with_byte_order_mark(offset: int) -> int:
        return offset - 1

    return [
        int,
        crlf_as_one,
        units,
        lambda offset: crlf_as_one(units_without_cr(offset)),
        with_byte_order_mark,
    ]
