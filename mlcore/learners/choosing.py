"""Chooses, for each label, among the rules, the last model and the new one."""

import numpy as np

from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Mask, States
from mlcore.learners.rule_trust import has_terms

RULES, LAST, NEW = "rules", "last", "new"

# Labels share what they learn, so the record over all labels counts as this many reports for each.
_SHARED_EVIDENCE = 3


def beats_rules(gold: Lesson, checked: Lesson, new: States) -> Mask:
    """The labels that the new model should answer, judged by its answers `new` on `checked`."""
    layout = gold.corpus.layout
    wins, losses = _duels(checked.targets, new, gold.corpus.rules[checked.rows])
    overall = (wins.sum() - losses.sum()) / (wins.sum() + losses.sum() + 1)
    is_better = wins - losses + _SHARED_EVIDENCE * overall > 0
    is_read = gold.targets != NOT_ASSESSED
    # Rules without terms find nothing, so there is nothing to lose once a reader has found something.
    only_learned = ~has_terms(layout) & (is_read & (gold.targets != layout.defaults)).any(axis=0)
    chosen: Mask = (is_better & is_read.any(axis=0)) | only_learned
    return chosen


def clearly_better(targets: States, last: States, chosen: States) -> Mask:
    """The labels where `last` leads by more than chance. The new model wins a close call."""
    wins, losses = _duels(targets, last, chosen)
    is_better: Mask = wins - losses > 1.5 * np.sqrt(wins + losses)
    return is_better


def _duels(targets: States, first: States, second: States) -> tuple[np.ndarray, np.ndarray]:
    """For each label, how often only `first` is right, and how often only `second`."""
    counts = (targets != NOT_ASSESSED) & (first != second)
    return (counts & (first == targets)).sum(axis=0), (counts & (second == targets)).sum(axis=0)
