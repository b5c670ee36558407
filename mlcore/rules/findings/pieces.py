"""A report's sentences as the rules for details take them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlcore.rules.findings.phrases import Named
from mlcore.rules.ratings import addenda_of
from mlcore.text import Language, Range

# A longer sentence is read in pieces, which keeps a report with no full stops linear.
_LONGEST = 700


@dataclass(slots=True)
class Piece:
    """A sentence that counts, or part of a very long one."""

    start: int
    end: int
    text: str
    sentence: Range
    section: str | None
    mentions: tuple[Named, ...] = ()
    # It mentions a finding that is there, if only perhaps.
    tells: bool = False
    # It is part of an addendum.
    corrects: bool = False


def pieces_of(text: str, sentences: Sequence[Range], sections: Sequence[str | None]) -> list[Piece]:
    return [
        Piece(start, end, text[start:end], sentence, section)
        for sentence, section in zip(sentences, sections, strict=True)
        for start, end in ((sentence,) if sentence[1] - sentence[0] <= _LONGEST else _cut(text, *sentence))
    ]


def mark_addenda(text: str, pieces: list[Piece], first: int, language: Language) -> None:
    """`first` is where the report first gives a value."""
    addenda = addenda_of(text, [(it.start, it.end) for it in pieces], first, language)
    for piece in pieces:
        at = bisect_right(addenda, (piece.end,))
        piece.corrects = at > 0 and piece.end <= addenda[at - 1][1]


def _cut(text: str, start: int, end: int) -> Iterator[Range]:
    while end - start > _LONGEST:
        limit = start + _LONGEST
        cuts = (text.rfind(mark, start + _LONGEST // 2, limit) + 1 for mark in ("\n", "; ", ", ", " "))
        cut = next(filter(None, cuts), limit)
        yield start, cut
        start = cut
    yield start, end
