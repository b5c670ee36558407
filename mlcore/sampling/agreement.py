"""Where the model is sure: automatic labels when the rules agree, label review when a reader does not."""

import numpy as np

from mlcore.learners.committee import CONFIDENT
from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Mask, Predictions
from mlcore.learners.recipes import in_readers_states
from mlcore.sampling.batch import Pick

# Gold is read again when the out-of-fold model gives another answer at least this probability.
_CONTRADICTING = 0.95


def agreed(predictions: Predictions, belief: Predictions, gold: Lesson) -> Mask:
    """The reports where the model confidently gives the rules' answer for every label, if there is any."""
    layout, states = predictions.layout, predictions.states
    sure = (
        np.minimum(*(layout.of_states(one.probabilities, states) for one in (predictions, belief)))
        >= CONFIDENT
    )
    rules = predictions.rule_states
    # Readers who never say `unmentioned` mean the same by `absent`.
    is_unused = in_readers_states(rules, gold) != rules
    same = (states == rules) | (is_unused & ~layout.differ(states, rules))
    is_agreed: Mask = (sure & same).all(axis=1) & bool(layout.labels)
    return is_agreed


def contradicted(gold: Lesson, out_of_fold: Predictions) -> list[Pick]:
    """The gold reports that cross-validation confidently contradicts, the surest first."""
    layout, states = out_of_fold.layout, out_of_fold.states
    differs = layout.differ(states, gold.targets) & (gold.targets != NOT_ASSESSED) & (states != NOT_ASSESSED)
    against = np.where(differs, layout.of_states(out_of_fold.probabilities, states), 0)
    surest = against.max(axis=1, initial=0)
    return [
        Pick(
            int(gold.rows[at]),
            "review",
            tuple(layout.labels[place].key for place in np.flatnonzero(against[at] >= _CONTRADICTING)),
        )
        for at in np.argsort(-surest, kind="stable")
        if surest[at] >= _CONTRADICTING
    ]
