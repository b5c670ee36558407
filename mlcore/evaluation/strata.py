"""How many unread reports have something, from the blind readings among those that the model answered alike.

With a yes or a no from the model, this is prediction-powered inference at its best weight for the model.
The limits are exact binomial ones, since a normal interval shrinks to nothing where no error was seen.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betaincinv

from mlcore.annotation import Floats
from mlcore.evaluation.intervals import TAIL, Estimate


@dataclass(frozen=True)
class Stratum:
    """Reports with the same answer from the model."""

    unread: float
    # Those that were chosen for reading but might have been drawn, and how many of them have it.
    # The blind readings speak for these too, so what they turned out to be is taken off again.
    chosen: float
    chosen_with: float
    # By patient of the blind sample: the reports that their readings stand for, and those of them with it.
    weights: Floats
    weights_with: Floats
    # The share to assume without any blind reading.
    guess: float

    @cached_property
    def readings(self) -> float:
        """How many independent readings of equal weight the blind ones are worth, at the least."""
        return float(self.weights.sum() ** 2 / (self.weights**2).sum()) if self.weights.any() else 0

    @cached_property
    def rate(self) -> float:
        return float(self.weights_with.sum() / self.weights.sum()) if self.readings else self.guess

    @cached_property
    def count(self) -> Estimate:
        """Of the unread reports that have it."""
        if not (self.readings and self.unread):
            return Estimate(self.rate * self.unread, 0, self.unread)
        size = self.unread + self.chosen
        expected = self.rate * size - self.chosen_with
        value = min(max(expected, 0), self.unread)
        below = self._reach(self.weights - self.weights_with) * size
        above = self._reach(self.weights_with) * size
        return Estimate(value, max(value - below, 0), min(value + above, self.unread))

    def _reach(self, hits: Floats) -> float:
        """How far above the sample's share of `hits` the true one may lie.

        Clopper and Pearson's limit is what one more hit would allow. Here that hit is a whole patient of
        typical weight, and the spread is that between patients.
        """
        total = self.weights.sum()
        extra = total / self.readings
        share = (hits.sum() + extra) / (total + extra)
        if share > 1 - 1e-9:
            return float(1 - hits.sum() / total)
        spread = ((hits - share * self.weights) ** 2).sum() + (extra * (1 - share)) ** 2
        readings = share * (1 - share) * (total + extra) ** 2 / spread
        high = betaincinv(share * readings, (1 - share) * readings, 1 - TAIL)
        # The unread reports are themselves only so many.
        few = math.sqrt(1 + self.readings / (self.unread + self.chosen))
        return float(max(high - hits.sum() / total, 0) * few)


def total(strata: Sequence[Stratum]) -> Estimate:
    """The sum of their counts. The margins of those with readings add like standard errors."""
    sampled = [it for it in strata if it.readings]
    rest = [it.count for it in strata if not it.readings]
    value = sum(it.count.value for it in strata)
    below, above = sum(it.value - it.low for it in rest), sum(it.high - it.value for it in rest)
    if sampled:
        # A patient may have reports in several strata, which then err together.
        residuals = np.array([it.weights_with - it.rate * it.weights for it in sampled])
        residuals /= np.maximum(np.linalg.norm(residuals, axis=1, keepdims=True), 1e-6)
        together = np.maximum(residuals @ residuals.T, np.eye(len(sampled)))
        down = np.array([it.count.value - it.count.low for it in sampled])
        up = np.array([it.count.high - it.count.value for it in sampled])
        below, above = below + math.sqrt(down @ together @ down), above + math.sqrt(up @ together @ up)
    return Estimate(value, value - below, value + above)


def margin_after(strata: Sequence[Stratum], more: float) -> float:
    """The margin of `total` to expect after `more` random readings, if they find errors at today's rates."""
    unread = sum(it.unread for it in strata)
    below = above = 0.0
    for it in strata:
        added = more * it.unread / unread
        left, readings = it.unread - added, it.readings + added
        if left <= 0:
            continue
        hits, size = it.rate * readings, left + it.chosen
        low = betaincinv(hits, readings - hits + 1, TAIL) if hits > 0 else 0
        high = betaincinv(hits + 1, readings - hits, 1 - TAIL) if hits < readings else 1
        scale = size * math.sqrt(1 + readings / size)
        below += min((it.rate - low) * scale, left) ** 2
        above += min((high - it.rate) * scale, left) ** 2
    return (math.sqrt(below) + math.sqrt(above)) / 2
