"""Measures, for each label, what `settling` judges."""

import numpy as np

from mlcore.annotation import Mask, Predictions, States
from mlcore.classify.ensemble import CONFIDENT
from mlcore.classify.learner import Dataset
from mlcore.classify.rule_trust import has_terms
from mlcore.loop.settling import LabelFigures
from mlcore.voters.training import Trained


def measure_labels(
    gold: Dataset, trained: Trained, unread: Predictions, compared: tuple[States, States] | None
) -> dict[str, LabelFigures]:
    """`compared` are the last model's states and the new one's, for some unread reports."""
    encoder, checked, said = gold.corpus.label_encoder, trained.checked, trained.out_of_fold.states
    is_positive = encoder.is_positive
    is_hit = is_positive(said) & (said == checked.targets)
    named = _count(is_positive(said) & checked.is_assessed) + _count(is_positive(checked.targets))
    f1 = 2 * _count(is_hit) / np.maximum(named, 1)
    # To waver between absent and unmentioned is no doubt about the finding.
    starts, states = encoder.starts, unread.states
    chance = np.where(
        encoder.has_presence,
        np.abs(~is_positive(states) - unread.probabilities[:, starts]),
        encoder.of_states(unread.probabilities, states),
    )
    read, examples = _count(gold.is_assessed), _count(is_positive(gold.targets))
    found, doubted = _count(is_positive(states)), _count(chance < CONFIDENT)
    changed = None
    if compared is not None:
        before, after = compared
        either = is_positive(before) | is_positive(after)
        changed = _count(either & (before != after)) / np.maximum(_count(either), 1)
    return {
        label.key: LabelFigures(
            read=int(read[at]),
            examples=int(examples[at]),
            f1=round(float(f1[at]), 4) if named[at] else None,
            unread=len(unread),
            found=int(found[at]),
            doubted=int(doubted[at]),
            changed=None if changed is None else round(float(changed[at]), 4),
            has_terms=bool(seen),
        )
        for at, (label, seen) in enumerate(zip(encoder.labels, has_terms(encoder), strict=True))
    }


def _count(mask: Mask) -> np.ndarray:
    return np.asarray(mask.sum(axis=0))
