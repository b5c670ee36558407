"""Whether a share has moved by more than chance would move it, and by enough to matter."""

from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mlcore.annotation import Floats

# Of a false alarm in one family of tests, such as a month's. It is low because somebody looks every night.
_ALARM_CHANCE = 0.001
_MONTHS_COMPARED, _FEWEST_REPORTS, _FEWEST_MONTHS_FOR_SPREAD = 12, 30, 4
# A patient's reports repeat one another, so counts vary more than those of independent reports.
_LEAST_DISPERSION = 1.5
_LEAST_POINTS, _LEAST_ODDS_RATIO = 0.03, 1.5
_FEWEST_IN_EXCESS, _LEAST_EXCESS = 5, 2


class Shift(NamedTuple):
    """By the places of a month and a column: its share then, and in the months before."""

    month: int
    column: int
    share: float
    before: float


def shifts(counts: Floats, sizes: Floats, tests: int) -> list[Shift]:
    """Compare each month with the 12 before it. `counts` is months by columns, of `sizes` reports each.

    The measure is the likelihood ratio, scaled down by how much those earlier months differ among themselves.
    """
    if not len(filled := np.flatnonzero(sizes)):
        return []
    count, size = counts[filled], sizes[filled, None]
    # By earlier month, month and column. One before the first has no reports.
    places = np.arange(len(filled)) - np.arange(_MONTHS_COMPARED, 0, -1)[:, None]
    is_earlier = (places >= 0)[..., None]
    earlier, earlier_sizes = (it[np.maximum(places, 0)] * is_earlier for it in (count, size))
    count_before, size_before, months = (it.sum(axis=0) for it in (earlier, earlier_sizes, is_earlier))
    share, before = count / size, count_before / np.maximum(size_before, 1)
    pooled = (count + count_before) / (size + size_before)
    surprise = _deviance(count, size, pooled) + _deviance(count_before, size_before, pooled)
    among = _deviance(earlier, earlier_sizes, before).sum(axis=0) / np.maximum(months - 1, 1)
    spread = np.maximum(np.where(months >= _FEWEST_MONTHS_FOR_SPREAD, among, 0), _LEAST_DISPERSION)
    low, high = np.minimum(share, before), np.maximum(share, before)
    matters = (high - low >= _LEAST_POINTS) & (high * (1 - low) >= _LEAST_ODDS_RATIO * low * (1 - high))
    moved = matters & (surprise / spread > _limit(tests)) & (np.minimum(size, size_before) >= _FEWEST_REPORTS)
    return [
        Shift(int(filled[at]), column, float(share[at, column]), float(before[at, column]))
        for at, column in np.argwhere(moved).tolist()
    ]


def exceeds(count: int, size: int, usual: float, tests: int) -> bool:
    """Whether `count` of `size` is at least twice the `usual` share, and beyond chance."""
    if count < _FEWEST_IN_EXCESS or count < _LEAST_EXCESS * usual * size:
        return False
    return bool(_deviance(np.array(count), size, np.array(usual)) / _LEAST_DISPERSION > _limit(tests))


@cache
def _limit(tests: int) -> float:
    return NormalDist().inv_cdf(_ALARM_CHANCE / 2 / max(tests, 1)) ** 2


def _deviance(count: Floats, size: Floats | float, share: Floats) -> Floats:
    sides = (count, size * share), (size - count, size * (1 - share))
    return np.asarray(2 * sum(seen * np.log((seen + 1e-12) / (due + 1e-12)) for seen, due in sides))
