"""Cohen's kappa and Krippendorff's alpha on nominal answers, with bootstrap intervals.

Reports with the same answers are interchangeable, so a resample is one multinomial draw over the few
distinct patterns. Its cost does not grow with the number of reports.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, States
from mlcore.evaluation.counts import RESAMPLES
from mlcore.evaluation.intervals import FEWEST_EXAMPLES

FEWEST_REPORTS = 10


@dataclass(frozen=True)
class Agreement:
    """How far readers agree on one label."""

    # "kappa" when the same two readers read every report, else "alpha".
    method: str
    # Those with two answers or more.
    reports: int
    # Reports on which anybody gave another answer than the commonest.
    examples: int = 0
    differing: int = 0
    # None: too few reports or examples.
    value: float | None = None
    # None without a difference, since every resample would then claim certainty.
    interval: tuple[float, float] | None = None


def measure_agreement(answers: States) -> Agreement:
    """`answers` has a row a report and a column a reader. Each is a state's number, or NOT_ASSESSED."""
    patterns, weights = _distinct(answers, np.ones(len(answers)))
    compared = (patterns != NOT_ASSESSED).sum(axis=1) >= 2
    patterns, weights = patterns[compared], weights[compared]
    patterns = patterns[:, (patterns != NOT_ASSESSED).any(axis=0)]
    if not patterns.size:
        return Agreement("alpha", 0)
    method, coefficient = ("kappa", _kappa) if patterns.shape[1] == 2 else ("alpha", _alpha)
    if method == "alpha":
        # It does not ask who said what, which leaves far fewer patterns.
        patterns, weights = _distinct(np.sort(patterns, axis=1), weights)
    chosen = (patterns[:, :, None] == np.arange(patterns.max() + 1)).astype(float)
    votes = chosen.sum(axis=1)
    reports = int(weights.sum())
    examples = int(weights[votes[:, (weights @ votes).argmax()] < votes.sum(axis=1)].sum())
    differing = int(weights[(votes > 0).sum(axis=1) > 1].sum())
    if reports < FEWEST_REPORTS or examples < FEWEST_EXAMPLES:
        return Agreement(method, reports, examples, differing)
    if not differing:
        return Agreement(method, reports, examples, differing, 1.0)
    draws = np.random.default_rng(0).multinomial(reports, weights / reports, RESAMPLES)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = coefficient(chosen, np.vstack([weights, draws]))
    # A resample that holds one state alone has no coefficient.
    low, high = np.nanpercentile(values[1:], [2.5, 97.5]).tolist()
    return Agreement(method, reports, examples, differing, float(values[0]), (low, high))


def _distinct(rows: States, weights: Floats) -> tuple[States, Floats]:
    """The distinct rows, in an order that does not depend on theirs, and the summed weight of each."""
    if not rows.size:
        return rows[:0], weights[:0]
    order = np.lexsort(rows.T)
    rows = rows[order]
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
    return rows[starts], np.add.reduceat(weights[order], starts)


# Both take `chosen` (pattern, reader, state) and `weights` (sample, pattern), and give a value a sample.


def _kappa(chosen: Floats, weights: Floats) -> Floats:
    first, second, reports = chosen[:, 0], chosen[:, 1], weights.sum(axis=1)
    observed = weights @ (1 - (first * second).sum(axis=1))
    expected = reports - ((weights @ first) * (weights @ second)).sum(axis=1) / reports
    return np.asarray(1 - observed / expected)


def _alpha(chosen: Floats, weights: Floats) -> Floats:
    votes = chosen.sum(axis=1)
    observed = weights @ _unlike_pairs(votes)
    return np.asarray(1 - observed / _unlike_pairs(weights @ votes))


def _unlike_pairs(votes: Floats) -> Floats:
    """For each row of counts by state: its ordered pairs of different answers, over its answers less one."""
    answers = votes.sum(axis=1)
    return np.asarray((answers**2 - (votes**2).sum(axis=1)) / (answers - 1))
