"""Figures with 95% intervals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from statistics import NormalDist

import numpy as np

from mlcore.annotation import RULES, Floats

# A figure that rests on fewer reports than this is "too few".
FEWEST_EXAMPLES = 5
TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of_share(cls, part: int, whole: int) -> "Estimate | None":
        """A proportion with Wilson's interval. None: too few."""
        if whole < FEWEST_EXAMPLES:
            return None
        z = NormalDist().inv_cdf(1 - TAIL)
        centre = (part + z**2 / 2) / (whole + z**2)
        margin = z * math.sqrt(part * (whole - part) / whole + z**2 / 4) / (whole + z**2)
        return cls(part / whole, max(0.0, centre - margin), min(1.0, centre + margin))

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def less(self, other: "Estimate") -> "Estimate":
        """This share less an independent one, with Newcombe's interval."""
        value = self.value - other.value
        return Estimate(
            value,
            value - math.hypot(self.value - self.low, other.high - other.value),
            value + math.hypot(self.high - self.value, other.value - other.low),
        )

    def more_readings(self, read: int, margin: float) -> int:
        """About how many more reports, drawn like the `read` ones, narrow the interval to ± `margin`."""
        return max(0, math.ceil(read * (self.margin / margin) ** 2) - read)


@dataclass(frozen=True)
class VoterScore:
    voter: str
    estimate: Estimate | None = None
    # The model less this voter, on the same resamples.
    difference: Estimate | None = None


@dataclass(frozen=True)
class Figure:
    """One measure, for each voter. None: too few examples, or no rules to compare with."""

    model: Estimate | None
    rules: Estimate | None = None
    # Model less rules, on the same resamples.
    difference: Estimate | None = None
    further: tuple[VoterScore, ...] = ()

    @classmethod
    def of(cls, model: Estimate | None, *others: VoterScore) -> "Figure":
        by_name = {other.voter: other for other in others}
        rules = by_name.pop(RULES, VoterScore(RULES))
        return cls(model, rules.estimate, rules.difference, tuple(by_name.values()))

    def against(self, voter: str) -> VoterScore:
        """The score of the rules or of a further voter, by name."""
        others = VoterScore(RULES, self.rules, self.difference), *self.further
        return {other.voter: other for other in others}[voter]


def figures(voters: Sequence[str], values: Floats, examples: Floats, *, is_f1: bool = False) -> list[Figure]:
    """A figure for each column of `values`: by voter, then the sample and its resamples, then column.

    The first voter is the model. `examples` counts the reports behind each column, for all or for each.
    """
    examples = np.broadcast_to(examples, values[:, 0].shape)

    def own(at: int) -> Iterator[Estimate | None]:
        return map(_never_certain, _estimates(values[at], examples[at]), examples[at], repeat(is_f1))

    def compared(at: int) -> Iterator[VoterScore]:
        differences = _estimates(values[0] - values[at], np.minimum(examples[0], examples[at]))
        return map(VoterScore, repeat(voters[at]), own(at), differences)

    return list(map(Figure.of, own(0), *map(compared, range(1, len(voters)))))


def _estimates(values: Floats, examples: Floats) -> list[Estimate | None]:
    # A resample without an example gives NaN, which sorts last.
    ordered = np.sort(values[1:].T, axis=1)
    last = np.isfinite(ordered).sum(axis=1) - 1
    outside, columns = (last * TAIL).astype(int), np.arange(len(ordered))
    rows = np.column_stack([values[0], ordered[columns, outside], ordered[columns, last - outside]])
    return [
        Estimate(value, min(low, value), max(high, value)) if number >= FEWEST_EXAMPLES else None
        for (value, low, high), number in zip(rows.tolist(), examples, strict=True)
    ]


def _never_certain(estimate: Estimate | None, examples: float, is_f1: bool) -> Estimate | None:
    """With every answer right, or none, all resamples agree. The exact binomial bound then stands in."""
    if estimate is None:
        return None
    bound = float(TAIL ** (1 / examples))
    # F1 counts a hit twice, where a plain share counts it once.
    low, high = (2 * part / (1 + part) if is_f1 else part for part in (bound, 1 - bound))
    if math.isclose(estimate.low, 1):
        return Estimate(1.0, low, 1.0)
    return Estimate(0.0, 0.0, high) if estimate.high == 0 else estimate
