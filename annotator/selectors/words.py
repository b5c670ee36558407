"""Finds words in reports, whatever their case and accents."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from annotator.selectors.columns import word_index
from annotator.selectors.columns.reports import Columns
from mlcore.annotation import Mask
from mlcore.text import Range, fold

_QUOTED_OR_SINGLE = re.compile(r'["“„«]([^"“”»]*)["“”»]|([^\s"“”„«»]+)')
_PIECE = re.compile(r"\w+|\s+|.")
_fold_word = lru_cache(maxsize=50_000)(fold)


def folded_text(text: str) -> str:
    words = text.split()
    return fold(" ".join(words)) if text.isascii() else " ".join(map(_fold_word, words))


def phrases(query: str) -> list[str]:
    """Single words, and the runs of words in quotes."""
    parts = _QUOTED_OR_SINGLE.findall(query)
    return [phrase for quoted, single in parts if (phrase := " ".join((quoted or single).split()))]


def holding(reports: Columns, query: str) -> Mask:
    """The reports that have each of its phrases."""
    if not (wanted := list(dict.fromkeys(map(folded_text, phrases(query))))):
        return np.ones(len(reports), bool)
    return reports.mask(word_index.holding(wanted, reports.project.pk))


def first_hit(text: str, wanted: Sequence[str]) -> Range:
    """The whole words of the text that hold the earliest of these phrases; an empty range for none."""
    pieces = _PIECE.findall(text) if wanted else []
    folded = [folded_text(piece) or " " for piece in pieces]
    whole = "".join(folded)
    hits = [(at, at + len(it)) for it in map(folded_text, wanted) if it and (at := whole.find(it)) >= 0]
    if not hits:
        return 0, 0
    (start, end), folded_ends = min(hits), list(accumulate(map(len, folded)))
    cuts = [0, *accumulate(map(len, pieces))]
    return cuts[bisect_right(folded_ends, start)], cuts[bisect_right(folded_ends, end - 1) + 1]
