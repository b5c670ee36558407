"""What further voters' answers are worth, label by label, going by the gold."""

from itertools import compress

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows, States
from mlcore.classify.learner import Dataset
from mlcore.classify.rule_trust import has_terms

# More of a voter's reports than this add time, and little else.
MOST_VOTED = 20_000
# A voter is heeded on a label while its F1 is this high. It starts with the other, worth so many answers.
_LEAST_F1, _FIRST_F1, _BORROWED = 0.5, 0.8, 8


def as_datasets(gold: Dataset, pool: Rows) -> dict[str, Dataset]:
    """Each voter's answers to the reports that may be learned from, if it gave any."""
    datasets = {}
    for name, states in gold.corpus.votes.items():
        if len(rows := pool[(states[pool] >= 0).any(axis=1)]):
            first = np.argsort(~np.isin(rows, gold.rows), kind="stable")[:MOST_VOTED]
            rows = np.sort(rows[first])
            datasets[name] = Dataset(gold.corpus, rows, states[rows].clip(NOT_ASSESSED), rows, is_gold=False)
    return datasets


def states_in(vote: Dataset, rows: Rows) -> States:
    """The voter's answers to these rows, not assessed where it gave none."""
    at = np.searchsorted(vote.rows, rows).clip(max=len(vote) - 1)
    return np.where((vote.rows[at] == rows)[:, None], vote.targets[at], NOT_ASSESSED).astype(np.int16)


def leading(gold: Dataset) -> Mask:
    """Voters by labels: which one, if any, does each label best. Rules with terms win a tie."""
    encoder, rules = gold.corpus.label_encoder, gold.corpus.rules[gold.rows]
    leads = [np.where(has_terms(encoder), 0, -0.5)]
    for vote in gold.votes.values():
        said = states_in(vote, gold.rows)
        gain = encoder.differ(rules, gold.targets).astype(int) - encoder.differ(said, gold.targets)
        lead = (gain * (gold.is_assessed & (said != NOT_ASSESSED))).sum(axis=0)
        leads.append(np.where(_sees(vote), lead, -np.inf))
    return np.asarray(np.argmax(leads, axis=0) == np.arange(1, len(leads))[:, None])


def muted_labels(gold: Dataset) -> dict[str, list[str]]:
    """By voter, if it has any: the keys of the labels that it never gives, or on which it is poor."""
    keys, votes = gold.corpus.label_encoder.place, gold.votes
    poor = {name: list(compress(keys, f1_on_gold(gold, vote) < _LEAST_F1)) for name, vote in votes.items()}
    return {name: own for name, own in poor.items() if own}


def f1_on_gold(gold: Dataset, vote: Dataset) -> Floats:
    """For each label. One with few examples borrows from the voter's record over all labels."""
    encoder, said = gold.corpus.label_encoder, states_in(vote, gold.rows)
    counts = gold.is_assessed & (said != NOT_ASSESSED)
    true, given = encoder.is_positive(gold.targets) & counts, encoder.is_positive(said) & counts
    right, chances = 2 * (true & (said == gold.targets)).sum(axis=0), true.sum(axis=0) + given.sum(axis=0)
    overall = (right.sum() + _BORROWED * _FIRST_F1) / (chances.sum() + _BORROWED)
    f1: Floats = (right + _BORROWED * overall * _sees(vote)) / (chances + _BORROWED)
    return f1


def _sees(vote: Dataset) -> Mask:
    """A voter that never gives a label is blind to it."""
    return np.asarray(vote.corpus.label_encoder.is_positive(vote.targets).any(axis=0))
