"""Offsets into a text as a file has it, moved to the text as it is stored."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import accumulate

from mlcore.annotation import joined_ranges
from mlcore.formats.table import cell_text, normalised
from mlcore.text import Ranges

# Normalising never joins characters across the edge of a word.
_PIECE = re.compile(r"\s+|\S+")
_TOKEN = re.compile(r"<[^<>]*>|\\[a-z]+|&#?\w+;|\w+|.", re.DOTALL)
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def to_stored(raw: str, stored: str) -> Callable[[int], int]:
    """An offset in the outer whitespace goes to the nearer end."""
    if raw == stored:
        return int
    if (marked_up := cell_text(raw)) != stored:
        in_marked_up, in_stored = to_stored(raw, marked_up), _without_markup(marked_up, stored)
        return lambda offset: in_stored(in_marked_up(offset))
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


def ranges_to_stored(raw: str, stored: str) -> Callable[[Ranges], Ranges]:
    """A range of which nothing is stored goes."""
    offset = to_stored(raw, stored)

    def moved(ranges: Ranges) -> Ranges:
        pairs = ((offset(start), offset(end)) for start, end in ranges)
        return joined_ranges((start, end) for start, end in pairs if start < end)

    return moved


def _without_markup(marked_up: str, shown: str) -> Callable[[int], int]:
    """An offset among the markup goes to where the words before it end."""
    ours, theirs = _TOKEN.findall(marked_up), _TOKEN.findall(shown)
    starts, shown_starts = ([0, *accumulate(map(len, tokens))] for tokens in (ours, theirs))
    stretches = SequenceMatcher(None, ours, theirs, autojunk=len(theirs) > 2000).get_opcodes()

    def moved(offset: int) -> int:
        for kind, first, last, shown_first, _ in stretches:
            if offset < starts[last]:
                return shown_starts[shown_first] + (offset - starts[first] if kind == "equal" else 0)
        return len(shown)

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

    def units_and_crlf(offset: int) -> int:
        return crlf_as_one(units_without_cr(offset))

    def with_byte_order_mark(offset: int) -> int:
        return offset - 1

    return [int, crlf_as_one, units, units_and_crlf, with_byte_order_mark]
