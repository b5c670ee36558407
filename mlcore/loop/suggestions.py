"""Suggested terms: phrases that mark a label in the gold where the rules found nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress

import numpy as np

from mlcore.annotation import PRESENT_INDEX, Mask
from mlcore.classify.learner import Dataset
from mlcore.classify.sentences import HEDGED
from mlcore.classify.tokens import DENIED_WORD
from mlcore.text import TOKEN, language

MOST_SUGGESTED = 5
_LONGEST = 4
_SHORTEST_OUTER_WORD = 4
_LEAST_REPORTS = 3
_LEAST_PRECISION = 0.75
# A common label needs a phrase that also closes this share of the gap between its rate and certainty.
_LEAST_LIFT = 0.6

Lemmas = tuple[str, ...]


def suggest_terms(gold: Dataset) -> dict[str, list[str]]:
    corpus = gold.corpus
    unexplained = gold.is_assessed & (corpus.strength[gold.rows] < HEDGED)
    missed = unexplained & (gold.targets == PRESENT_INDEX)
    wanting = np.flatnonzero(corpus.label_encoder.has_presence & (missed.sum(axis=0) >= _LEAST_REPORTS))
    if not len(wanting):
        return {}
    holders, spellings = _index(gold)
    suggested = {}
    for place in wanting.tolist():
        if phrases := list(_cover(holders, missed[:, place], gold, place)):
            suggested[corpus.label_encoder.labels[place].key] = [
                Counter(spellings[it]).most_common(1)[0][0] for it in phrases
            ]
    return suggested


def _index(gold: Dataset) -> tuple[dict[Lemmas, set[int]], dict[Lemmas, list[str]]]:
    """Which gold reports affirm each phrase, and how they spell it."""
    reports_of: dict[int, list[int]] = {}
    for at, row in enumerate(gold.rows):
        for sentence in gold.corpus.sentences_of(row):
            reports_of.setdefault(sentence, []).append(at)
    holders, spellings = defaultdict[Lemmas, list[int]](list), defaultdict[Lemmas, list[str]](list)
    for sentence, reports in reports_of.items():
        for phrase, typed in _affirmed_phrases(gold, sentence):
            holders[phrase] += reports
            spellings[phrase].append(typed)
    return {phrase: set(held) for phrase, held in holders.items() if len(held) >= _LEAST_REPORTS}, spellings


def _affirmed_phrases(gold: Dataset, sentence: int) -> Iterator[tuple[Lemmas, str]]:
    """Runs of plain words that neither start nor end with a small word, so that they read as terms."""
    corpus = gold.corpus
    known = language(corpus.scheme.language)
    words = [token.lower() for token in TOKEN.findall(corpus.sentences[sentence].text)]
    lemmas = [known.lemma(word) for word in words]
    stances = corpus.tokens.stance[slice(*corpus.tokens.first[sentence : sentence + 2])].tolist()
    is_outer = [len(word) >= _SHORTEST_OUTER_WORD and not known.is_connector(word) for word in words]
    for start in compress(range(len(words)), is_outer):
        for end in range(start, min(start + _LONGEST, len(words))):
            if not words[end].isalpha() or stances[end] == DENIED_WORD:
                break
            if is_outer[end]:
                yield tuple(lemmas[start : end + 1]), " ".join(words[start : end + 1])


def _cover(holders: dict[Lemmas, set[int]], missed: Mask, gold: Dataset, place: int) -> Iterator[Lemmas]:
    """The precise phrases that explain the most missed reports, each explaining others than the last."""
    left = set(np.flatnonzero(missed).tolist())
    negative = set(np.flatnonzero(gold.targets[:, place] > PRESENT_INDEX).tolist())
    rate = len(left) / (len(left) + len(negative))
    least = max(_LEAST_PRECISION, rate + _LEAST_LIFT * (1 - rate))
    wrong = {
        phrase: len(held & negative)
        for phrase, held in holders.items()
        if (right := len(held & left)) >= _LEAST_REPORTS
        and right / (right + len(held & negative) + 0.5) >= least
    }
    for _ in range(MOST_SUGGESTED):
        best = max(
            wrong, key=lambda one: (len(holders[one] & left) - wrong[one], -len(one), one), default=None
        )
        if best is None or len(holders[best] & left) - wrong[best] < _LEAST_REPORTS:
            return
        left -= holders[best]
        yield best
