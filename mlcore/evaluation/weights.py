"""Weights that take scores on the evaluation set back to the archive."""

import numpy as np

from mlcore.evaluation.sample import Floats, Mask


def archive_weights(chances: Floats, is_read: Mask) -> Floats:
    """How many of the archive's reports each read one stands for, from all the evaluation set's chances.

    Reports of one chance were drawn alike and are read in random order, so the read ones also stand in
    for those that wait. A report that came with no chance stands for itself.
    """
    values, kinds = np.unique(np.where(chances > 0, chances, 1), return_inverse=True)
    drawn, read = np.bincount(kinds), np.bincount(kinds, is_read)
    return np.asarray((drawn / values / np.maximum(read, 1))[kinds[is_read]])
