"""A conditional logit: it moves each candidate's prior by what the gold has shown of candidates like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from mlcore.annotation import Floats, Mask, Rows
from mlcore.findings.questions import Question
from mlcore.hashing import FEATURES, code, compacted, hashed, narrowed

# A feature's value sets how freely its weight moves.
_TRAIT_VALUES, _CONTEXT_VALUES = (0.4, 0.4, 0.3), (0.5, 0.5)


@dataclass(frozen=True)
class Chooser:
    # The hashed features seen in training, in order, and their weights.
    features: Rows
    weights: Floats

    @classmethod
    def untaught(cls) -> Self:
        return cls(np.empty(0, dtype=np.intp), np.empty(0, dtype=np.float32))

    @classmethod
    def fit(cls, questions: Sequence[Question], is_right: Mask) -> Self:
        """`is_right` runs over all their candidates. Each question has one or more that are."""
        if not questions:
            return cls.untaught()
        matrix, features = compacted(_design(questions))
        priors, starts = _priors(questions)
        # Here, so that scoring does not wait for it to load.
        from scipy.optimize import minimize

        def loss(weights: Floats) -> tuple[float, Floats]:
            chances = _softmax(priors + matrix @ weights, starts)
            right = np.add.reduceat(chances * is_right, starts)
            wanted = chances * is_right / np.repeat(right, np.diff(starts, append=len(priors)))
            return weights @ weights / 2 - np.log(right).sum(), weights + matrix.T @ (chances - wanted)

        fitted = minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B", tol=1e-6)
        return cls(features, fitted.x.astype(np.float32))

    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        """For each question, the probability of each candidate."""
        if not questions:
            return []
        scores, starts = _priors(questions)
        if len(self.features):
            scores += narrowed(_design(questions), self.features) @ self.weights
        return np.split(_softmax(scores, starts), starts[1:])


def _priors(questions: Sequence[Question]) -> tuple[Floats, Rows]:
    """Each candidate's prior, and where each question's candidates start."""
    priors = np.array([it.prior for question in questions for it in question.candidates], dtype=float)
    return priors, np.cumsum([0, *(len(question.candidates) for question in questions[:-1])])


def _softmax(scores: Floats, starts: Rows) -> Floats:
    counts = np.diff(starts, append=len(scores))
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), counts))
    chances: Floats = odds / np.repeat(np.add.reduceat(odds, starts), counts)
    return chances


def _design(questions: Sequence[Question]) -> sparse.csr_array:
    """A row a candidate. Each feature is there for all labels and for this one, so that labels share."""
    candidates = [it for question in questions for it in question.candidates]
    asked = np.repeat(np.arange(len(questions)), [len(question.candidates) for question in questions])
    label = np.array([code(question.label) for question in questions])[asked]
    detail = np.array([code(question.detail) for question in questions])[asked]
    # All numbers are one answer, since nothing is to be learned about 7 mm.
    answer = np.array([code("0" if isinstance(it.answer, tuple) else str(it.answer)) for it in candidates])
    own = _coded([it.traits for it in candidates]).tocoo()
    shared = _coded([question.context for question in questions])[asked].tocoo()
    of_detail = hashed(own.data, detail[own.row])
    with_answer = hashed(shared.data, detail[shared.row], answer[shared.row])
    rows = [*[own.row] * 3, *[shared.row] * 2]
    features = [
        *(hashed(own.data), of_detail, hashed(of_detail, label[own.row])),
        *(with_answer, hashed(with_answer, label[shared.row])),
    ]
    values = np.repeat([*_TRAIT_VALUES, *_CONTEXT_VALUES], list(map(len, rows)))
    return sparse.csr_array(
        (values, (np.concatenate(rows), np.concatenate(features))), (len(candidates), FEATURES)
    )


def _coded(lists: Sequence[list[str]]) -> sparse.csr_array:
    """A row for each list, which holds the codes of its words."""
    ends = np.cumsum([0, *map(len, lists)])
    codes = np.fromiter(map(code, chain.from_iterable(lists)), dtype=np.int64, count=ends[-1])
    return sparse.csr_array((codes, np.zeros(len(codes), dtype=np.int32), ends), (len(lists), 1))
