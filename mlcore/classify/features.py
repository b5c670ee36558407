"""Hashed features, and those of mentions. Hashing keeps the reports' words out of a saved model."""

from collections.abc import Iterator
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from mlcore.classify.sentences import NEAR_MISS_STEP, Mentions
from mlcore.classify.tokens import CorpusTokens

_BITS = 22
FEATURES = 2**_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)

# A mention's context is this many words on each side. The nearest also count with their side.
_WINDOW, _NEAREST = 8, 2
# A feature's value sets how freely its weight moves.
_WORD_VALUE, _STATE_VALUE, _QUALIFIER_VALUE = 0.7, 1.0, 0.3
# `Phrases` has the numbers around these.
_AROUND, _BESIDE, _INSIDE, _TRAIT = range(4, 8)


def hashed(*parts: ArrayLike) -> np.ndarray:
    """A feature for each combination of the integers in `parts`. Saved models depend on its values."""
    mixed = np.ones(1, dtype=np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.asarray(part).astype(np.uint64)) * _MIXER
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
    return (mixed >> np.uint64(64 - _BITS)).astype(np.int32)


def narrowed(matrix: sparse.csr_array, features: np.ndarray) -> sparse.csr_array:
    """`matrix[:, features]`, for sorted distinct features. scipy's own way is slow at this width."""
    if matrix.nnz > FEATURES // 32 or not len(features):
        return matrix[:, features]
    column = np.searchsorted(features, matrix.indices).clip(max=len(features) - 1)
    is_kept = features[column] == matrix.indices
    ends = np.append(0, is_kept.cumsum())[matrix.indptr]
    return sparse.csr_array((matrix.data[is_kept], column[is_kept], ends), (matrix.shape[0], len(features)))


def compacted(matrix: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The matrix without its empty columns, and the features that remain."""
    features = np.unique(matrix.indices).astype(np.intp)
    return narrowed(matrix, features), features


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
