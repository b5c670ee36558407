"""The hashed features of mentions."""

from collections.abc import Iterator
from functools import cache
from zlib import crc32

import numpy as np
from scipy import sparse

from mlcore.classify.sentences import NEAR_MISS_STEP, Mentions
from mlcore.classify.tokens import CorpusTokens
from mlcore.hashing import FEATURES, hashed

# A mention's context is this many words on each side. The nearest also count with their side.
_WINDOW, _NEAREST = 8, 2
# A feature's value sets how freely its weight moves.
_WORD_VALUE, _STATE_VALUE, _QUALIFIER_VALUE = 0.7, 1.0, 0.3
# `Phrases` has the numbers around these.
_AROUND, _BESIDE, _INSIDE, _TRAIT = range(4, 8)


def context_features(tokens: CorpusTokens, mentions: Mentions) -> sparse.csr_array:
    """Mentions by the words in and around them, each crossed with the mention's strength."""
    # The words around a near miss mean what they would around a term.
    is_near_miss = np.array([found.is_near_miss for found in mentions.found], int)
    strength = mentions.strength + NEAR_MISS_STEP * is_near_miss
    parts = [
        (rows.astype(np.int32), hashed(features, strength[rows]), np.full(len(rows), value, np.float32))
        for rows, features, value in _context_parts(tokens, mentions)
    ]
    rows, features, values = (np.concatenate(column) for column in zip(*parts, strict=True))
    return sparse.csr_array((values, (rows, features)), (len(mentions.found), FEATURES))


def _context_parts(
    tokens: CorpusTokens, mentions: Mentions
) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    offset, everyone = tokens.offset[mentions.sentence], np.arange(len(mentions.found))
    start = np.searchsorted(tokens.start, offset + [found.start for found in mentions.found])
    end = np.searchsorted(tokens.start, offset + [found.end for found in mentions.found])
    first, last = tokens.first[mentions.sentence], tokens.first[mentions.sentence + 1]
    for distance in range(_WINDOW):
        for side, position in enumerate((start - 1 - distance, end + distance)):
            rows = np.flatnonzero((first <= position) & (position < last))
            yield rows, hashed(_AROUND, tokens.word[position[rows]]), _WORD_VALUE
            if distance < _NEAREST:
                yield rows, hashed(_BESIDE, side, tokens.word[position[rows]]), _WORD_VALUE
        rows = np.flatnonzero(start + distance < end)
        yield rows, hashed(_INSIDE, tokens.word[start[rows] + distance]), _WORD_VALUE
    trait = cache(lambda *values: crc32(repr(values).encode()))
    states = [trait(found.label, found.state) for found in mentions.found]
    qualifiers = [trait(found.historical, found.side) for found in mentions.found]
    yield everyone, hashed(_TRAIT, states), _STATE_VALUE
    yield everyone, hashed(_TRAIT, qualifiers), _QUALIFIER_VALUE
