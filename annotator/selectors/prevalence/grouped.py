"""A question's share in each group of reports, or of patients."""

from dataclasses import replace

import numpy as np

from annotator.selectors.prevalence.archive import Archive
from annotator.storage.coded import Coded
from mlcore.annotation import Mask, Rows
from mlcore.evaluation import NO, UNKNOWN, YES, Share, estimate_share
from mlcore.scheme import Label


class Reports:
    """Those of one kind and group that get the same answer from the model are counted, and go as one."""

    def __init__(self, archive: Archive, groups: Coded) -> None:
        self._archive, sample, count = archive, archive.sample, len(groups.values)
        width = max(len(sample.counts), 1)
        cells = Coded.of_numbers(groups.codes * width + sample.kinds)
        self._group, self._kind = np.divmod(np.array(cells.values, np.intp), width)
        self._count, self._cells = count, cells.codes
        self._cell_sizes = sizes = np.bincount(cells.codes)

        def by_group(is_in: Mask) -> list[int]:
            return list(map(int, np.bincount(self._group, sizes * is_in[self._kind], count)))

        # Reports, by group: all, those in the evaluation set, and those of them that are unread.
        self.sizes, self.held_out = by_group(sample.counts > 0), by_group(sample.is_held_out)
        self.waiting = by_group(sample.is_held_out & ~sample.has_gold)

    def shares(self, label: Label, state: str) -> list[Share]:
        archive = self._archive
        said, sizes = archive.predicted(label, state), self._cell_sizes
        # Most answers are no, so those are not gone through.
        yes, unknown = (
            np.bincount(self._cells[np.flatnonzero(said == it)], minlength=len(sizes))
            for it in (YES, UNKNOWN)
        )
        counts = np.column_stack([yes, unknown, sizes - yes - unknown])
        cells, answers = np.nonzero(counts)
        kinds = self._kind[cells]
        patients = archive.patients[archive.sample.examples[kinds]]
        predicted = np.array([YES, UNKNOWN, NO], np.int8)[answers]
        evidence = replace(
            archive.evidence(label, state, kinds, predicted, patients), counts=counts[cells, answers]
        )
        return [estimate_share(evidence.only(rows)) for rows in _parted(self._group[cells], self._count)]


class Patients(Reports):
    def __init__(self, archive: Archive, groups: Coded) -> None:
        super().__init__(archive, groups)
        self._rows = _parted(groups.codes, len(groups.values))
        self.waiting = [it and self._waiting(rows) for it, rows in zip(self.waiting, self._rows, strict=True)]
        self._patients = Coded.of_numbers(archive.patients).codes

    def _waiting(self, rows: Rows) -> int:
        archive = self._archive
        unread = rows[~archive.has_gold[rows]]
        patients, is_held_out = archive.patients[unread], archive.is_held_out[unread]
        drawn = np.unique(patients[is_held_out])
        # The patients who will be read whole.
        return len(drawn) - len(np.unique(patients[~is_held_out & np.isin(patients, drawn)]))

    def shares(self, label: Label, state: str) -> list[Share]:
        archive = self._archive
        evidence = archive.evidence(
            label, state, archive.sample.kinds, archive.predicted(label, state), self._patients
        )
        return [estimate_share(evidence.only(rows), per_patient=True) for rows in self._rows]


def _parted(groups: Rows, count: int) -> list[Rows]:
    """The places of each group."""
    in_order = np.argsort(groups.astype(np.int16), kind="stable")
    return np.split(in_order, np.cumsum(np.bincount(groups, minlength=count)))[:count]
