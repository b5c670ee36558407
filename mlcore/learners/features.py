"""Hashed features of sentences and mentions. Hashing keeps the reports' words out of a saved model."""

from collections.abc import Iterator
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from mlcore.learners.sentences import NEAR_MISS_STEP, Mentions
from mlcore.learners.tokens import DENIED_WORD, HEDGED_WORD, Tokens

_BITS = 22
FEATURES = 2**_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)

F = dict(pair=2, window=8, near=2, far=0.5, close=0.7, inside=0.7, trait=1.0, bigram=0.5)
_WORD, _HEDGED, _PAIR, _AROUND, _BESIDE, _TRAIT, _BIGRAM = range(1, 8)


def hashed(*parts: ArrayLike) -> np.ndarray:
    """A feature for each combination of the integers in `parts`. Saved models depend on it staying as it is."""
    mixed = np.ones(1, dtype=np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.asarray(part).astype(np.uint64)) * _MIXER
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
    return (mixed >> np.uint64(64 - _BITS)).astype(np.int32)


def phrase_features(tokens: Tokens) -> sparse.csr_array:
    """Sentences by words and by pairs of nearby words. A denied word is another feature than the plain one."""
    word, sentence, denied = tokens.word, tokens.sentence, tokens.stance == DENIED_WORD
    hedged = tokens.stance == HEDGED_WORD
    parts = [(sentence, hashed(_WORD, word, denied)), (sentence[hedged], hashed(_HEDGED, word[hedged]))]
    for gap in range(1, F["pair"] + 1):
        left = np.flatnonzero(sentence[:-gap] == sentence[gap:])
        # Unordered, so that "enlarged heart" and "heart is enlarged" are one feature.
        low, high = np.sort([word[left], word[left + gap]], axis=0)
        parts.append((sentence[left], hashed(_PAIR, low, high, denied[left] | denied[left + gap])))
    rows, features = (np.concatenate(column) for column in zip(*parts, strict=True))
    return sparse.csr_array(
        (np.ones(len(rows), dtype=bool), (rows, features)), (len(tokens.first) - 1, FEATURES)
    )


def context_features(tokens: Tokens, mentions: Mentions) -> sparse.csr_array:
    """Mentions by the words in and around them, each crossed with the mention's strength."""
    # The words around a near miss mean what they would around a term.
    strength = mentions.strength + NEAR_MISS_STEP * np.array(
        [found.is_near_miss for found in mentions.found], int
    )
    parts = [
        (
            rows.astype(np.int32),
            hashed(features, strength[rows]),
            np.full(len(rows), value, np.float32),
        )
        for rows, features, value in _context_parts(tokens, mentions)
        if value
    ]
    rows, features, values = (np.concatenate(column) for column in zip(*parts, strict=True))
    return sparse.csr_array((values, (rows, features)), (len(mentions.found), FEATURES))


def _context_parts(tokens: Tokens, mentions: Mentions) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    offset, everyone = tokens.offset[mentions.sentence], np.arange(len(mentions.found))
    start = np.searchsorted(tokens.start, offset + [found.start for found in mentions.found])
    end = np.searchsorted(tokens.start, offset + [found.end for found in mentions.found])
    first, last = tokens.first[mentions.sentence], tokens.first[mentions.sentence + 1]
    for distance in range(F["window"]):
        for side, position in enumerate((start - 1 - distance, end + distance)):
            rows = np.flatnonzero((first <= position) & (position < last))
            yield rows, hashed(_AROUND, F.get("sided", 1) * side, tokens.word[position[rows]]), F["far"]
            if distance < F["near"]:
                yield rows, hashed(_BESIDE, side, tokens.word[position[rows]]), F["close"]
        rows = np.flatnonzero(start + distance < end)
        yield rows, hashed(_AROUND, 2, tokens.word[start[rows] + distance]), F["inside"]
    trait = cache(lambda *values: crc32(repr(values).encode()))
    yield everyone, hashed(_TRAIT, [trait(found.label, found.state) for found in mentions.found]), F["trait"]
    yield (
        everyone,
        hashed(_TRAIT, [trait(found.historical, found.side) for found in mentions.found]),
        F.get("side", 0.3),
    )
