"""Offsets into a text as a file has it, moved to the text as it is stored."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from mlcore.formats.table import normalised

# Normalising never joins characters across the edge of a word.
_PIECE = re.compile(r"\s+|\S+")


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
