"""A logistic regression over hashed features that starts from a prior, so that a little gold does no harm."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit

from mlcore.annotation import Floats, Rows
from mlcore.hashing import FEATURES, code, compacted, narrowed

# By name. A feature's value sets how freely its weight moves.
Features = dict[str, float]
Arrays = dict[str, np.ndarray]

_STEPS = 8
_MARGIN = 0.002


@dataclass(frozen=True, eq=False)
class Logit:
    """Answers one or more yes-or-no questions about each example. Untaught, it leaves the priors alone."""

    # The hashed features seen in training, in order, and their weights for each question.
    features: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    weights: Floats = field(default_factory=lambda: np.empty((0, 1), np.float32))

    @classmethod
    def fit(
        cls, design: sparse.csr_array, truth: ArrayLike, priors: ArrayLike, counts: ArrayLike = 1
    ) -> Self:
        """`priors` are log odds. `counts` says how many examples each row stands for."""
        if not design.nnz:
            return cls()
        wanted, start, times = (_by_row(it) for it in (truth, priors, counts))
        matrix, features = compacted(design)
        columns = matrix.T
        # Common features have far steeper gradients than rare ones. Evening them out saves most steps.
        squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
        steepness = squares.T @ (times * np.where(wanted.any(axis=1, keepdims=True), 0.25, 0.02))
        scale, bends = 1 / np.sqrt(1 + steepness), np.empty(wanted.shape)

        def loss(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(len(features), -1) * scale
            odds = start + matrix @ weights
            chances = expit(odds)
            bends[:] = times * chances * (1 - chances)
            misfit = times * (np.logaddexp(0, odds) - wanted * odds)
            slope = weights + columns @ (times * (chances - wanted))
            return np.square(weights).sum() / 2 + misfit.sum(), (slope * scale).ravel()

        def curvature(_: Floats, flat: Floats) -> Floats:
            step = flat.reshape(len(features), -1) * scale
            bent: Floats = (step + columns @ (bends * (matrix @ step))) * scale
            return bent.ravel()

        # Here, so that scoring does not wait for it to load.
        from scipy.optimize import minimize

        zeros = np.zeros(len(features) * wanted.shape[1])
        fitted = minimize(
            loss, zeros, jac=True, hessp=curvature, method="Newton-CG", options={"maxiter": _STEPS}
        )
        return cls(features, (fitted.x.reshape(len(features), -1) * scale).astype(np.float32))

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}.features"], arrays[f"{name}.weights"])

    def as_arrays(self, name: str) -> Arrays:
        return {f"{name}.features": self.features, f"{name}.weights": self.weights}

    def shifts(self, design: sparse.csr_array) -> Floats:
        """What the gold adds to each prior: a row an example, and a column a question."""
        added: Floats = narrowed(design, self.features) @ self.weights
        return added

    def chances(self, examples: Sequence[Features], priors: ArrayLike) -> list[float]:
        """For a single question."""
        found: list[float] = expit(np.add(priors, self.shifts(design_of(examples))[:, 0])).tolist()
        return found


def design_of(examples: Sequence[Mapping[str, float]]) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, examples)])
    codes = np.fromiter(map(code, chain.from_iterable(examples)), np.int64, ends[-1])
    values = np.fromiter(chain.from_iterable(it.values() for it in examples), float, ends[-1])
    return sparse.csr_array((values, codes % FEATURES, ends), (len(examples), FEATURES))


def log_odds(chance: float) -> float:
    """Bounded, so that no certainty outweighs everything else."""
    return math.log((chance + _MARGIN) / (1 - chance + _MARGIN))


def _by_row(values: ArrayLike) -> Floats:
    array = np.atleast_1d(np.asarray(values, float))
    return array.reshape(len(array), -1)
