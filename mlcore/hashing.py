"""Hashed features. Hashing keeps the reports' words out of a saved model."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

_BITS = 22
FEATURES = 2**_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=100_000)
def code(words: str) -> int:
    return crc32(words.encode(errors="replace"))


def digests(texts: Iterable[str]) -> NDArray[np.uint64]:
    """A number for each text, by which it is known again."""
    joined = b"".join(
        hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts
    )
    return np.frombuffer(joined, dtype="<u8")


# From this many look-ups on, a table of all features is quicker than a search.
_WORTH_A_TABLE = 50_000


def hashed(*parts: ArrayLike) -> np.ndarray:
    """A feature for each combination of the integers in `parts`. Saved models depend on its values."""
    mixed = np.ones(1, dtype=np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.asarray(part).astype(np.uint64)) * _MIXER
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
    return (mixed >> np.uint64(64 - _BITS)).astype(np.int32)


def places_in(features: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each of `wanted` among sorted distinct features, or the one after the last."""
    if len(wanted) < _WORTH_A_TABLE:
        places = np.searchsorted(features, wanted)
        return np.where(np.append(features, -1)[places] == wanted, places, len(features))
    # Counted from the end, so that only the pages of the table that are used need be touched.
    from_end = np.zeros(max(wanted.max(), features.max(initial=0)) + 1, dtype=np.int32)
    from_end[features] = np.arange(len(features), 0, -1)
    return np.asarray(len(features) - from_end[wanted])


def narrowed(matrix: sparse.csr_array, features: np.ndarray) -> sparse.csr_array:
    """`matrix[:, features]`, for sorted distinct features. scipy's own way is slow at this width."""
    column = places_in(features, matrix.indices)
    kept = np.flatnonzero(column < len(features))
    ends = np.searchsorted(kept, matrix.indptr)
    return sparse.csr_array((matrix.data[kept], column[kept], ends), (matrix.shape[0], len(features)))


def compacted(matrix: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The matrix without its empty columns, and the features that remain."""
    if matrix.nnz < _WORTH_A_TABLE:
        features = np.unique(matrix.indices).astype(np.intp)
    else:
        is_used = np.zeros(matrix.shape[1], dtype=bool)
        is_used[matrix.indices] = True
        features = np.flatnonzero(is_used)
    parts = matrix.data.copy(), places_in(features, matrix.indices), matrix.indptr.copy()
    return sparse.csr_array(parts, (matrix.shape[0], len(features))), features
