"""A parent that the rules found only through a child goes when the model overrules that child.

A learner takes the child's words for the parent's own, so it may still answer `present`.
"""

import numpy as np

from mlcore.annotation import Mask, Rows, States
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Dataset


def standing_alone(gold: Dataset) -> Mask:
    """For each label: whether readers mostly keep it all the same, where they overrule its children."""
    everywhere = np.ones(gold.targets.shape[1], dtype=bool)
    cases = _overruled(gold.corpus, gold.rows, gold.targets, everywhere) & gold.is_assessed
    kept = cases & gold.corpus.label_encoder.is_asserted(gold.targets)
    alone: Mask = 2 * kept.sum(axis=0) > cases.sum(axis=0)
    return alone


def without_orphans(corpus: Corpus, rows: Rows, states: States, stands_alone: Mask) -> States:
    """`states` are the model's, before propagation."""
    unsupported = _overruled(corpus, rows, states, stands_alone) & ~stands_alone
    orphans = unsupported & corpus.label_encoder.is_asserted(states)
    return np.where(orphans, corpus.stated[rows], states)


def _overruled(corpus: Corpus, rows: Rows, states: States, stands_alone: Mask) -> Mask:
    """Where the rules imply a label, and in `states` nothing under it does."""
    encoder = corpus.label_encoder
    overruled = encoder.is_asserted(corpus.rules[rows]) & ~encoder.is_asserted(corpus.stated[rows])
    asserted, raised = encoder.is_asserted(states), np.zeros_like(overruled)
    for label in reversed(encoder.scheme.tree):
        place = encoder.place[label.key]
        overruled[:, place] &= ~raised[:, place]
        if label.parent and "up" in label.propagate:
            stays = asserted[:, place] & (stands_alone[place] | ~overruled[:, place])
            raised[:, encoder.place[label.parent]] |= stays | raised[:, place]
    return overruled
