"""Finds, for each label, the few phrases that explain what the rules miss."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlcore.annotation import NOT_ASSESSED, Floats, LabelEncoder, Rows, States
from mlcore.classify.features import compacted
from mlcore.classify.learner import Dataset

# Phrases are chosen a few at a time. A report that they explain then counts for less.
_PASSES, _PER_PASS, _EXPLAINED = 12, 5, 0.25
# A phrase needs two reports once a state has enough of them, and must raise the state's rate by this much.
_LEAST_REPORTS, _LEAST_LIFT = 1.5, 0.1
# As if each phrase had also been seen in this many ordinary reports.
_SHRINKAGE = 2.0
_VALUE_OF_A_SURE_PHRASE = 4.0


class Wording(NamedTuple):
    phrases: Rows
    # The surer a phrase is of its label, the larger its value, and the more freely its weight moves.
    values: Floats


def choose_wording(encoder: LabelEncoder, weighted: Sequence[tuple[Dataset, float]]) -> list[Wording]:
    if not weighted:
        return [Wording(np.empty(0, dtype=np.intp), np.empty(0, dtype=np.float32))] * len(encoder.labels)
    held = sparse.vstack([dataset.corpus.phrases[dataset.rows] for dataset, _ in weighted], format="csr")
    rules = np.vstack([dataset.corpus.rules[dataset.rows] for dataset, _ in weighted])
    targets = np.vstack([dataset.targets for dataset, _ in weighted])
    weights = np.concatenate([np.full(len(dataset), weight) for dataset, weight in weighted])
    held, phrases = compacted(held)
    holders = held.T.tocsr().astype(np.float32)
    wording = []
    for place in range(len(encoder.labels)):
        chosen, values = _telling(encoder, place, holders, rules[:, place], targets[:, place], weights)
        wording.append(Wording(phrases[chosen], values))
    return wording


def _telling(
    encoder: LabelEncoder,
    place: int,
    holders: sparse.csr_array,
    rules: States,
    targets: States,
    weights: np.ndarray,
) -> tuple[Rows, Floats]:
    """The phrases whose reports have a state more often than the rules' answer predicts."""
    best = np.zeros(holders.shape[0], dtype=np.float32)
    for state in range(len(encoder.labels[place].states)):
        open_to = weights * ((targets != NOT_ASSESSED) & (rules != state))
        missed = open_to * (targets == state)
        if state == encoder.defaults[place] or not missed.any():
            continue
        rate, hits, seen = missed.sum() / open_to.sum(), holders @ missed, holders @ open_to
        lift = (hits - rate * seen) / (seen + _SHRINKAGE)
        enough = min(_LEAST_REPORTS, missed.sum() / 3)
        candidates = np.flatnonzero((lift > _LEAST_LIFT) & (hits >= enough))
        for top in _covering(holders[candidates], lift[candidates], missed, enough):
            np.maximum.at(best, candidates[top], lift[candidates[top]])
    chosen = np.flatnonzero(best)
    return chosen, np.float32(_VALUE_OF_A_SURE_PHRASE) * best[chosen]


def _covering(
    holders: sparse.csr_array, lift: np.ndarray, missed: np.ndarray, enough: float
) -> Iterator[Rows]:
    """The best few phrases, then the best for the reports that those leave unexplained, and so on."""
    lift, unexplained = lift.copy(), missed.copy()
    for _ in range(_PASSES):
        hits = holders @ unexplained
        evidence = (hits >= enough) * hits * lift**2
        top = np.argsort(-evidence, kind="stable")[:_PER_PASS]
        top = top[evidence[top] > 0]
        if not len(top):
            return
        yield top
        lift[top] = 0
        unexplained[holders[top].indices] *= _EXPLAINED
