"""Fills a batch by one of the strategies."""

import numpy as np

from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Floats, Mask, Predictions
from mlcore.learners.recipes import in_readers_states
from mlcore.loop.settings import RoundSettings
from mlcore.sampling.batch import Batch, Pick
from mlcore.sampling.doubtful import take_doubtful, take_unexplored
from mlcore.sampling.entities import EntityDoubts, take_for_entities
from mlcore.sampling.rare import take_rare
from mlcore.sampling.uncertainty import uncertainty

# Shares of a batch, rounded to the nearest report.
_RANDOM_SHARE, _AUDIT_SHARE, _RARE_SHARE = 0.06, 0.04, 0.1
# Gold that leaves a label out is likely to go on doing so, and then doubt about it is never settled.
_WEIGHT_OF_AN_UNREAD_LABEL = 0.05
_URGENCY = ("disagreement", "uncertain", "rare", "random", "audit")


def fill(
    batch: Batch,
    belief: Predictions,
    gold: Lesson,
    automatic: Mask,
    settings: RoundSettings,
    entities: EntityDoubts | None,
) -> list[Pick]:
    """Return `settings.size` picks, or all that the pool has, most urgent first."""
    # The gold's size is part of the seed, so that rounds with one seed do not all draw the same numbers.
    readings = len(gold) + (len(entities.marked) if entities else 0)
    size, random = settings.size, np.random.default_rng([settings.seed, readings])
    if settings.strategy == "random" or not batch.is_open.any():
        batch.take_random(batch.is_open, size, "random", random)
        return batch.picks
    # The blind shares are drawn first, while the pool is still a fair sample.
    batch.take_random(batch.is_open, round(_RANDOM_SHARE * size), "random", random)
    batch.take_random(automatic, round(_AUDIT_SHARE * size), "audit", random)
    return fill_with_doubtful(batch, belief, gold, settings, entities, random)


def fill_with_doubtful(
    batch: Batch,
    belief: Predictions,
    gold: Lesson,
    settings: RoundSettings,
    entities: EntityDoubts | None,
    random: np.random.Generator,
) -> list[Pick]:
    """Fill what the blind picks have left of the batch. The gold may be of another corpus."""
    size = settings.size
    if settings.strategy == "random" or not (batch.picks or batch.is_open.any()):
        return batch.picks
    take_rare(batch, gold, belief.probabilities, round(_RARE_SHARE * size), random)
    if belief.layout.labels:
        room = size - len(batch.picks)
        _take_for_labels(
            batch, belief, gold, room - room // 2 if entities else room, settings.strategy, random
        )
    if entities:
        by_disagreement = settings.strategy == "mammobert"
        take_for_entities(batch, entities, size - len(batch.picks), random, by_disagreement=by_disagreement)
    return sorted(batch.picks, key=lambda pick: _URGENCY.index(pick.reason))


def _take_for_labels(
    batch: Batch, belief: Predictions, gold: Lesson, count: int, strategy: str, random: np.random.Generator
) -> None:
    size, disagrees = len(batch.picks) + count, _disagreements(belief, gold)
    doubt = uncertainty(belief.layout, belief.probabilities, strategy) * _label_weights(gold)
    if strategy == "mammobert":
        doubt[disagrees] *= 2
    take_unexplored(batch, doubt, disagrees, batch.read, count, random)
    take_doubtful(batch, doubt, disagrees, batch.read, size - len(batch.picks), random)


def _disagreements(belief: Predictions, gold: Lesson) -> Mask:
    layout, rules = belief.layout, in_readers_states(belief.rule_states, gold)
    both_answer: Mask = (belief.states != NOT_ASSESSED) & (rules != NOT_ASSESSED)
    return layout.differ(belief.states, rules) & both_answer


def _label_weights(gold: Lesson) -> Floats:
    is_read = (gold.targets != NOT_ASSESSED).any(axis=0) | (len(gold) == 0)
    return np.where(is_read | ~gold.corpus.layout.has_presence, 1, _WEIGHT_OF_AN_UNREAD_LABEL).astype(
        np.float32
    )
