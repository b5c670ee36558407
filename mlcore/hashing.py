"""Hashed features. Hashing keeps the reports' words out of a saved model."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

_BITS = 22
FEATURES = 2**_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=100_000)
def code(words: str) -> int:
    return crc32(words.encode(errors="replace"))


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
