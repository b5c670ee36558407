"""Proportions with 95% intervals that hold for small counts, and at 0% and 100%."""

from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def share(value: float, count: int) -> Estimate:
    """A proportion of `count` cases, with Wilson's score interval."""
    pull = Z**2 / count
    centre = (value + pull / 2) / (1 + pull)
    reach = sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(value, max(0, centre - reach), min(1, centre + reach))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """One share less another, independent one, with Newcombe's interval."""
    value = first.value - second.value
    return Estimate(
        value,
        value - hypot(first.value - first.low, second.high - second.value),
        value + hypot(first.high - first.value, second.value - second.low),
    )
