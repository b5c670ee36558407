"""Folds that keep rare labels in proportion, and never part a patient or a repeated text."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Mask, Rows
from mlcore.records import Record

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


def stratified_folds(lesson: Lesson, count: int, seed: int) -> Rows:
    """The fold of each report, by iterative stratification on the states other than the default."""
    layout = lesson.corpus.layout
    names, groups = np.unique(lesson.groups, return_inverse=True)
    rows, places = np.nonzero((lesson.targets != NOT_ASSESSED) & (lesson.targets != layout.defaults))
    has_state = np.zeros((len(names), max(layout.width, 1)), dtype=bool)
    has_state[groups[rows], layout.starts[places] + lesson.targets[rows, places]] = True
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
