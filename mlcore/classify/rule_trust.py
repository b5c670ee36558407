"""Probabilities for the rules' answers: a prior by kind of mention, moved by the gold."""

import numpy as np

from mlcore.annotation import NOT_ASSESSED, PRESENT_INDEX, Floats, LabelEncoder, Mask, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.sentences import (
    AFFIRMED,
    DENIED,
    HEDGED,
    NEARLY_AFFIRMED,
    NEARLY_HEDGED,
    SILENT,
    STRENGTHS,
)

# How often rules are right before any reading, by their strongest mention.
_PRIOR_TRUST = {
    SILENT: 0.997,
    DENIED: 0.99,
    NEARLY_HEDGED: 0.8,
    NEARLY_AFFIRMED: 0.65,
    HEDGED: 0.7,
    AFFIRMED: 0.92,
}
_TRUST_WITHOUT_TERMS = 0.8
# The prior counts as this many readings.
_PRIOR_READINGS = 10
_PRIOR_FILLED = 0.1


def has_terms(encoder: LabelEncoder) -> Mask:
    """Which labels the rules can see, through their own terms or those of a label under them."""
    seen = np.zeros(len(encoder.labels), dtype=bool)
    for label in reversed(encoder.scheme.tree):
        place = encoder.place[label.key]
        seen[place] |= bool(label.wordings)
        if seen[place] and label.parent and label.HAS_PRESENCE and "up" in label.propagate:
            seen[encoder.place[label.parent]] = True
    return seen


def filled_without_wording(gold: Dataset) -> Floats:
    """For each choice with terms: how often readers answer it where the rules leave it empty. Else 1."""
    encoder = gold.corpus.label_encoder
    is_empty = gold.corpus.rules[gold.rows] == NOT_ASSESSED
    for place, label in enumerate(encoder.labels):
        if label.parent and label.describes_parent:
            is_empty[:, place] &= gold.targets[:, encoder.place[label.parent]] == PRESENT_INDEX
    filled = ((is_empty & gold.is_assessed).sum(axis=0) + _PRIOR_FILLED) / (is_empty.sum(axis=0) + 1)
    return np.where(has_terms(encoder) & ~encoder.has_presence, filled, 1).astype(np.float32)


def standing_answers(gold: Dataset) -> Mask:
    """Labels by the rules' answers, with the empty one last: those of a choice that no model may overrule.

    A learner has a best option for every report, though most have no Lung-RADS category, and it cannot
    know an option that no reading has shown it. So an option stands until a reader has overruled it.
    """
    encoder, rules = gold.corpus.label_encoder, gold.corpus.rules[gold.rows]
    most = max((len(label.states) for label in encoder.labels), default=0)
    stands = np.repeat(~encoder.has_presence[:, None], most + 1, axis=1)
    rows, places = np.nonzero(gold.is_assessed & (gold.targets != rules))
    stands[places, rules[rows, places]] = False
    stands[:, NOT_ASSESSED] = filled_without_wording(gold) < 0.5
    return stands


def measure_trust(gold: Dataset) -> list[Floats]:
    """For each label, the probability of each state, by the rules' answer and their strongest mention.

    The rules' answer is on the first axis, where "not assessed" is the last entry.
    """
    corpus, encoder, tables = gold.corpus, gold.corpus.label_encoder, []
    for place, (label, seen) in enumerate(zip(encoder.labels, has_terms(encoder), strict=True)):
        counts = _PRIOR_READINGS * _prior(len(label.states), seen)
        read = gold.targets[:, place] != NOT_ASSESSED
        rows = gold.rows[read]
        np.add.at(
            counts, (corpus.rules[rows, place], corpus.strength[rows, place], gold.targets[read, place]), 1
        )
        tables.append((counts / counts.sum(axis=-1, keepdims=True)).astype(np.float32))
    return tables


def _prior(states: int, seen: bool) -> np.ndarray:
    prior = np.full((states + 1, len(STRENGTHS), states), 1 / states)
    for strength in STRENGTHS:
        trust = min(_PRIOR_TRUST[strength], 1 if seen else _TRUST_WITHOUT_TERMS)
        prior[:states, strength] = np.where(np.eye(states), trust, (1 - trust) / (states - 1))
    return prior


def rule_probabilities(trust: list[Floats], corpus: Corpus, rows: Rows) -> Floats:
    rules, strength = corpus.rules[rows], corpus.strength[rows]
    probabilities = np.empty((len(rows), corpus.label_encoder.width), dtype=np.float32)
    for place, (table, columns) in enumerate(zip(trust, corpus.label_encoder.columns, strict=True)):
        probabilities[:, columns] = table[rules[:, place], strength[:, place]]
    return probabilities
