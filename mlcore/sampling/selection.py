"""The next reports to read, as they are picked, and how much unread wording a report would add."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mlcore.annotation import Floats, Mask, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.splits import numbered
from mlcore.records import Record

# Picks for these reasons stand for the archive, so their readers see no suggestions.
BLIND_REASONS = ("random", "audit")
_SHORTLISTED_PER_PICK = 20
_USUAL_PHRASES = 10


@dataclass(frozen=True)
class Pick:
    """A report to read, by its row in the records, and why."""

    row: int
    # disagreement, uncertain, unfamiliar, rare, random, audit or review
    reason: str
    # The keys of the labels in doubt.
    labels: tuple[str, ...] = ()


@dataclass
class Selection:
    corpus: Corpus
    # For each report: a number for its site, and whether it may still be picked.
    sites: Rows
    is_open: Mask
    # For each report, a number that it shares with the reports of equal text.
    texts: Rows
    # The reports whose labels are read already.
    read: Rows = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    picks: list[Pick] = field(default_factory=list)

    @classmethod
    def empty(cls, corpus: Corpus, records: Sequence[Record], is_open: Mask, read: Rows) -> Self:
        sites = numbered([record.site for record in records])
        return cls(corpus, sites, is_open, numbered(corpus.texts), read)

    @property
    def keys(self) -> list[str]:
        """The label of each column of doubt. Numbers come last."""
        return [*self.corpus.label_encoder.place, *self.corpus.scheme.numbers]

    @property
    def picked(self) -> Rows:
        return np.array([pick.row for pick in self.picks], dtype=np.intp)

    def take(self, row: int, reason: str, places: Sequence[int] = ()) -> None:
        self.is_open &= self.texts != self.texts[row]
        keys = tuple(self.keys[place] for place in places)
        self.picks.append(Pick(int(row), reason, keys))

    def take_random(self, among: Mask, count: int, reason: str, random: np.random.Generator) -> None:
        """Each report is as likely as any other, so these picks stand for the archive."""
        size = len(self.picks) + count
        for row in random.permutation(np.flatnonzero(among & self.is_open)).tolist():
            if len(self.picks) >= size:
                break
            if self.is_open[row]:
                self.take(row, reason)

    def shortlist(self, doubt: Floats, count: int, random: np.random.Generator) -> Rows:
        """Candidates for `count` picks: each site's most doubtful distinct texts, most doubtful first."""
        # Templated reports often tie, and import order would favour the oldest.
        rows = random.permutation(np.flatnonzero(self.is_open))
        rows = rows[np.argsort(-doubt[rows], kind="stable")]
        rows = rows[np.sort(np.unique(self.texts[rows], return_index=True)[1])]
        by_site = np.argsort(self.sites[rows], kind="stable")
        sites = self.sites[rows[by_site]]
        rank = np.empty(len(rows), dtype=np.intp)
        rank[by_site] = np.arange(len(rows)) - np.searchsorted(sites, sites)
        return rows[np.sort(np.argsort(rank, kind="stable")[: _SHORTLISTED_PER_PICK * count])]

    def at_neediest_sites(self, rows: Rows) -> Mask:
        """Which of `rows` are open, and of a site with the fewest picks among the sites that they offer."""
        picked = np.bincount(self.sites[self.picked], minlength=self.sites.max() + 1)
        counts = np.where(self.is_open[rows], picked[self.sites[rows]], len(self.picks) + 1)
        neediest: Mask = self.is_open[rows] & (counts == counts.min(initial=len(self.picks)))
        return neediest


class Novelty:
    """How much of the archive's wording each of some reports would show to readers, for its length."""

    def __init__(self, selection: Selection, rows: Rows, read: Rows, left: float = 0.6) -> None:
        """`left` is the share of its worth that a phrase keeps each time a reader meets it."""
        self._left = left
        held, self._is_open = selection.corpus.phrases.compact, selection.is_open[rows]
        holders, met = (
            np.bincount(held[it].indices, minlength=held.shape[1]) for it in (selection.is_open, read)
        )
        # A phrase is worth meeting if many reports hold it, and few readers have met it.
        self._worth = np.sqrt(holders) * (holders > 1) * left**met
        self._holds = held[rows]
        self._length = np.sqrt(np.diff(self._holds.indptr) + _USUAL_PHRASES)

    def bonus(self, weight: float = 0.5) -> Floats:
        """For each of the rows, a factor of 1 or more. The usual amount of unread wording adds `weight`."""
        novelty = self._holds @ self._worth / self._length
        usual = novelty[self._is_open].sum() / max(self._is_open.sum(), 1)
        bonus: Floats = 1 + weight * novelty / (usual + 1e-9)
        return bonus

    def meet(self, at: int) -> None:
        """Count the wording of `rows[at]` as read."""
        self._worth[self._holds.indices[slice(*self._holds.indptr[at : at + 2])]] *= self._left
