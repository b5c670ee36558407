"""Draws more evaluation reports, most of all for rare findings, and weights them back to the archive."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.annotation import Floats, Mask, Rows, States
from mlcore.scheme import Scheme

# The chance in a draw that takes all. Exactly 1 is kept for reports that a file put in the set.
CERTAIN = math.nextafter(1, 0)


def archive_weights(chances: Floats, is_read: Mask) -> Floats:
    """How many of the archive's reports each read one stands for, from all the evaluation set's chances.

    Reports of one chance were drawn alike and are read in random order, so the read ones also stand in
    for those that wait. A report that came with no chance stands for itself.
    """
    values, kinds = np.unique(np.where((chances > 0) & (chances < CERTAIN), chances, 1), return_inverse=True)
    drawn, read = np.bincount(kinds), np.bincount(kinds, is_read)
    return np.asarray((drawn / values / np.maximum(read, 1))[kinds[is_read]])


def rule_findings(scheme: Scheme, rules: States) -> Mask:
    """A column for each `present` and each option, and a last one for the reports with neither."""
    found = np.column_stack(
        [
            rules[:, column] == place
            for column, label in enumerate(scheme.classified.labels)
            for place, state in enumerate(label.states)
            if state in label.positives
        ]
    )
    return np.column_stack([found, ~found.any(axis=1)])


def enlarge_evaluation_set(
    findings: Mask,
    sites: Sequence[str],
    chances: Floats,
    is_free: Mask,
    size: int,
    random: np.random.Generator,
) -> tuple[Rows, Floats]:
    """Draw up to `size` free reports. Return them, and each report's chance of being in the set by now.

    The reports that are not free are in the set already. Their chances rise with their stratum's: had the
    first draw missed them, this one might have taken them.
    """
    draw = _Draw(np.array(sites), chances.astype(float), is_free.copy(), random)
    # Strata of rare findings alone cannot speak for reports that no draw has ever been made from.
    uncovered = np.flatnonzero(is_free & (chances == 0))
    if len(uncovered):
        draw.take(uncovered, min(len(uncovered), math.ceil(size * len(uncovered) / is_free.sum() / 2)))
    # A report's stratum is its rarest finding.
    by_rarity = np.argsort(findings.sum(axis=0), kind="stable")
    findings = findings[:, by_rarity]
    rarest = findings.argmax(axis=1)
    strata = [np.flatnonzero(rarest == column) for column in range(findings.shape[1])]
    left = size - int((is_free & ~draw.is_free).sum())
    for rows, count in zip(strata, _allocate(findings, strata, draw, left), strict=True):
        if count:
            draw.take(rows, count)
    return np.flatnonzero(is_free & ~draw.is_free), draw.chances


def enlarge_in_groups(
    quotas: Iterable[tuple[Rows, int]],
    units: Rows,
    chances: Floats,
    is_free: Mask,
    random: np.random.Generator,
) -> tuple[Rows, Floats]:
    """Like `enlarge_evaluation_set`, but draws so many units among each group's rows, all equally likely.

    `units` numbers the patients, to draw all of a patient's reports together, or else the reports.
    """
    chances, is_drawn = chances.astype(float), np.zeros(len(units), bool)
    for rows, count in quotas:
        free = rows[is_free[rows]]
        if len(offered := np.unique(units[free])):
            taken = random.permutation(offered)[:count]
            is_drawn[free] = np.isin(units[free], taken)
            chances[rows] = _risen(chances[rows], len(taken), len(offered))
    return np.flatnonzero(is_drawn), chances


def _risen(chances: Floats, taken: int, offered: int) -> Floats:
    risen = np.minimum(chances + (1 - chances) * taken / offered, CERTAIN)
    return np.asarray(np.maximum(risen, chances))


class _Draw:
    def __init__(
        self, sites: NDArray[np.str_], chances: Floats, is_free: Mask, random: np.random.Generator
    ) -> None:
        self.sites, self.chances, self.is_free, self.random = sites, chances, is_free, random

    def take(self, rows: Rows, count: int) -> None:
        """Even steps through the free rows, sorted by site: each site gets its share, each row one chance."""
        free = self.random.permutation(rows[self.is_free[rows]])
        free = free[np.argsort(self.sites[free], kind="stable")]
        steps = (self.random.integers(len(free)) + np.arange(count) * len(free)) // count
        self.is_free[free[steps]] = False
        self.chances[rows] = _risen(self.chances[rows], count, len(free))


def _allocate(findings: Mask, strata: list[Rows], draw: _Draw, size: int) -> list[int]:
    """Give each reading to the finding with the fewest examples so far.

    Those are expected numbers. With the actual ones, a report's chance would depend on its own luck.
    """
    examples = np.array([draw.chances[column].sum() for column in findings.T])
    room = np.array([draw.is_free[rows].sum() for rows in strata])
    brings = [findings[rows].sum(axis=0) / max(len(rows), 1) for rows in strata]
    counts = np.zeros(len(strata), dtype=int)
    for _ in range(min(size, room.sum())):
        neediest = np.where(counts < room, examples, np.inf).argmin()
        counts[neediest] += 1
        examples += brings[neediest]
    return [int(count) for count in counts]
