"""The words by which a report is judged: what it says about the examination, without names and numbers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mlcore.text import WORDS_REMEMBERED, language
from mlcore.text.outlines import Outlines
from mlcore.text.sections import Outliner, Sentence

_WORD = re.compile(r"[^\W\d_]{2,40}")
_LIST_ITEM = re.compile(r"\s*(?:[-–*•]|\d{1,2}[.)])")
_MEASURE = re.compile(r"\d ?[cm]m\b")
_BODY = ("findings", "impression")
_ABOUT_THE_REQUEST = frozenset(["indication", "history", "family", "comparison", "technique"])
_SENTENCES_REMEMBERED = 50_000

# Each word as typed, by the hash of its lemma.
Words = dict[int, str]


class Wording(NamedTuple):
    whole: Words
    # Without the lines at either end that may be a header or a signature.
    body: Words


@dataclass(frozen=True)
class Wordings:
    """Many reports' wordings, as places in one list of words."""

    typed: list[str]
    hashes: NDArray[np.uint32]
    # Reports by words, each row in the order of its text.
    whole: sparse.csr_array
    body: sparse.csr_array

    @classmethod
    def read(cls, code: str, texts: Iterable[str], outlines: Outlines | None = None) -> Self:
        """`code` is that of their language."""
        reader, numbers = _reader(code), defaultdict[tuple[int, str], int](count().__next__)
        whole, whole_ends, body, body_ends = array("i"), array("i", [0]), array("i"), array("i", [0])
        for text in texts:
            wording = reader.read(text, outlines)
            own = array("i", map(numbers.__getitem__, wording.whole.items()))
            whole += own
            body.extend(
                own if wording.body is wording.whole else map(numbers.__getitem__, wording.body.items())
            )
            whole_ends.append(len(whole))
            body_ends.append(len(body))
        matrices = (
            sparse.csr_array((np.ones(len(held), dtype=bool), held, ends), (len(ends) - 1, len(numbers)))
            for held, ends in ((whole, whole_ends), (body, body_ends))
        )
        return cls([typed for _, typed in numbers], np.array([it for it, _ in numbers], np.uint32), *matrices)

    def of(self, rows: Iterable[int]) -> list[Wording]:
        words = list(zip(self.hashes.tolist(), self.typed, strict=True))

        def words_in(held: sparse.csr_array, row: int) -> Words:
            return dict(
                map(words.__getitem__, held.indices[held.indptr[row] : held.indptr[row + 1]].tolist())
            )

        return [Wording(words_in(self.whole, row), words_in(self.body, row)) for row in rows]


@cache
def _reader(code: str) -> "_WordReader":
    return _WordReader(code)


class _WordReader:
    def __init__(self, code: str) -> None:
        self._language = language(code)
        self._outliner = Outliner(self._language)
        self._words = lru_cache(_SENTENCES_REMEMBERED)(self._words_in)
        self._hashed = lru_cache(WORDS_REMEMBERED)(lambda word: crc32(self._language.lemma(word).encode()))

    def read(self, text: str, outlines: Outlines | None = None) -> Wording:
        sentences = (outlines and outlines.of(text)) or self._outliner.outline(text)
        sentences = [it for it in sentences if it[2] not in _ABOUT_THE_REQUEST] or sentences
        whole, body = self._joined(text, sentences), self._without_margins(text, sentences)
        return Wording(whole, whole if len(body) == len(sentences) else self._joined(text, body) or whole)

    def _joined(self, text: str, sentences: list[Sentence]) -> Words:
        words: Words = {}
        for start, end, _ in sentences:
            words |= self._words(text[start:end])
        return words

    def _words_in(self, sentence: str) -> Words:
        words = _WORD.findall(sentence)
        if not self._language.capitalises_nouns:
            # A capital inside a sentence marks a person or a place.
            words[1:] = [word for word in words[1:] if not word.istitle()]
        return {self._hashed(word): word.lower() for word in words}

    def _without_margins(self, text: str, sentences: list[Sentence]) -> list[Sentence]:
        lines: list[list[Sentence]] = []
        for sentence in sentences:
            if not lines or "\n" in text[lines[-1][-1][1] : sentence[0]]:
                lines.append([])
            lines[-1].append(sentence)
        if len(lines) < 2:
            return sentences
        headed = [at for at, line in enumerate(lines) if line[-1][2] in _BODY]
        opening = {lines[at][-1][2]: at for at in reversed(headed)}
        first = opening.get("findings")
        if first is None:
            first = next((at for at, it in enumerate(lines) if at in headed or self._reports(text, it)), 0)
        for last in range(len(lines) - 1, first - 1, -1):
            if last in opening.values() or self._reports(text, lines[last]):
                return [sentence for line in lines[first : last + 1] for sentence in line]
        return sentences

    def _reports(self, text: str, line: list[Sentence]) -> bool:
        """Whether a line is worded as findings are."""
        start, end = text.rfind("\n", 0, line[0][0]) + 1, line[-1][1]
        return bool(_LIST_ITEM.match(text, start, end) or _MEASURE.search(text, start, end)) or any(
            "reporting" in self._language.classes(word) for word in _WORD.findall(text, start, end)
        )
