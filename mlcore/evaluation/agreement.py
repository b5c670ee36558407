"""Cohen's kappa and Krippendorff's alpha with bootstrap intervals, and limits of agreement for numbers.

Reports with the same answers are interchangeable, so a resample is one multinomial draw over the few
distinct patterns. Its cost does not grow with the number of reports.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, States
from mlcore.evaluation.counts import RESAMPLES
from mlcore.evaluation.intervals import FEWEST_EXAMPLES

FEWEST_REPORTS = 10
# Standard deviations either side of the mean that hold 95% of a normal distribution.
_SPREAD = 1.96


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
    # A difference counts by the number of steps between its two states.
    weighted: bool = False


def measure_agreement(answers: States, ordered: bool = False) -> Agreement:
    """`answers` has a row a report and a column a reader. Each is a state's number, or NOT_ASSESSED.

    `ordered` states get linear weights.
    """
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
    counted = Agreement(method, reports, examples, differing, weighted=ordered)
    if reports < FEWEST_REPORTS or examples < FEWEST_EXAMPLES:
        return counted
    if not differing:
        return replace(counted, value=1.0)
    draws = np.random.default_rng(0).multinomial(reports, weights / reports, RESAMPLES)
    states = np.arange(chosen.shape[2], dtype=float)
    steps = abs(states[:, None] - states)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = coefficient(chosen, np.vstack([weights, draws]), steps if ordered else np.sign(steps))
    # A resample that holds one state alone has no coefficient.
    low, high = np.nanpercentile(values[1:], [2.5, 97.5]).tolist()
    return replace(counted, value=float(values[0]), interval=(low, high))


@dataclass(frozen=True)
class Limits:
    """Bland and Altman's limits of agreement, in the numbers' own unit."""

    # Those with two numbers or more.
    cases: int
    differing: int = 0
    # The mean of the first reader's number less the second's. None unless the same two gave them all.
    bias: float | None = None
    # None: too few cases.
    limits: tuple[float, float] | None = None


def measure_limits(values: Floats) -> Limits:
    """`values` has a row a case and a column a reader, with NaN where that reader gave no number."""
    if not values.size or not (values := values[(~np.isnan(values)).sum(axis=1) >= 2]).size:
        return Limits(0)
    values = values[:, ~np.isnan(values).all(axis=0)]
    counted = Limits(len(values), int((np.nanmax(values, axis=1) > np.nanmin(values, axis=1)).sum()))
    if counted.cases < FEWEST_REPORTS:
        return counted
    if values.shape[1] == 2:
        differences = values[:, 0] - values[:, 1]
        bias, reach = float(differences.mean()), _SPREAD * float(differences.std(ddof=1))
        return replace(counted, bias=bias, limits=(bias - reach, bias + reach))
    # Among varying readers nobody is the first, so a difference has twice the variance within a case.
    squares = np.nansum((values - np.nanmean(values, axis=1, keepdims=True)) ** 2)
    reach = _SPREAD * float(np.sqrt(2 * squares / ((~np.isnan(values)).sum() - len(values))))
    return replace(counted, limits=(0 - reach, reach))


def _distinct(rows: States, weights: Floats) -> tuple[States, Floats]:
    """The distinct rows, in an order that does not depend on theirs, and the summed weight of each."""
    if not rows.size:
        return rows[:0], weights[:0]
    order = np.lexsort(rows.T)
    rows = rows[order]
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
    return rows[starts], np.add.reduceat(weights[order], starts)


# Both take `chosen` (pattern, reader, state), `weights` (sample, pattern) and `distances` (state, state), and
# give a value a sample.


def _kappa(chosen: Floats, weights: Floats, distances: Floats) -> Floats:
    first, second, reports = chosen[:, 0], chosen[:, 1], weights.sum(axis=1)
    observed = weights @ (first @ distances * second).sum(axis=1)
    expected = (weights @ first @ distances * (weights @ second)).sum(axis=1) / reports
    return np.asarray(1 - observed / expected)


def _alpha(chosen: Floats, weights: Floats, distances: Floats) -> Floats:
    votes = chosen.sum(axis=1)
    observed = weights @ _disagreement(votes, distances)
    return np.asarray(1 - observed / _disagreement(weights @ votes, distances))


def _disagreement(votes: Floats, distances: Floats) -> Floats:
    """For each row of counts by state: the distances of its ordered pairs, over its answers less one."""
    return np.asarray((votes @ distances * votes).sum(axis=1) / (votes.sum(axis=1) - 1))
