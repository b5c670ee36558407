"""Offers some of the reports that are unlike those the model learned from."""

import math

import numpy as np

from mlcore.annotation import Mask
from mlcore.sampling.selection import Novelty, Selection

# They get this many times their share of the pool, up to a limit. Every archive has a few odd reports.
_TIMES_THEIR_SHARE, _MOST_SHARE = 4, 0.1


def take_unfamiliar(
    selection: Selection, is_unfamiliar: Mask, size: int, random: np.random.Generator
) -> None:
    """Those whose wording most others share go first, since reading one makes those familiar."""
    rows = random.permutation(np.flatnonzero(is_unfamiliar & selection.is_open))
    if not len(rows):
        return
    wanted = math.ceil(size * _TIMES_THEIR_SHARE * len(rows) / selection.is_open.sum())
    novelty = Novelty(selection, rows, selection.read)
    for _ in range(min(wanted, round(_MOST_SHARE * size))):
        if selection.is_open[rows].any():
            best = int(np.where(selection.is_open[rows], novelty.bonus(), -1).argmax())
            selection.take(rows[best], "unfamiliar")
            novelty.meet(best)
