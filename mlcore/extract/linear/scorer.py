"""Scores each run of words in a sentence: whether it is an entity, and if so of which types."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from mlcore.annotation import Floats, Mask, Rows
from mlcore.extract.linear.words import Words
from mlcore.extract.logit import Arrays, Logit
from mlcore.extract.merging import FAINT
from mlcore.extract.passages import Mark, Passage
from mlcore.hashing import FEATURES
from mlcore.scheme import Scheme

# Longer entities are left to the gazetteer.
_WIDEST, _SHARE_THAT_FITS = 12, 0.995
# A word that gold holds this often, and never first in an entity, starts none. So too for last and inner.
_OFTEN = (12, 12, 25)
_NEVER = ("never_first", "never_last", "never_inside")
# The log odds of a run of words, before gold says more.
_AT_FIRST = -3.0
# In a large gold set, a sample stands for the runs that are no entity.
_MOST_PLAIN = 100_000
# From that many runs on, a feature that no entity has must be this common.
_FEW_RUNS, _RARE = 5000, 5


@dataclass(frozen=True, eq=False)
class Bounds:
    """Which runs of words are worth scoring."""

    width: int
    # Codes of lemmas.
    never_first: Rows
    never_last: Rows
    never_inside: Rows

    @classmethod
    def learn(cls, words: Words, entities: Rows) -> Self:
        widths = np.count_nonzero(entities, axis=1)
        lemmas, seen = np.unique(words.lemma, return_counts=True)
        roles = entities[:, 0], entities[np.arange(len(entities)), widths - 1], entities[entities > 0]
        never = (
            np.setdiff1d(lemmas[seen >= often], words.lemma[it])
            for often, it in zip(_OFTEN, roles, strict=True)
        )
        return cls(int(np.quantile(widths, _SHARE_THAT_FITS, method="higher")) + 1, *never)

    def roles(self, words: Words) -> tuple[Mask, Mask, Mask]:
        """Whether each word may be first, last, and anywhere in an entity."""
        first, last, inside = (
            words.is_word & ~np.isin(words.lemma, never)
            for never in (self.never_first, self.never_last, self.never_inside)
        )
        return first & inside, last & inside, inside

    def runs(self, words: Words) -> Rows:
        may_start, may_end, may_hold = self.roles(words)
        starts, found = np.flatnonzero(may_start), []
        for reach in range(self.width):
            starts = starts[may_hold[starts + reach]]
            steps = np.arange(self.width)
            found.append((starts[may_end[starts + reach], None] + steps) * (steps <= reach))
        return np.concatenate(found)


@dataclass(frozen=True, eq=False)
class Scorer:
    language: str
    labels: list[str]
    bounds: Bounds
    is_entity: Logit
    has_type: Logit

    @classmethod
    def train(cls, scheme: Scheme, sentences: Sequence[Passage]) -> Self | None:
        """None if they hold no entity that it could find."""
        words = Words(sentences, scheme.language)
        marked: dict[tuple[int, int], set[str]] = {}
        for sentence, origin in zip(sentences, words.starts.tolist(), strict=True):
            for mark in sentence.marks:
                if len(mark.ranges) == 1 and mark.width < _WIDEST:
                    marked.setdefault((origin + mark.extent[0], mark.width), set()).add(mark.label)
        if not marked:
            return None
        starts, widths = np.array(list(marked)).T
        entities = (starts[:, None] + np.arange(_WIDEST)) * (np.arange(_WIDEST) < widths[:, None])
        bounds = Bounds.learn(words, entities)
        runs = bounds.runs(words)
        is_marked = np.isin(runs[:, 0] * _WIDEST + np.count_nonzero(runs, axis=1), starts * _WIDEST + widths)
        share = min(1, _MOST_PLAIN / len(runs))
        is_kept = is_marked | (np.random.default_rng(0).random(len(runs)) < share)
        runs, is_marked = runs[is_kept], is_marked[is_kept]
        weights = np.array([sentence.weight for sentence in sentences])
        counts = weights[words.sentence_of(runs[:, 0])] * np.where(is_marked, 1, 1 / share)
        is_entity = Logit.fit(_telling(words.design(runs), is_marked), is_marked, _AT_FIRST, counts)
        labels = sorted(set().union(*marked.values()))
        types = [[label in own for label in labels] for own in marked.values()]
        has_type = Logit.fit(words.design(entities), types, 0, weights[words.sentence_of(starts)])
        return cls(scheme.language, labels, bounds, is_entity, has_type)

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str, labels: list[str]) -> Self:
        bounds = Bounds(int(arrays["width"][0]), *(arrays[name] for name in _NEVER))
        return cls(
            language, labels, bounds, *(Logit.from_arrays(arrays, it) for it in ("is_entity", "has_type"))
        )

    def as_arrays(self) -> Arrays:
        bounds = {"width": np.array([self.bounds.width])} | {
            name: getattr(self.bounds, name) for name in _NEVER
        }
        return bounds | self.is_entity.as_arrays("is_entity") | self.has_type.as_arrays("has_type")

    def guess(self, sentences: Sequence[Passage]) -> list[dict[Mark, float]]:
        words = Words(sentences, self.language)
        runs = self.bounds.runs(words)
        chances = self.chances(words, runs, FAINT)
        rows, columns = np.nonzero(chances >= FAINT)
        owners = words.sentence_of(runs[rows, 0])
        starts = runs[rows, 0] - words.starts[owners]
        cells = owners, starts, starts + np.count_nonzero(runs[rows], axis=1), columns, chances[rows, columns]
        guesses: list[dict[Mark, float]] = [{} for _ in sentences]
        for owner, start, end, column, chance in zip(*(it.tolist() for it in cells), strict=True):
            guesses[owner][Mark(((start, end),), self.labels[column])] = chance
        return guesses

    def chances(self, words: Words, phrases: Rows, least: float) -> Floats:
        """Of each phrase and type. A phrase that is less likely than `least` to be an entity gets zeros."""
        is_entity = expit(_AT_FIRST + _shifts(self.is_entity, words, phrases))
        rows = np.flatnonzero(is_entity >= least)
        types = expit(_shifts(self.has_type, words, phrases[rows]))
        chances = np.zeros((len(phrases), len(self.labels)))
        # An entity has at least one type.
        chances[rows] = is_entity[rows] * types / np.minimum(1, types.sum(axis=1, keepdims=True))
        return chances


def _telling(design: sparse.csr_array, is_marked: Mask) -> sparse.csr_array:
    """Without the rare features that no entity has. They are most of all, and would stay near zero."""
    if len(is_marked) < _FEW_RUNS:
        return design
    is_kept = np.bincount(design.indices, minlength=FEATURES) >= _RARE
    is_kept[design[is_marked].indices] = True
    design.data *= is_kept[design.indices]
    design.eliminate_zeros()
    return design


def _shifts(logit: Logit, words: Words, phrases: Rows) -> Floats:
    """`logit.shifts(words.design(phrases))`, with each spelling weighed once."""
    holds, traits = words.by_word(phrases)
    shifts: Floats = holds @ logit.shifts(traits) + logit.shifts(words.by_phrase(phrases))
    return shifts
