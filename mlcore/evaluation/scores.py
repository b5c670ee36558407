"""Precision, recall and F1 for each state of each label, and their averages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from mlcore.annotation import ABSTAINS, NOT_ASSESSED, Floats, Mask
from mlcore.evaluation.counts import StateCounts, count, count_by_block, ratio
from mlcore.evaluation.intervals import FEWEST_EXAMPLES, Figure, figures
from mlcore.evaluation.sample import Sample
from mlcore.scheme import ABSENT, UNMENTIONED, Label, Scheme

# The Danish study takes the ten findings most often present, and the ten most often denied.
MOST_FREQUENT = 10


@dataclass(frozen=True)
class StateScores:
    """The figures of one state of one label."""

    label: str
    state: str
    # Numbers of reports, never weighted: in the gold, in the predictions, and in both.
    examples: int
    predicted: int
    correct: int
    precision: Figure
    recall: Figure
    f1: Figure


@dataclass(frozen=True)
class Averages:
    labels: list[str]
    micro_f1: Figure
    micro_precision: Figure
    micro_recall: Figure
    macro_f1: Figure
    positive_f1: Figure
    negative_f1: Figure
    weighted_f1: Figure


@dataclass(frozen=True)
class Evaluation:
    """Every figure on a sample's labels."""

    reports: int
    overall: Averages
    most_frequent: Averages
    # Only of the labels that the gold assesses.
    states: list[StateScores]
    # The gold writes `absent` for silence too, and a voter does not: figures on `absent` then mislead.
    absent_includes_silence: bool
    # For each voter that abstains: on what share of the gold's answers. An example among those is missed.
    abstentions: list[tuple[str, float]]


class _Cells:
    """Each state of each label, in the order of a tally's last axis."""

    def __init__(self, scheme: Scheme) -> None:
        pairs = [(label, state) for label in scheme.labels for state in label.states]
        self.keys = np.array([label.key for label, _ in pairs], dtype=str)
        self.states = [state for _, state in pairs]

        def where(holds: Callable[[Label, str], bool]) -> Mask:
            return np.array(list(starmap(holds, pairs)), dtype=bool)

        self.headline = where(lambda label, state: state in label.positives)
        self.present = self.headline & where(lambda label, _: label.HAS_PRESENCE)
        # Elsewhere `absent` is mostly silence, so it is no negative mention.
        self.denied = where(lambda label, state: label.TELLS_DENIAL_FROM_SILENCE and state == ABSENT)
        self.silent = where(lambda label, state: label.TELLS_DENIAL_FROM_SILENCE and state == UNMENTIONED)


def evaluate(sample: Sample, seed: int = 0) -> Evaluation:
    """Score each voter of the sample. `seed` fixes the resamples, and so the intervals."""
    cells, plain, drawn = _Cells(sample.scheme), count(sample), count_by_block(sample, seed).resampled(seed)
    is_assessed = (sample.gold != NOT_ASSESSED).any(axis=0)
    assessed = [label.key for label, known in zip(sample.scheme.labels, is_assessed, strict=True) if known]
    frequent = _most_frequent(cells, drawn.true[0])
    numbers = np.column_stack([plain.true, plain.said[0], plain.hits[0]]).astype(int).tolist()
    by_state = zip(*measures(plain, drawn), strict=True)
    abstains = {voter: said[sample.gold != NOT_ASSESSED] == ABSTAINS for voter, said in sample.others.items()}
    return Evaluation(
        len(sample),
        _averages(assessed, cells, plain, drawn),
        _averages([key for key in assessed if key in frequent], cells, plain, drawn),
        [
            StateScores(key, state, true, said, hits, *measured)
            for key, state, (true, said, hits), measured in zip(
                cells.keys.tolist(), cells.states, numbers, by_state, strict=True
            )
            if key in assessed
        ],
        bool(plain.said[:, cells.silent].any() and not plain.true[cells.silent].any()),
        [(voter, float(where.mean())) for voter, where in abstains.items() if where.any()],
    )


def micro_f1(sample: Sample, seed: int = 0) -> Figure:
    """`evaluate(sample).overall.micro_f1` in a fraction of the time."""
    cells = _Cells(sample.scheme).headline
    drawn = count_by_block(sample, seed).pooled(cells).resampled(seed)
    return figures(drawn.voters, drawn.f1, count(sample).pooled(cells).true, is_f1=True)[0]


def measures(plain: StateCounts, drawn: StateCounts) -> tuple[list[Figure], list[Figure], list[Figure]]:
    """Precision, recall and F1, for each cell."""
    return (
        figures(drawn.voters, drawn.precision, plain.said),
        figures(drawn.voters, drawn.recall, plain.true),
        figures(drawn.voters, drawn.f1, plain.true, is_f1=True),
    )


def _most_frequent(cells: _Cells, true: Floats) -> set[str]:
    ranked = np.argsort(-true, kind="stable")[: np.count_nonzero(true)]
    return {
        key
        for kind in (cells.headline, cells.denied)
        for key in list(dict.fromkeys(cells.keys[ranked[kind[ranked]]].tolist()))[:MOST_FREQUENT]
    }


def _averages(keys: Sequence[str], cells: _Cells, plain: StateCounts, drawn: StateCounts) -> Averages:
    chosen = np.isin(cells.keys, keys)
    headline = chosen & cells.headline
    (precision,), (recall,), (f1,) = measures(plain.pooled(headline), drawn.pooled(headline))
    by_state, enough = drawn.f1, chosen & (plain.true >= FEWEST_EXAMPLES)
    macro, positive, negative = (
        _mean(drawn.voters, by_state[..., enough & kind], plain.true[enough & kind])
        for kind in (cells.headline, cells.present, cells.denied)
    )
    mentions = (cells.keys[:, None] == np.array(keys, dtype=str)) & (cells.present | cells.denied)[:, None]
    return Averages(
        list(keys), f1, precision, recall, macro, positive, negative, _weighted(mentions, plain, drawn)
    )


def _weighted(mentions: Mask, plain: StateCounts, drawn: StateCounts) -> Figure:
    """Each label's positive and negative F1, weighted by their support, then the mean over labels."""
    examples = plain.true @ mentions
    used = mentions.any(axis=1)
    members = mentions[used][:, examples >= FEWEST_EXAMPLES].astype(float)
    support = drawn.true[:, used]
    by_label = ratio(np.nan_to_num(drawn.f1[..., used] * support) @ members, support @ members)
    return _mean(drawn.voters, by_label, examples[examples >= FEWEST_EXAMPLES])


def _mean(voters: Sequence[str], values: Floats, examples: Floats) -> Figure:
    mean = ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))
    return figures(voters, mean[..., None], examples.sum(keepdims=True), is_f1=True)[0]
