"""The phrases of each sentence, hashed: its words, their roots, and pairs of nearby roots."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from mlcore.classify.tokens import DENIED_WORD, HEDGED_WORD, CorpusTokens
from mlcore.hashing import FEATURES, compacted, hashed

# A word's root is this many of its first letters, which joins forms and spellings that lemmas keep apart.
ROOT_LENGTH = 5
# How far apart, in words, the two of a pair may be.
_PAIR_REACH, _PAIR_REACH_OF_VERSION_1 = 3, 2
_WORD, _HEDGED, _PAIR, _ROOT = 1, 2, 3, 8


@dataclass(frozen=True, eq=False)
class Phrases:
    """A denied phrase is one of its own. Pairs are unordered: "enlarged heart" is "heart is enlarged"."""

    # Sentences by phrases, and reports by sentences.
    of_sentences: sparse.csr_array
    holds: sparse.csr_array
    # For each time that a phrase occurs: the phrase, and its first and last token.
    occurrences: tuple[np.ndarray, np.ndarray, np.ndarray]

    @classmethod
    def of(cls, tokens: CorpusTokens, holds: sparse.csr_array, version: int = 2) -> Self:
        """Models of version 1 know words and their pairs, and no roots."""
        word, sentence, denied = tokens.word, tokens.sentence, tokens.stance == DENIED_WORD
        every, hedged = np.arange(len(word)), np.flatnonzero(tokens.stance == HEDGED_WORD)
        parts = [(hashed(_WORD, word, denied), every, every), (hashed(_HEDGED, word[hedged]), hedged, hedged)]
        root, reach = (word, _PAIR_REACH_OF_VERSION_1) if version == 1 else (_roots(tokens), _PAIR_REACH)
        if version > 1:
            long = np.flatnonzero(
                np.isin(word, [it for w, it in tokens.hashes.items() if w[ROOT_LENGTH - 1 :]])
            )
            parts.append((hashed(_ROOT, root[long], denied[long]), long, long))
        for gap in range(1, reach + 1):
            left = np.flatnonzero(sentence[:-gap] == sentence[gap:])
            low, high = np.sort([root[left], root[left + gap]], axis=0)
            parts.append((hashed(_PAIR, low, high, denied[left] | denied[left + gap]), left, left + gap))
        phrase, first, last = (np.concatenate(column).astype(np.int32) for column in zip(*parts, strict=True))
        shape = (len(tokens.first) - 1, FEATURES)
        held = sparse.csr_array((np.ones(len(phrase), dtype=bool), (sentence[first], phrase)), shape)
        return cls(held, holds, (phrase, first, last))

    @cached_property
    def of_reports(self) -> sparse.csr_array:
        return self.holds @ self.of_sentences

    @cached_property
    def compact(self) -> sparse.csr_array:
        """The same without the empty columns."""
        return compacted(self.of_reports)[0]


def _roots(tokens: CorpusTokens) -> np.ndarray:
    roots = np.array([crc32(it[:ROOT_LENGTH].encode(errors="replace")) for it in tokens.hashes], np.uint32)
    found: np.ndarray = roots[tokens.lemma]
    return found
