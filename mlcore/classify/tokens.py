"""The words of all distinct sentences, end to end in flat arrays."""

import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Self
from zlib import crc32

import numpy as np

from mlcore.classify.sentences import Sentence
from mlcore.rules.cues import ENDS, Cue, Cues
from mlcore.text import TOKEN, language
from mlcore.text.memory import LONGEST_REMEMBERED
from mlcore.text.patterns import END, START

PLAIN, HEDGED_WORD, DENIED_WORD = range(3)

_FORWARD = {
    "hedge before": HEDGED_WORD,
    "hedge either": HEDGED_WORD,
    "negation before": DENIED_WORD,
    "negation either": DENIED_WORD,
    "hypothetical before": DENIED_WORD,
    "relative before": DENIED_WORD,
}
_BACKWARD = {
    "hedge after": HEDGED_WORD,
    "hedge either": HEDGED_WORD,
    "negation after": DENIED_WORD,
    "negation either": DENIED_WORD,
    "relative after": DENIED_WORD,
}
_SENTENCES_REMEMBERED = 50_000


@dataclass(frozen=True)
class CorpusTokens:
    # The hash of each lemma.
    hashes: dict[str, int]
    # For each word: its lemma's hash, whether a cue denies or hedges it, where it starts, and its sentence.
    word: np.ndarray
    stance: np.ndarray
    start: np.ndarray
    sentence: np.ndarray
    # For each sentence, and one more: its first word, and where it starts. Positions run on across sentences.
    first: np.ndarray
    offset: np.ndarray

    @cached_property
    def lemma(self) -> np.ndarray:
        """For each word, its lemma's place in `hashes`."""
        hashes = np.array(list(self.hashes.values()), dtype=np.uint32)
        order = np.argsort(hashes)
        places: np.ndarray = order[np.searchsorted(hashes, self.word, sorter=order)].astype(np.int32)
        return places

    @classmethod
    def split(cls, sentences: Sequence[Sentence], code: str) -> Self:
        known = language(code)
        hashes: dict[str, int] = {}

        @cache
        def word_hash(token: str) -> int:
            lemma = known.lemma(token)
            return hashes.setdefault(lemma, crc32(lemma.encode(errors="replace")))

        word, stance, start, first = array("I"), bytearray(), array("i"), array("q", [0])
        for sentence in sentences:
            read = _read_short if len(sentence.text) <= LONGEST_REMEMBERED else _read
            tokens, starts, stances = read(sentence.text, code)
            word.extend(map(word_hash, tokens))
            start.extend(starts)
            stance += stances
            first.append(len(word))
        return cls.of(sentences, hashes, *map(np.array, (word, stance, start, first)))

    @classmethod
    def of(cls, sentences: Sequence[Sentence], hashes: dict[str, int], *arrays: np.ndarray) -> Self:
        """From `word`, `stance`, each word's start within its sentence, and `first`."""
        word, stance, start, first = arrays
        offset = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)])
        owner = np.repeat(np.arange(len(sentences), dtype=np.int32), np.diff(first))
        return cls(hashes, word, stance, offset[owner] + start, owner, first, offset)


def _read(sentence: str, code: str) -> tuple[list[str], Sequence[int], bytearray]:
    """Its words, where they start, and their stances."""
    matches = list(TOKEN.finditer(sentence))
    tokens = [sys.intern(match[0]) for match in matches]
    stances = _stances(Cues([START, *tokens, END], language(code)).all, len(tokens) + 2)[1:-1]
    return tokens, array("i", [match.start() for match in matches]), stances


# The shards of an archive repeat each other's sentences.
_read_short = lru_cache(_SENTENCES_REMEMBERED)(_read)


def _stances(cues: list[Cue], length: int) -> bytearray:
    """A rough scope for each cue: the rest of its clause. The rules are exact, but only at their terms."""
    stances = bytearray(length)
    for stance, start, end in sorted(_scopes(cues, length)):
        stances[start:end] = bytes([stance]) * (end - start)
    return stances


def _scopes(cues: list[Cue], length: int) -> Iterator[tuple[int, int, int]]:
    opened: dict[int, int] = {}
    phrase_start = 0
    for cue in cues:
        ends_clause = not ENDS.isdisjoint(cue.roles)
        if ends_clause:
            yield from ((stance, start, cue.start) for stance, start in opened.items())
            opened = {}
        for role in cue.roles:
            if role in _FORWARD:
                opened.setdefault(_FORWARD[role], cue.end)
            if role in _BACKWARD:
                yield _BACKWARD[role], phrase_start, cue.start
        if ends_clause or "," in cue.roles:
            phrase_start = cue.end
    yield from ((stance, start, length) for stance, start in opened.items())
