"""Fills a selection by one of the strategies."""

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows
from mlcore.classify.learner import Dataset
from mlcore.classify.rule_trust import filled_without_wording
from mlcore.findings.model import Described
from mlcore.sampling.agreement import disagreements
from mlcore.sampling.config import SamplingConfig
from mlcore.sampling.doubtful import take_doubtful, take_unexplored
from mlcore.sampling.entities import take_for_entities
from mlcore.sampling.rare import take_rare
from mlcore.sampling.selection import Pick, Selection
from mlcore.sampling.uncertainty import uncertainty
from mlcore.sampling.unfamiliar import take_unfamiliar
from mlcore.voters.panel import Poll

# Shares of a selection, rounded to the nearest report.
_RANDOM_SHARE, _AUDIT_SHARE, _RARE_SHARE = 0.06, 0.04, 0.1
# Gold that leaves a label out is likely to go on doing so, and then doubt about it is never settled.
_WEIGHT_OF_AN_UNREAD_LABEL = 0.05
_URGENCY = ("disagreement", "uncertain", "unfamiliar", "rare", "random", "audit")


def fill(
    selection: Selection, poll: Poll, gold: Dataset, marked: Rows, automatic: Mask, config: SamplingConfig
) -> list[Pick]:
    """Return `config.size` picks, or all that the pool has, most urgent first.

    `marked` are the training reports in which someone has looked for entities.
    """
    # The gold's size is part of the seed, so that rounds with one seed do not all draw the same numbers.
    size, random = config.size, np.random.default_rng([config.seed, len(gold) + len(marked)])
    if config.strategy == "random" or not selection.is_open.any():
        selection.take_random(selection.is_open, size, "random", random)
        return selection.picks
    # The blind shares are drawn first, while the pool is still a fair sample.
    selection.take_random(selection.is_open, round(_RANDOM_SHARE * size), "random", random)
    selection.take_random(automatic, round(_AUDIT_SHARE * size), "audit", random)
    return fill_with_doubtful(selection, poll, gold, marked, config, random)


def fill_with_doubtful(
    selection: Selection,
    poll: Poll,
    gold: Dataset,
    marked: Rows,
    config: SamplingConfig,
    random: np.random.Generator,
) -> list[Pick]:
    """Fill what the blind picks have left of the selection. The gold may be of another corpus."""
    size, belief, found = config.size, poll.model.belief, poll.model.found
    if config.strategy == "random" or not (selection.picks or selection.is_open.any()):
        return selection.picks
    take_rare(selection, gold, belief.probabilities, round(_RARE_SHARE * size), random)
    take_unfamiliar(selection, poll.model.is_unfamiliar, size, random)
    if selection.corpus.scheme.labels:
        room = size - len(selection.picks)
        _take_for_labels(selection, poll, gold, room - room // 2 if found else room, config.strategy, random)
    if found:
        by_disagreement = config.strategy == "mammobert"
        take_for_entities(
            selection, found, marked, size - len(selection.picks), random, by_disagreement=by_disagreement
        )
    return sorted(selection.picks, key=lambda pick: _URGENCY.index(pick.reason))


def _take_for_labels(
    selection: Selection, poll: Poll, gold: Dataset, count: int, strategy: str, random: np.random.Generator
) -> None:
    size, belief, disagrees = len(selection.picks) + count, poll.model.belief, disagreements(poll)
    doubt: Floats = uncertainty(belief.label_encoder, belief.probabilities, strategy) * _label_weights(gold)
    doubt *= np.where(selection.corpus.rules == NOT_ASSESSED, filled_without_wording(gold), np.float32(1))
    if poll.model.described:
        doubt, disagrees = _with_details(selection.keys, poll.model.described, doubt, disagrees)
    if strategy == "mammobert":
        doubt[disagrees] *= 2
    take_unexplored(selection, doubt, disagrees, selection.read, count, random)
    take_doubtful(selection, doubt, disagrees, selection.read, size - len(selection.picks), random)


def _with_details(
    keys: list[str], described: list[Described], doubt: Floats, disagrees: Mask
) -> tuple[Floats, Mask]:
    """Doubt about a detail is doubt about its label. Each number gets a column after the other labels."""
    places, wider = {key: at for at, key in enumerate(keys)}, ((0, 0), (0, len(keys) - doubt.shape[1]))
    doubt, disagrees = np.pad(doubt, wider), np.pad(disagrees, wider)
    for row, report in enumerate(described):
        for key, chance in report.doubt.items():
            doubt[row, places[key]] += chance
        for key in report.corrected:
            disagrees[row, places[key]] = True
    return doubt, disagrees


def _label_weights(gold: Dataset) -> Floats:
    counts_in_full = gold.read_labels | (len(gold) == 0) | ~gold.corpus.label_encoder.has_presence
    return np.where(counts_in_full, 1, _WEIGHT_OF_AN_UNREAD_LABEL).astype(np.float32)
