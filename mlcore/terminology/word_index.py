"""Ranked search in titles and synonyms, by the starts of words in any order."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from mlcore.terminology.concepts import Concept
from mlcore.terminology.phrasing import WORDS, folded_word, phrasing

_MOST_WORDS = 12
_SHORTEST_MISTYPED = 5
# How well a query's word fits a word that it only starts, or that it misspells.
_STARTED, _MISTYPED = 0.8, 0.6
# What ranks a name, besides how well the query's words fit: how much of it they cover, and its first word.
_COVERED, _OPENING = 1.0, 0.25
# Among like names, a title goes before a synonym, and a general code before a long one.
_TITLE, _CODE_LENGTH = 0.1, 0.04


class WordIndex:
    def __init__(self, concepts: Sequence[Concept], language: str) -> None:
        self._phrasing = phrasing(language)
        named = [(concept, name) for concept in concepts for name in concept.names]
        self._concepts = [concept for concept, _ in named]
        is_title = np.array([name not in concept.synonyms for concept, name in named])
        self._standing = _TITLE * is_title - _CODE_LENGTH * np.array(
            [len(each.code) for each in self._concepts]
        )
        names = [name.split() for _, name in named]
        # Titles repeat few words many times, so each is taken apart only once.
        chunks = {chunk: [*map(folded_word, WORDS.findall(chunk))] for chunk in {*chain.from_iterable(names)}}
        self._vocabulary = sorted({*chain.from_iterable(chunks.values())})
        number = {word: place for place, word in enumerate(self._vocabulary)}
        numbered = [[number[word] for chunk in name for word in chunks[chunk]] for name in names]
        words = np.fromiter(chain.from_iterable(numbered), np.intp)
        owners = np.repeat(np.arange(len(names)), [len(name) for name in numbered])
        # Sorted by word, the uses of all the words with one start lie side by side.
        order = np.argsort(words, kind="stable")
        uses = np.bincount(words, minlength=len(number))
        self._bounds = np.concatenate([[0], uses.cumsum()])
        self._owners = owners[order]
        self._opens = (np.diff(owners, prepend=-1) > 0)[order]
        self._rarity = np.log1p(len(names) / uses)[words[order]]
        self._weight = np.bincount(self._owners, self._rarity, len(names))

    def search(self, query: str, limit: int) -> list[Concept]:
        # People type an abbreviation in small letters too, and a title may hold it as it is.
        wordings = dict.fromkeys(
            tuple(map(folded_word, WORDS.findall(wording)[:_MOST_WORDS]))
            for wording in (self._phrasing.written_out(query.upper()), query)
        )
        found = [concept for words in wordings for concept in self._ranked(words, limit)]
        return list(dict.fromkeys(found))[:limit]

    def _ranked(self, words: Sequence[str], limit: int) -> list[Concept]:
        if not words:
            return []
        fit, covered = np.zeros((2, len(words), len(self._concepts)))
        opens = np.zeros(len(self._concepts))
        for place, word in enumerate(words):
            for first, last, closeness in self._stretches(word):
                uses = slice(self._bounds[first], self._bounds[last])
                owners = self._owners[uses]
                fit[place, owners], covered[place, owners] = closeness, closeness * self._rarity[uses]
                opens[owners[self._opens[uses]]] = 1
        matched = np.count_nonzero(fit, axis=0)
        # Where no name has all the words, those that lack one are the next best.
        names = np.flatnonzero(matched >= max(matched.max(), len(words) - 1, 1))
        score = (
            fit[:, names].mean(axis=0)
            + _COVERED * np.minimum(covered[:, names].sum(axis=0) / self._weight[names], 1)
            + _OPENING * opens[names]
            + self._standing[names]
        )
        best: dict[Concept, None] = {}
        for name in names[np.argsort(-score, kind="stable")]:
            if len(best) >= limit:
                break
            best[self._concepts[name]] = None
        return list(best)

    def _stretches(self, word: str) -> list[tuple[int, int, float]]:
        """The stretches of the vocabulary that fit a word, each with its closeness, the closest last."""
        first, last = self._starting_with(word)
        stems = [self._starting_with(stem) for stem in sorted(self._phrasing.language.lemmas(word) - {word})]
        stretches = [(*stem, _MISTYPED) for stem in stems if stem[0] < stem[1]]
        if first < last:
            return [
                *stretches,
                (first, last, _STARTED),
                (first, first + (self._vocabulary[first] == word), 1),
            ]
        if stretches or len(word) < _SHORTEST_MISTYPED or not word.isalpha():
            return stretches
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 + len(word) // 9)
        return [(place, place + 1, _MISTYPED) for _, _, place in near]

    def _starting_with(self, start: str) -> tuple[int, int]:
        return bisect_left(self._vocabulary, start), bisect_left(self._vocabulary, start + "\U0010ffff")
