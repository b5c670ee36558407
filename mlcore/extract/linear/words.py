"""The words of many sentences as arrays, and the features of any phrase in them."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlcore.annotation import Rows
from mlcore.extract.passages import Passage
from mlcore.hashing import FEATURES, code, compacted, hashed
from mlcore.text import WORDS_REMEMBERED, language
from mlcore.text.tokens import fold

# Blanks part the sentences, as many as a feature looks past a phrase's ends.
_BLANKS = 3
_REPEATS = re.compile(r"(.)\1+")
_LONGEST_WORD = 30
# A feature's value sets how freely its weight moves.
_TRAIT_VALUE, _LETTERS_VALUE, _INNER_VALUE = 0.6, 0.3, 0.6
_WIDTH_VALUE, _PHRASE_VALUE, _CONTEXT_VALUE = 2.0, 1.2, 0.85


class Spelling(NamedTuple):
    """What is known of a word as it was typed, all of it as codes."""

    lemma: int
    shape: int
    ending: int
    traits: tuple[int, ...]
    values: tuple[float, ...]


def shape_of(word: str) -> str:
    """The shape of "Liver" is "Xx", that of "12" is "0", and a mark is its own."""
    kinds = ("X" if it.isupper() else "x" if it.isalpha() else "0" if it.isdigit() else it for it in word)
    return _REPEATS.sub(r"\1", "".join(kinds))


@lru_cache(WORDS_REMEMBERED)
def lemma_of(word: str, language_code: str) -> str:
    """All numbers are one word."""
    return "0" if word.isdigit() else language(language_code).lemma(word[:_LONGEST_WORD]) or word


@lru_cache(WORDS_REMEMBERED)
def _spelling(word: str, language_code: str) -> Spelling:
    folded, shape, lemma = fold(word), shape_of(word), lemma_of(word, language_code)
    traits = [f"word {folded}", f"lemma {lemma}", f"shape {shape}", f"length {min(len(word), 12) // 2}"]
    traits += [f"start {folded[:size]}" for size in (3, 4, 5, 6) if size < len(folded)]
    traits += [f"end {folded[-size:]}" for size in (1, 2, 3, 4, 5) if size < len(folded)]
    letters = [folded[at : at + 4] for at in range(len(folded) - 3)]
    ending = folded[-2:] if len(word) > 3 and word.isalpha() else lemma
    values = (_TRAIT_VALUE,) * len(traits) + (_LETTERS_VALUE,) * len(letters)
    return Spelling(code(lemma), code(shape), code(ending), tuple(map(code, traits + letters)), values)


class Words:
    """A phrase is a row of its words' places, filled up with zeros. It may skip words."""

    def __init__(self, sentences: Sequence[Passage], language_code: str) -> None:
        known, numbers, starts = {"": 0}, [0] * _BLANKS, []
        for sentence in sentences:
            starts.append(len(numbers))
            numbers += [known.setdefault(word, len(known)) for word in sentence.spellings]
            numbers += [0] * _BLANKS
        # The place of each sentence's first word.
        self.starts = np.array(starts, np.intp)
        self._number = np.array(numbers)
        self._spellings = [_spelling(word[:_LONGEST_WORD], language_code) for word in known]
        self.lemma, self.shape, self.ending = np.array([it[:3] for it in self._spellings])[self._number].T
        self.is_word = self._number > 0

    def sentence_of(self, places: Rows) -> Rows:
        return np.searchsorted(self.starts, places, side="right") - 1

    def design(self, phrases: Rows) -> sparse.csr_array:
        """A row of features for each phrase: those of `by_word`, and those of `by_phrase`."""
        holds, traits = self.by_word(phrases)
        # scipy multiplies and adds slowly at the full width.
        narrow, features = compacted(traits)
        both = sparse.hstack([holds @ narrow, self.by_phrase(phrases)], format="csr")
        is_trait = both.indices < len(features)
        columns = np.where(is_trait, features[both.indices * is_trait], both.indices - len(features))
        return sparse.csr_array((both.data, columns, both.indptr), (len(phrases), FEATURES))

    def by_word(self, phrases: Rows) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Which spellings each phrase holds in which roles, and the features of a spelling in a role."""
        width, at = np.count_nonzero(phrases, axis=1)[:, None], np.arange(phrases.shape[1])
        is_first, is_last = at == 0, at == width - 1
        inner = (at < width) * _INNER_VALUE / np.sqrt(width)
        shares = np.stack(
            np.broadcast_arrays(is_first, is_first & is_last, is_first & ~is_last, is_last & ~is_first, inner)
        )
        role, row, column = np.nonzero(shares)
        uses, use = np.unique(self._number[phrases[row, column]] * len(shares) + role, return_inverse=True)
        spelling, role_of_use = np.divmod(uses, len(shares))
        traits = self._traits[spelling]
        features = hashed(np.repeat(role_of_use, np.diff(traits.indptr)), traits.indices)
        return (
            sparse.csr_array((shares[role, row, column], (row, use)), (len(phrases), len(uses))),
            sparse.csr_array((traits.data, features, traits.indptr), traits.shape),
        )

    def by_phrase(self, phrases: Rows) -> sparse.csr_array:
        """The features of each phrase as a whole, and of the words around it."""
        lemma, shape, ending = self.lemma, self.shape, self.ending
        rows, width = np.arange(len(phrases)), np.count_nonzero(phrases, axis=1)
        first, last, is_long = phrases[:, 0], phrases[rows, width - 1], width > 1
        second, last_but_one = phrases[rows, is_long * 1] * is_long, phrases[rows, width - 2] * is_long
        before, after = first - 1, last + 1
        contexts = [
            (_in_order(shape, phrases),),
            (_in_order(ending, phrases),),
            (lemma[before],),
            (lemma[after],),
            (lemma[before - 1],),
            (lemma[after + 1],),
            *((codes[beside], is_long) for codes in (lemma, ending) for beside in (before, after)),
            *((codes[before], codes[first]) for codes in (lemma, ending, shape)),
            *((codes[last], codes[after]) for codes in (lemma, ending, shape)),
            *((codes[before - 1], codes[before]) for codes in (lemma, shape)),
            *((codes[after], codes[after + 1]) for codes in (lemma, shape)),
            (lemma[before], lemma[after]),
            (shape[after], shape[after + 1], shape[after + 2]),
            *((lemma[inner], width) for inner in (first, second, last_but_one)),
            (lemma[first], lemma[second]),
            (lemma[last_but_one], lemma[last]),
            (lemma[first], ending[last], is_long),
            (ending[first], lemma[last], is_long),
            (shape[first], shape[last], is_long),
        ]
        columns = [(width > 0,), (width,), (_in_order(lemma, phrases),), *contexts]
        values = [_WIDTH_VALUE, _WIDTH_VALUE, _PHRASE_VALUE, *[_CONTEXT_VALUE] * len(contexts)]
        features = np.column_stack([hashed(-1 - number, *parts) for number, parts in enumerate(columns)])
        ends = np.arange(len(phrases) + 1) * len(columns)
        return sparse.csr_array(
            (np.tile(values, len(phrases)), features.ravel(), ends), (len(rows), FEATURES)
        )

    @cached_property
    def _traits(self) -> sparse.csr_array:
        ends = np.cumsum([0, *(len(it.traits) for it in self._spellings)])
        codes = np.fromiter(chain.from_iterable(it.traits for it in self._spellings), np.int64)
        values = np.fromiter(chain.from_iterable(it.values for it in self._spellings), float)
        return sparse.csr_array((values, codes % FEATURES, ends), (len(self._spellings), FEATURES))


def _in_order(codes: np.ndarray, phrases: Rows) -> np.ndarray:
    """One code for each phrase's sequence of them. A blank's code is 0, so the filling adds nothing."""
    joined: np.ndarray = codes[phrases] @ hashed(np.arange(phrases.shape[1])).astype(np.int64)
    return joined
