"""Which reports may be learned from, and folds of them that never part a patient or a repeated text."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mlcore.annotation import NOT_ASSESSED, Mask, Rows
from mlcore.classify.learner import Dataset
from mlcore.records import TEST, Record

FOLDS = 5


def groups_of(records: Sequence[Record]) -> Rows:
    """Number the records so that those linked by a patient or a text share a number."""
    by_text = numbered([record.text for record in records])
    by_patient = numbered([record.patient or row for row, record in enumerate(records)])
    size = 2 * len(records)
    links = sparse.coo_array(
        (np.ones(len(records)), (by_text, by_patient + len(records))), shape=(size, size)
    )
    groups: Rows = connected_components(links, directed=False)[1][by_text].astype(np.intp)
    # Templated normal reports can chain most patients into one group, which no fold could hold.
    too_large = np.bincount(groups, minlength=1)[groups] > max(len(records) // FOLDS, FOLDS)
    return np.where(too_large, by_patient + size, groups)


def numbered(values: Sequence[object]) -> Rows:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.intp)


def stratified_folds(dataset: Dataset, count: int, seed: int) -> Rows:
    """The fold of each report, by iterative stratification on the states other than the default."""
    encoder = dataset.corpus.label_encoder
    names, groups = np.unique(dataset.groups, return_inverse=True)
    rows, places = np.nonzero((dataset.targets != NOT_ASSESSED) & (dataset.targets != encoder.defaults))
    has_state = np.zeros((len(names), max(encoder.width, 1)), dtype=bool)
    has_state[groups[rows], encoder.starts[places] + dataset.targets[rows, places]] = True
    return _stratify(has_state, count, np.random.default_rng(seed))[groups]


def _stratify(has_state: Mask, count: int, random: np.random.Generator) -> Rows:
    """Deal out the rarest state first, each group to the fold that has least of it.

    The iterative-stratification package would do, but it installs a top-level `tests` that shadows any other.
    """
    folds = np.full(len(has_state), -1, dtype=np.intp)
    held, sizes = np.zeros((count, has_state.shape[1])), np.zeros(count)
    while (waiting := folds < 0).any():
        left = has_state[waiting].sum(axis=0)
        rarest = np.where(left > 0, left, np.inf).argmin()
        for group in random.permutation(np.flatnonzero(waiting & (has_state[:, rarest] | ~left.any()))):
            folds[group] = fold = np.lexsort((sizes, held[:, rarest] * left.any()))[0]
            held[fold] += has_state[group]
            sizes[fold] += 1
    return folds


def usable(records: Sequence[Record]) -> Mask:
    """Which records are neither evaluation reports, nor of their patients, nor of the same text."""
    evaluation = [record for record in records if record.split == TEST]
    texts = {record.text for record in evaluation}
    patients = {record.patient for record in evaluation} - {""}
    return np.array(
        [record.text not in texts and record.patient not in patients for record in records], dtype=bool
    )
