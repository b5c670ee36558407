"""A report cut into sentences. Reports repeat them, so what is worked out for a sentence is remembered."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Generic, Self, TypeVar

from mlcore.annotation import Span
from mlcore.rules import SpanRules
from mlcore.text import Range

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")

_ANSWERS_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class Report:
    text: str
    # Every word is in one, so a heading counts as a sentence.
    sentences: list[Range]

    @classmethod
    def read(cls, text: str, rules: SpanRules) -> Self:
        edges = pairwise([0, *chain.from_iterable(rules.sentences(text)), len(text)])
        return cls(
            text, [(start, end) for start, end in edges if text[start:end].strip()] or [(0, len(text))]
        )

    def sentence_of(self, span: Span) -> int:
        """The number of the sentence in which it starts."""
        return max(0, bisect_right(self.starts, span.ranges[0][0]) - 1)

    def by_sentence(self, spans: Iterable[Span]) -> list[tuple[int, str, list[Span]]]:
        """Each sentence's offset and text, and the spans that start in it."""
        grouped: list[list[Span]] = [[] for _ in self.sentences]
        for span in spans:
            grouped[self.sentence_of(span)].append(span)
        return [(at, self.text[at:end], own) for (at, end), own in zip(self.sentences, grouped, strict=True)]

    @cached_property
    def starts(self) -> list[int]:
        return [start for start, _ in self.sentences]


def moved(span: Span, by: int) -> Span:
    """Its words and type alone, that much further on."""
    return Span(tuple([(start + by, end + by) for start, end in span.ranges]), span.label)


class Memory(Generic[Question, Answer]):
    """A cache for work that is quicker in batches."""

    def __init__(self, work_out: Callable[[list[Question]], Sequence[Answer]]) -> None:
        self._work_out = work_out
        self._known: dict[Question, Answer] = {}

    def answers(self, questions: Sequence[Question]) -> list[Answer]:
        if len(self._known) > _ANSWERS_REMEMBERED:
            self._known = {}
        known = self._known
        if new := list(dict.fromkeys(it for it in questions if it not in known)):
            known.update(zip(new, self._work_out(new), strict=True))
        return [known[it] for it in questions]
