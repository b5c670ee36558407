"""Finds, for each state of each label, the few phrases that explain what the rules miss.

A report has the state if any such phrase in it fires: a noisy OR. Which phrases those are is inferred by
belief propagation, so that one example counts for all the phrases that could explain it, until others decide.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlcore.annotation import NOT_ASSESSED, Floats, LabelEncoder, Rows
from mlcore.classify.learner import Dataset
from mlcore.classify.linear.priors import Priors
from mlcore.hashing import FEATURES, compacted

# How often a telling phrase fires, and the share of such phrases that fire so often.
_STRENGTHS, _SHARES = np.array([0.6, 0.97]), np.array([0.4, 0.6])
# The chance of the state in a report without any telling phrase.
_LEAK, _MOST_EXPLAINED = 0.003, 0.9
_PASSES, _DAMPING = 12, 0.5
# A phrase is weighed if it takes the state this much nearer to certain, and kept from this chance on.
_LEAST_LIFT, _LEAST_CHANCE = 0.25, 0.02
_VALUE_OF_A_SURE_PHRASE = 2.0

# Datasets, each with the weight of its answers to each label.
Weighted = Sequence[tuple[Dataset, Floats]]


class Wording(NamedTuple):
    """One label's telling phrases."""

    phrases: Rows
    # The surer a phrase is of its label, the larger its value, and the more freely its weight moves.
    values: Floats
    # Phrases by the label's states: the chance that it fires. None in a model of version 1.
    chances: Floats | None = None


def choose_wording(
    encoder: LabelEncoder, weighted: Weighted, priors: Priors, advice: Sequence[Floats]
) -> list[Wording]:
    columns, phrases, chances = _telling(encoder, weighted, priors, advice)
    wording = []
    for own in encoder.columns:
        kept = np.flatnonzero((own.start <= columns) & (columns < own.stop) & (chances >= _LEAST_CHANCE))
        distinct, which = np.unique(phrases[kept], return_inverse=True)
        table = np.zeros((len(distinct), own.stop - own.start), dtype=np.float32)
        table[which, columns[kept] - own.start] = chances[kept]
        wording.append(Wording(distinct, _VALUE_OF_A_SURE_PHRASE * np.sqrt(table.max(axis=1)), table))
    return wording


def _telling(
    encoder: LabelEncoder, weighted: Weighted, priors: Priors, advice: Sequence[Floats]
) -> tuple[Rows, Rows, Floats]:
    """Pairs of a state's column and a phrase, with the chance that the phrase fires for the state."""
    if not weighted:
        return np.empty(0, dtype=np.intp), np.empty(0, dtype=np.intp), np.empty(0)
    parts = [dataset.corpus.phrases.of_reports[dataset.rows] for dataset, _ in weighted]
    held, phrases = compacted(sparse.vstack(parts, format="csr"))
    rules = np.vstack([dataset.corpus.rules[dataset.rows] for dataset, _ in weighted])
    targets = np.vstack([dataset.targets for dataset, _ in weighted])
    weights = np.vstack([np.tile(weight, (len(dataset), 1)) for dataset, weight in weighted])
    places = np.repeat(np.arange(len(encoder.labels)), [len(label.states) for label in encoder.labels])
    states = np.arange(encoder.width) - encoder.starts[places]
    # Reports by columns, weighted: where the rules do not give the state, and where it is true even so.
    open_to = ((targets != NOT_ASSESSED) * weights).astype(np.float32)[:, places] * (
        rules[:, places] != states
    )
    missed = open_to * (targets[:, places] == states)
    rate = missed.sum(axis=0) / open_to.sum(axis=0).clip(1e-9)
    # Silence needs no phrase, and some gold calls it `absent`.
    is_negative = np.array([it not in label.assertions for label in encoder.labels for it in label.states])
    missed[:, (states == encoder.defaults[places]) | (is_negative & (rate > 0.5))] = 0
    report, column = np.nonzero(missed)
    example, phrase = held[report].tocoo().coords
    pairs, pair = np.unique(column[example] * len(phrases) + phrase, return_inverse=True)
    columns, found = np.divmod(pairs, max(len(phrases), 1))
    weight = missed[report, column][example]
    hits, seen, holders = np.bincount(pair, weight, len(pairs)), np.zeros(len(pairs)), held.T.tocsr()
    for at in np.unique(columns).tolist():
        own = slice(*np.searchsorted(columns, [at, at + 1]))
        seen[own] = holders[found[own]] @ open_to[:, at]
    kept = np.flatnonzero(hits >= (_LEAST_LIFT + (1 - _LEAST_LIFT) * rate[columns]) * seen - 1e-4)
    prior = priors.log_odds(columns[kept], phrases[found[kept]])
    marked = priors.marked([dataset for dataset, _ in weighted])
    prior[np.isin(columns[kept] * FEATURES + phrases[found[kept]], marked)] += priors.OF_MARKED_WORDS
    evidence = prior[:, None] + np.log(_SHARES) + (seen - hits)[kept, None] * np.log(1 - _STRENGTHS)
    # Most pairs could not reach a chance worth keeping even if they alone explained their examples.
    is_hopeful = evidence.max(axis=1) - hits[kept] * np.log(_LEAK) > np.log(_LEAST_CHANCE)
    kept, evidence = kept[is_hopeful], evidence[is_hopeful]
    links = np.flatnonzero(np.isin(pair, kept))
    pair, example = np.searchsorted(kept, pair[links]), example[links]
    leak = _leaks(advice, open_to, missed)[report, column]
    return (
        columns[kept],
        phrases[found[kept]],
        _propagate(evidence, pair, example, weight[links], leak[example]),
    )


def _leaks(advice: Sequence[Floats], open_to: Floats, missed: Floats) -> Floats:
    """The chance that an example needs no phrase: students explain it as far as they are right."""
    if not advice:
        return np.broadcast_to(_LEAK, missed.shape)
    chances = np.vstack(advice)
    precision = ((chances * missed).sum(axis=0) + 1) / ((chances * open_to).sum(axis=0) + 2)
    leaks: Floats = (chances * precision).clip(_LEAK, _MOST_EXPLAINED)
    return leaks


def _propagate(evidence: Floats, pair: Rows, example: Rows, weights: Floats, leak: Floats) -> Floats:
    """Each link joins a pair to an example that holds its phrase. `evidence` is log odds, by strength."""
    summing = sparse.csr_array((np.ones(len(pair)), (pair, np.arange(len(pair)))), (len(evidence), len(pair)))
    messages = np.zeros((len(pair), len(_STRENGTHS)))
    for _ in range(_PASSES):
        silent = np.log1p(-_chance((evidence + summing @ messages)[pair] - messages))
        # The chance that nothing else in the report explains the example.
        unexplained = ((1 - leak) * np.exp(np.bincount(example, silent)[example] - silent))[:, None]
        support = np.log1p(-unexplained * (1 - _STRENGTHS)) - np.log1p(-unexplained)
        messages += (1 - _DAMPING) * (support * weights[:, None] - messages)
    return _chance(evidence + summing @ messages)


def _chance(log_odds: Floats) -> Floats:
    most = np.maximum(np.maximum(*log_odds.T), 0)
    odds = np.exp(log_odds - most[:, None])
    chance: Floats = odds @ _STRENGTHS / (np.add(*odds.T) + np.exp(-most))
    return chance
