"""Reports as a tagger reads them: passages of words, with gold entities placed on those words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mlcore.annotation import Span
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.text import Range, language
from mlcore.text.sentences import SentenceSplitter

# Letters and digits part, so that "12mm" holds a number and a unit. Combining marks stay with their base.
WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+|\d+|\S[\u0300-\u036f\ufe0f]*")
# Sentences of one line stay together up to this many words, which also mends false stops as in "E. coli".
_SHORT = 32
_LONGEST, _LONGEST_DOCUMENT = 200, 1000


class Mark(NamedTuple):
    """An entity whose ranges count words."""

    ranges: tuple[Range, ...]
    label: str

    @property
    def extent(self) -> Range:
        return self.ranges[0][0], self.ranges[-1][1]

    @property
    def width(self) -> int:
        return self.ranges[-1][1] - self.ranges[0][0]


@dataclass(frozen=True, eq=False)
class Passage:
    report: str
    words: list[Range]
    marks: tuple[Mark, ...] = ()
    # How many passages this one stands for in the loss.
    weight: float = 1.0

    def __len__(self) -> int:
        return len(self.words)

    @property
    def text(self) -> str:
        return self.report[self.words[0][0] : self.words[-1][1]]

    @property
    def spellings(self) -> list[str]:
        return [self.report[start:end] for start, end in self.words]

    def span(self, mark: Mark) -> Span:
        return Span(
            tuple((self.words[start][0], self.words[end - 1][1]) for start, end in mark.ranges), mark.label
        )

    def mark(self, span: Span) -> Mark | None:
        """The span widened to whole words, if it lies wholly within this passage."""
        starts, ends = self._edges
        ranges: list[Range] = []
        for start, end in span.ranges:
            first, after = bisect_right(ends, start), bisect_left(starts, end)
            if ranges and first <= ranges[-1][1]:
                first = ranges.pop()[0]
            if first < after:
                ranges.append((first, after))
        start, end = span.extent
        if not ranges or end > len(self.report):
            return None
        outside = self.report[start : starts[0]] + self.report[ends[-1] : end]
        return None if outside.strip() else Mark(tuple(ranges), span.label)

    def with_marks(self, spans: Iterable[Span]) -> "Passage":
        return replace(self, marks=tuple(sorted({mark for span in spans if (mark := self.mark(span))})))

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        return [start for start, _ in self.words], [end for _, end in self.words]


class Cutter:
    """Cuts at the ends of sections, lines and sentences. Every word is in exactly one passage."""

    def __init__(self, scheme: Scheme) -> None:
        self._splitter = SentenceSplitter(language(scheme.language))

    def cut(self, text: str, whole: bool = False) -> list[Passage]:
        passages: list[list[Range]] = []
        for sentence in self._sentences(text):
            last = passages[-1] if passages else []
            if last and len(last) + len(sentence) <= (
                _LONGEST_DOCUMENT if whole else _SHORT * ("\n" not in text[last[-1][1] : sentence[0][0]])
            ):
                last += sentence
            else:
                passages.append(sentence)
        return [Passage(text, words) for words in passages]

    def cut_gold(self, gold: Sequence[Record], whole: bool = False) -> list[Passage]:
        return [
            passage.with_marks(record.spans or ())
            for record in gold
            for passage in self.cut(record.text, whole)
        ]

    def _sentences(self, text: str) -> Iterator[list[Range]]:
        words = [word.span() for word in WORD.finditer(text)]
        stops = {bisect_left(words, (end, end)) for _, end in self._splitter.split(text)}
        for start, end in pairwise(sorted({0, *stops, len(words)})):
            while end - start > _LONGEST:
                pause = max(
                    range(start + _LONGEST // 2, start + _LONGEST), key=lambda at: _pause(text, words, at)
                )
                yield words[start:pause]
                start = pause
            yield words[start:end]


def _pause(text: str, words: list[Range], at: int) -> tuple[bool, bool, bool]:
    """How safe a cut before this word is."""
    before, between = text[slice(*words[at - 1])], text[words[at - 1][1] : words[at][0]]
    return bool(between), before in ",;:", "\n" in between
