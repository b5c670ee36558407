"""Counts of hits and misses: in the sample, and in bootstrap resamples of its patients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from mlcore.annotation import MODEL, NOT_ASSESSED, Floats, Mask, Rows, States
from mlcore.evaluation.sample import Sample

RESAMPLES = 1000
# More patients than this are dealt at random into this many blocks, and the blocks are resampled.
# The spread is the same, and time and memory no longer grow with the sample.
MOST_BLOCKS = 1000


@dataclass(frozen=True, slots=True)
class Counts:
    """What the gold holds, what was found, and how much of that is right. Counts add up."""

    gold: int = 0
    found: int = 0
    # Lenient matching gives a part of 1 for a partial match.
    correct: float = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(self.gold + other.gold, self.found + other.found, self.correct + other.correct)

    @property
    def numbers(self) -> tuple[int, int, float]:
        return self.gold, self.found, self.correct

    @property
    def precision(self) -> float:
        return self.correct / (self.found or 1)

    @property
    def recall(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.found or 1)


@dataclass(frozen=True)
class StateCounts:
    """Reports that the gold puts in a cell, that a voter puts there, and that both do.

    The last axis runs over cells. The first of `said` and `hits` runs over `voters`.
    """

    true: Floats
    said: Floats
    hits: Floats
    voters: tuple[str, ...] = (MODEL,)

    def map(self, change: Callable[[Floats], Floats]) -> Self:
        return type(self)(change(self.true), change(self.said), change(self.hits), self.voters)

    def pooled(self, cells: Mask) -> Self:
        return self.map(lambda part: part[..., cells].sum(axis=-1, keepdims=True))

    def total(self) -> Self:
        return self.map(lambda part: part.sum(axis=-2))

    def resampled(self, seed: int) -> Self:
        """From a row for each block to a row for each resample, after a first for the sample itself."""
        return self.map(lambda part: _draws(len(self.true), seed) @ part)

    @property
    def precision(self) -> Floats:
        return ratio(self.hits, self.said)

    @property
    def recall(self) -> Floats:
        return ratio(self.hits, self.true)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.hits, self.true + self.said)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return above / below


def count(sample: Sample) -> StateCounts:
    """Plain numbers of reports."""
    return _tally(sample, np.zeros(len(sample), dtype=np.intp), np.ones(len(sample))).total()


def label_counts(sample: Sample) -> dict[tuple[str, str], Counts]:
    """The model's counts for each label's key and each of its states that the headline figures count."""
    plain = count(sample)
    cells = ((label, state) for label in sample.scheme.labels for state in label.states)
    numbers = np.column_stack([plain.true, plain.said[0], plain.hits[0]]).astype(int).tolist()
    return {
        (label.key, state): Counts(*row)
        for (label, state), row in zip(cells, numbers, strict=True)
        if state in label.positives
    }


def count_by_block(sample: Sample, seed: int) -> StateCounts:
    """Weighted counts, with a row for each patient or block of patients."""
    blocks = _blocks(sample.patients or [""] * len(sample), seed)
    return _tally(sample, blocks, np.ones(len(sample)) if sample.weights is None else sample.weights)


def resample(
    by_report: StateCounts,
    patients: Sequence[str] | None = None,
    weights: Floats | None = None,
    seed: int = 0,
) -> StateCounts:
    """From a row for each report to weighted counts: in the sample, then in each resample of its patients."""
    blocks = _blocks(patients or [""] * len(by_report.true), seed)

    def by_block(part: Floats) -> Floats:
        sums = np.zeros((*part.shape[:-2], blocks.max(initial=0) + 1, part.shape[-1]))
        weighted = part if weights is None else part * weights[:, None]
        np.add.at(np.moveaxis(sums, -2, 0), blocks, np.moveaxis(weighted, -2, 0))
        return sums

    return by_report.map(by_block).resampled(seed)


def _blocks(patients: Sequence[str], seed: int) -> Rows:
    """Each report's block. A report without a patient counts as a patient of its own."""
    known: dict[str | int, int] = {}
    numbers = [known.setdefault(name or row, len(known)) for row, name in enumerate(patients)]
    return np.random.default_rng(seed).permutation(max(len(known), 1))[numbers] % MOST_BLOCKS


def _tally(sample: Sample, blocks: Rows, weights: Floats) -> StateCounts:
    edges = np.cumsum([0, *(len(label.states) for label in sample.scheme.labels)])
    height, width = blocks.max(initial=0) + 1, edges[-1]
    rows, columns = np.nonzero(sample.gold != NOT_ASSESSED)
    first_cells, row_weights = blocks[rows] * width + edges[columns], weights[rows]

    def add_up(states: States, counted: Mask) -> Floats:
        sums = np.bincount((first_cells + states)[counted], row_weights[counted], height * width)
        return sums.astype(float).reshape(height, width)

    gold = sample.gold[rows, columns]
    answers = [states[rows, columns] for states in sample.votes.values()]
    return StateCounts(
        add_up(gold, gold >= 0),
        np.stack([add_up(states, states >= 0) for states in answers]),
        np.stack([add_up(states, states == gold) for states in answers]),
        tuple(sample.votes),
    )


@lru_cache(maxsize=2)
def _draws(blocks: int, seed: int) -> Floats:
    """How often each resample holds each block."""
    picks = np.random.default_rng(seed).integers(blocks, size=(RESAMPLES, blocks))
    picks += np.arange(RESAMPLES)[:, None] * blocks
    times = np.bincount(picks.ravel(), minlength=RESAMPLES * blocks).reshape(RESAMPLES, blocks)
    return np.vstack([np.ones(blocks), times])
