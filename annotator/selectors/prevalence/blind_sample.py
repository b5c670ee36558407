"""Whom the evaluation set's readings speak for: their weights, and the imports that they do not reach."""

from functools import cached_property

import numpy as np

from annotator.selectors.columns.reports import Columns
from annotator.storage.coded import Coded
from mlcore.annotation import Floats, Mask
from mlcore.evaluation import FEWEST_BLIND, archive_weights


class BlindSample:
    """The evaluation set within the archive. Each array has an item for each kind of report.

    A report in the set or with gold is a kind by itself. The others differ only by import and chance, so a
    million reports are few kinds.
    """

    def __init__(self, reports: Columns, has_gold: Mask) -> None:
        self.project, batches, chances = reports.project, reports.batches, reports.chances
        single = np.flatnonzero(has_gold | reports.is_held_out)
        # Blocks repeat each other's values.
        batch, chance = Coded.of(batches.values), Coded.of(chances.values)
        numbers = (batch.codes * len(chance.values) + len(single))[batches.codes] + chance.codes[
            chances.codes
        ]
        numbers[single] = np.arange(len(single))
        # Each report's kind; and of each kind, the number of reports and the place of one.
        self.kinds = Coded.of_numbers(numbers).codes
        self.counts = np.bincount(self.kinds)
        self.examples = rows = np.empty(len(self.counts), np.intp)
        rows[self.kinds] = np.arange(len(reports))
        self.batches = np.array(batches.values, np.intp)[batches.codes[rows]]
        self.chances = np.array(chances.values, float)[chances.codes[rows]]
        self.is_held_out, self.has_gold = reports.is_held_out[rows], has_gold[rows]

    def count(self, is_in: Mask) -> int:
        """The reports of these kinds."""
        return int(self.counts[is_in].sum())

    @cached_property
    def is_marked(self) -> Mask:
        """Put in the evaluation set by a file's `split` column, so by an unknown chance."""
        return self.is_held_out & np.isin(self.chances, (0, 1))

    def weighted(self, is_answered: Mask) -> tuple[Floats, Floats]:
        """The `weights` and `chances` of an `Evidence` whose gold answers these kinds."""
        weights, is_reached = self._drawn(is_answered)
        chances = np.where(is_reached & ~self.is_marked, self._chances, 0)
        chances *= np.where(self.has_gold, 1, self._part_read(weights > 0))
        marked = self.is_marked & is_answered
        if (count := marked.sum()) < FEWEST_BLIND:
            return weights, chances
        # Two samples of one import share it by their sizes.
        source = self._source_of_marked
        rate = count / self.count(source)
        own = np.bincount(self.batches, source * self.counts) * rate
        part = (own / np.maximum(own + np.bincount(self.batches, weights > 0), 1e-9))[self.batches]
        weights = np.where(weights > 0, np.maximum(weights * (1 - part), 1), 0)
        weights[marked] = max(part @ self.counts / count, 1)
        return weights, chances + rate * source

    def _drawn(self, is_answered: Mask) -> tuple[Floats, Mask]:
        """A reading stands in for the unread of its own import alone, since a later one may differ."""
        drawn = np.flatnonzero(self.is_held_out & ~self.is_marked)
        weights = np.zeros(len(self.batches))
        for batch in np.unique(self.batches[drawn]):
            rows = drawn[self.batches[drawn] == batch]
            weights[rows[is_answered[rows]]] = archive_weights(self.chances[rows], is_answered[rows])
        is_read = weights > 0
        # A small import may have been in a wider draw that happened to take none of it.
        was_passed_over = np.isin(self.chances, self.chances[is_read])
        was_passed_over &= ~np.isin(self.batches, self.batches[drawn])
        return weights, np.isin(self.batches, self.batches[is_read | was_passed_over])

    def _part_read(self, is_read: Mask) -> Floats:
        """Of the draws from each report's import. An enlargement raises no real chance until it is read."""
        read, drawn = (np.bincount(self.batches, it) for it in (is_read, self.is_held_out & ~self.is_marked))
        return np.asarray((np.maximum(read, 1) / np.maximum(drawn, 1))[self.batches])

    @cached_property
    def _chances(self) -> Floats:
        """The other reports of a patient with training gold cannot be drawn. They count as their import's."""
        drawable = np.where(self.is_marked, 0, self.chances)
        total, count = (np.bincount(self.batches, it * self.counts) for it in (drawable, drawable > 0))
        usual = total / np.maximum(count, 1)
        return np.where((drawable > 0) | self.has_gold, drawable, usual[self.batches])

    @cached_property
    def _source_of_marked(self) -> Mask:
        """The reports of which the marked ones are taken to be a random sample."""
        last = self.batches[self.is_marked].max()
        if not (~self.has_gold & ~self.is_held_out)[self.batches == last].any():
            # A file of gold alone belongs with the archive that the next round found.
            batches = self.project.batches.filter(pk__gte=last).order_by("pk")
            later = self.project.rounds.published().filter(published_at__gt=batches[0].created_at).first()
            known = batches.filter(created_at__lt=later.published_at) if later else batches
            last = max(known.values_list("pk", flat=True))
        return np.asarray(self.batches <= last)
