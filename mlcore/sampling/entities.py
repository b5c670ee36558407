"""Picks reports for their entities: by the tagger's doubt, and by its disagreement with the gazetteer."""

from collections.abc import Sequence

import numpy as np

from mlcore.learners.layout import Floats, Rows
from mlcore.sampling.batch import Batch
from mlcore.sampling.novelty import Novelty
from mlcore.spans.model import Extraction

# A gazetteer has no doubt about words that it does not know, so unread wording counts even with none.
_LEAST_DOUBT = 0.05
# What is left of a report's doubt once all its sentences are in the batch.
_LEFT_OF_SENTENCES = 0.3


def take_for_entities(
    batch: Batch,
    found: Sequence[Extraction],
    marked: Rows,
    count: int,
    random: np.random.Generator,
    *,
    by_disagreement: bool,
) -> None:
    """The two measures have no common scale, so each gets half. Doubt takes what disagreement leaves."""
    size = len(batch.picks) + count
    doubt, disagreement = np.array([(it.doubt, it.disagreement) for it in found], dtype=np.float32).T
    bonus = Novelty(batch.corpus, np.arange(len(batch.corpus)), marked).bonus()
    if by_disagreement:
        _take(batch, disagreement, bonus, marked, count // 2, "disagreement", random)
    _take(
        batch, doubt + np.float32(_LEAST_DOUBT), bonus, marked, size - len(batch.picks), "uncertain", random
    )


def _take(
    batch: Batch,
    doubt: Floats,
    bonus: Floats,
    marked: Rows,
    count: int,
    reason: str,
    random: np.random.Generator,
) -> None:
    rows = batch.shortlist(doubt * bonus, count, random)
    rows = rows[doubt[rows] > 0]
    if not len(rows):
        return
    picked = np.array([pick.row for pick in batch.picks], dtype=np.intp)
    novelty = Novelty(batch.corpus, rows, np.concatenate([marked, picked]))
    holds = batch.corpus.holds[rows].astype(np.float32)
    is_picked = np.zeros(holds.shape[1], dtype=np.float32)
    is_picked[batch.corpus.holds[picked].indices] = 1
    lengths = holds.sum(axis=1).clip(1)
    for _ in range(count):
        allowed = batch.at_neediest_sites(rows)
        if not allowed.any():
            return
        left = 1 - (1 - _LEFT_OF_SENTENCES) * (holds @ is_picked) / lengths
        best = int(np.where(allowed, doubt[rows] * left * novelty.bonus(), -1).argmax())
        batch.take(rows[best], reason)
        novelty.meet(best)
        is_picked[batch.corpus.sentences_of(rows[best])] = 1
