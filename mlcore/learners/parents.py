"""A parent that the rules found only through a child goes when the model overrules that child.

A learner takes the child's words for the parent's own, so it may still answer `present`.
"""

import numpy as np

from mlcore.learners.corpus import Corpus
from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Layout, Mask, Rows, States
from mlcore.scheme import PRESENT, UNCERTAIN


def standing_alone(gold: Lesson) -> Mask:
    """For each label: whether readers mostly keep it all the same, where they overrule its children."""
    everywhere = np.ones(gold.targets.shape[1], dtype=bool)
    cases = _overruled(gold.corpus, gold.rows, gold.targets, everywhere) & (gold.targets != NOT_ASSESSED)
    kept = cases & _asserted(gold.corpus.layout, gold.targets)
    alone: Mask = 2 * kept.sum(axis=0) > cases.sum(axis=0)
    return alone


def without_orphans(corpus: Corpus, rows: Rows, states: States, stands_alone: Mask) -> States:
    """`states` are the model's, before propagation."""
    orphans = (
        _overruled(corpus, rows, states, stands_alone) & ~stands_alone & _asserted(corpus.layout, states)
    )
    return np.where(orphans, corpus.stated[rows], states)


def _overruled(corpus: Corpus, rows: Rows, states: States, stands_alone: Mask) -> Mask:
    """Where the rules imply a label, and in `states` nothing under it does."""
    layout = corpus.layout
    overruled = _asserted(layout, corpus.rules[rows]) & ~_asserted(layout, corpus.stated[rows])
    asserted, raised = _asserted(layout, states), np.zeros_like(overruled)
    for label in reversed(layout.scheme.tree):
        place = layout.place[label.key]
        overruled[:, place] &= ~raised[:, place]
        if label.parent and "up" in label.propagate:
            stays = asserted[:, place] & (stands_alone[place] | ~overruled[:, place])
            raised[:, layout.place[label.parent]] |= stays | raised[:, place]
    return overruled


def _asserted(layout: Layout, states: States) -> Mask:
    """Where a finding or a flag is present or uncertain."""
    asserted = np.zeros(states.shape, dtype=bool)
    for state in (PRESENT, UNCERTAIN):
        having = {label.key: state for label in layout.labels if state in label.states and not label.options}
        index = np.array(layout.encode(having))
        asserted |= (states == index) & (index != NOT_ASSESSED)
    return asserted
