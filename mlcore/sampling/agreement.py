"""Where the model stands against the others: automatic labels, disagreements, and gold to read again."""

from itertools import compress

import numpy as np

from mlcore.annotation import ABSTAINS, NOT_ASSESSED, Mask, Predictions
from mlcore.classify.ensemble import CONFIDENT
from mlcore.classify.learner import Dataset
from mlcore.sampling.selection import Pick
from mlcore.voters.panel import Poll

# Gold is read again when the out-of-fold model gives another answer at least this probability.
_CONTRADICTING = 0.95


def agreed(poll: Poll) -> Mask:
    """The familiar reports where the model is sure of every label and detail, and no voter says otherwise.

    In a scheme without labels, those where it is sure of the entities.
    """
    model = poll.model
    if model.found and not (model.predictions.label_encoder.labels or model.described):
        is_sure: Mask = np.array([it.is_sure for it in model.found], dtype=bool)
        return is_sure & ~model.is_unfamiliar
    encoder, states = model.predictions.label_encoder, model.states
    chances = (encoder.of_states(one.probabilities, states) for one in (model.predictions, model.belief))
    same = np.minimum(*chances) >= CONFIDENT
    for vote in poll.others.values():
        # Readers who never say `unmentioned` mean the same by `absent`.
        is_synonym = (vote.in_readers_states != vote.states) & ~encoder.differ(states, vote.states)
        same &= (states == vote.states) | is_synonym | (vote.in_readers_states == ABSTAINS)
    is_agreed: Mask = np.asarray(same.all(axis=1)) & bool(encoder.labels or model.described)
    if model.described:
        is_agreed &= [it.confidence >= CONFIDENT and not it.corrected for it in model.described]
    return is_agreed & ~model.is_unfamiliar


def disagreements(poll: Poll) -> Mask:
    """Reports by labels: where another voter answers against the model's belief."""
    belief = poll.model.belief
    against = [
        belief.label_encoder.differ(belief.states, vote.in_readers_states) & (vote.in_readers_states >= 0)
        for vote in poll.others.values()
    ]
    differs: Mask = np.any(against, axis=0) & (belief.states != NOT_ASSESSED)
    return differs


def contradicted(gold: Dataset, out_of_fold: Predictions) -> list[Pick]:
    """The gold reports that cross-validation confidently contradicts, the surest first."""
    encoder, states = out_of_fold.label_encoder, out_of_fold.states
    differs = encoder.differ(states, gold.targets) & gold.is_assessed & (states != NOT_ASSESSED)
    against = np.where(differs, encoder.of_states(out_of_fold.probabilities, states), 0)
    surest = against.max(axis=1, initial=0)
    return [
        Pick(int(gold.rows[at]), "review", tuple(compress(encoder.place, against[at] >= _CONTRADICTING)))
        for at in np.argsort(-surest, kind="stable")
        if surest[at] >= _CONTRADICTING
    ]
