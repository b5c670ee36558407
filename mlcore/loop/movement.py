"""Measures how far a round moved the model, for the verdict in `stopping`."""

import numpy as np

from mlcore.annotation.encoding import NOT_ASSESSED, Mask, Predictions
from mlcore.classify.learner import Dataset
from mlcore.loop.stopping import Movement
from mlcore.voters.model import Model
from mlcore.voters.training import Trained

# The last model scores only a sample of a large archive again.
_MOST_COMPARED = 3000


def measure_movement(
    previous: Model,
    trained: Trained,
    gold: Dataset,
    predictions: Predictions,
    is_unread: Mask,
    is_random: Mask,
) -> Movement:
    """`is_unread` and `is_random` are by record."""
    corpus, label_encoder, checked = gold.corpus, gold.corpus.label_encoder, trained.checked
    unread = np.random.default_rng(0).permutation(np.flatnonzero(is_unread))[:_MOST_COMPARED]
    before, after = previous.score(corpus, unread).states, predictions.states[unread]
    positive = label_encoder.is_positive(before) | label_encoder.is_positive(after)
    is_new = ~previous.has_seen(checked)
    is_assessed = checked.targets != NOT_ASSESSED
    is_wrong = label_encoder.differ(trained.out_of_fold.states, checked.targets) & is_assessed
    was_wrong = label_encoder.differ(
        previous.score(corpus, checked.rows[is_new]).states, checked.targets[is_new]
    )
    was_wrong &= is_assessed[is_new]
    return Movement(
        readings=int((~previous.has_seen(gold)).sum()),
        # With nothing found by either model, nothing has settled.
        changed=float((before != after)[positive].mean()) if positive.any() else 1.0,
        fixed=int((was_wrong & ~is_wrong[is_new]).sum()),
        broken=int((~was_wrong & is_wrong[is_new]).sum()),
        random_errors=int(is_wrong[is_random[checked.rows]].sum()),
        random_answers=int(is_assessed[is_random[checked.rows]].sum()),
    )
