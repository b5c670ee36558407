"""How much wording a report holds that no reader has met."""

import numpy as np

from mlcore.learners.corpus import Corpus
from mlcore.learners.features import compacted
from mlcore.learners.layout import Floats, Rows

# Unread wording of the usual amount raises a report's gain by this share.
_BONUS = 0.5


class Novelty:
    def __init__(self, corpus: Corpus, rows: Rows, read: Rows) -> None:
        self._holds, known = compacted(corpus.phrases[rows].astype(np.float32))
        # A phrase is worth meeting if many reports hold it, and no reader has met it yet.
        self._worth = np.log(self._holds.sum(axis=0)) * ~np.isin(known, corpus.phrases[read].indices)
        self._length = np.sqrt(self._holds.sum(axis=1) + 1)

    def bonus(self) -> Floats:
        """For each of the rows, a factor of 1 or more."""
        novelty = self._holds @ self._worth / self._length
        bonus: Floats = 1 + _BONUS * novelty / (novelty.mean() + 1e-9)
        return bonus

    def meet(self, at: int) -> None:
        """Count the wording of `rows[at]` as read."""
        self._worth[self._holds.indices[self._holds.indptr[at] : self._holds.indptr[at + 1]]] = 0
