"""Figures with 95% intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mlcore.evaluation.sample import Floats

# A figure that rests on fewer reports than this is "too few".
LEAST_EXAMPLES = 5
_TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class Figure:
    """One measure. None: too few examples, or no rules to compare with."""

    model: Estimate | None
    rules: Estimate | None = None
    # Model less rules, on the same resamples.
    difference: Estimate | None = None


def figures(values: Floats, examples: Floats, *, is_f1: bool = False) -> list[Figure]:
    """A figure for each column of `values`: by labeler, then the sample and its resamples, then column.

    `examples` counts the reports behind each column, for all labelers or for each.
    """
    examples = np.broadcast_to(examples, values[:, 0].shape)
    sides = [
        [
            _never_certain(estimate, number, is_f1)
            for estimate, number in zip(_estimates(*side), side[1], strict=True)
        ]
        for side in zip(values, examples, strict=True)
    ]
    if len(values) == 2:
        sides.append(_estimates(values[0] - values[1], examples.min(axis=0)))
    return [Figure(*column) for column in zip(*sides, strict=True)]


def _estimates(values: Floats, examples: Floats) -> list[Estimate | None]:
    # A resample without an example gives NaN, which sorts last.
    ordered = np.sort(values[1:].T, axis=1)
    last = np.isfinite(ordered).sum(axis=1) - 1
    outside, columns = (last * _TAIL).astype(int), np.arange(len(ordered))
    rows = np.column_stack([values[0], ordered[columns, outside], ordered[columns, last - outside]])
    return [
        Estimate(value, min(low, value), max(high, value)) if number >= LEAST_EXAMPLES else None
        for (value, low, high), number in zip(rows.tolist(), examples, strict=True)
    ]


def _never_certain(estimate: Estimate | None, examples: float, is_f1: bool) -> Estimate | None:
    """With every answer right, or none, all resamples agree. The exact binomial bound then stands in."""
    if estimate is None:
        return None
    bound = float(_TAIL ** (1 / examples))
    # F1 counts a hit twice, where a plain share counts it once.
    low, high = (2 * part / (1 + part) if is_f1 else part for part in (bound, 1 - bound))
    if math.isclose(estimate.low, 1):
        return Estimate(1.0, low, 1.0)
    return Estimate(0.0, 0.0, high) if estimate.high == 0 else estimate


def share(part: int, whole: int) -> Estimate | None:
    """A proportion with Wilson's interval."""
    if whole < LEAST_EXAMPLES:
        return None
    z = NormalDist().inv_cdf(1 - _TAIL)
    centre = (part + z**2 / 2) / (whole + z**2)
    margin = z * math.sqrt(part * (whole - part) / whole + z**2 / 4) / (whole + z**2)
    return Estimate(part / whole, max(0.0, centre - margin), min(1.0, centre + margin))


def more_readings(estimate: Estimate, read: int, margin: float) -> int:
    """About how many more reports, drawn like the `read` ones, narrow the interval to ± `margin`."""
    return max(0, math.ceil(read * (estimate.margin / margin) ** 2) - read)
