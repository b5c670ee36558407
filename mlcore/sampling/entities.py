"""Picks reports for their entities: by the model's doubt, and by a neural tagger's dissent."""

from collections.abc import Sequence

import numpy as np

from mlcore.annotation import Floats, Rows
from mlcore.extract.model import Extraction
from mlcore.sampling.selection import Novelty, Selection

# A model has little doubt about words unlike any that it knows, so unread wording counts even with none.
_LEAST_DOUBT = 0.05
# What is left of a report's doubt once all its sentences are in the selection.
_LEFT_OF_SENTENCES = 0.3


def take_for_entities(
    selection: Selection,
    found: Sequence[Extraction],
    marked: Rows,
    count: int,
    random: np.random.Generator,
    *,
    by_disagreement: bool,
) -> None:
    """The two measures have no common scale, so each gets half. Doubt takes what disagreement leaves."""
    size = len(selection.picks) + count
    doubt, disagreement = np.array([(it.doubt, it.disagreement) for it in found], dtype=np.float32).T
    # One reading is enough to learn an entity.
    bonus = Novelty(selection, np.arange(len(selection.corpus)), marked, left=0).bonus()
    if by_disagreement:
        _take(selection, disagreement, bonus, marked, count // 2, "disagreement", random)
    doubt = doubt + np.float32(_LEAST_DOUBT)
    _take(selection, doubt, bonus, marked, size - len(selection.picks), "uncertain", random)


def _take(
    selection: Selection,
    doubt: Floats,
    bonus: Floats,
    marked: Rows,
    count: int,
    reason: str,
    random: np.random.Generator,
) -> None:
    rows = selection.shortlist(doubt * bonus, count, random)
    rows = rows[doubt[rows] > 0]
    if not len(rows):
        return
    picked = selection.picked
    novelty = Novelty(selection, rows, np.concatenate([marked, picked]), left=0)
    holds = selection.corpus.holds[rows].astype(np.float32)
    is_picked = np.zeros(holds.shape[1], dtype=np.float32)
    is_picked[selection.corpus.holds[picked].indices] = 1
    lengths = holds.sum(axis=1).clip(1)
    for _ in range(count):
        allowed = selection.at_neediest_sites(rows)
        if not allowed.any():
            return
        left = 1 - (1 - _LEFT_OF_SENTENCES) * (holds @ is_picked) / lengths
        best = int(np.where(allowed, doubt[rows] * left * novelty.bonus(), -1).argmax())
        selection.take(rows[best], reason)
        novelty.meet(best)
        is_picked[selection.corpus.sentences_of(rows[best])] = 1
