"""Puts placeholders into a text, and moves its spans, relations and findings along."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mlcore.annotation import Relation, Span, relations_among, sorted_spans
from mlcore.deidentify.passage import Found, Kind
from mlcore.text import Ranges

_PLACEHOLDER = re.compile(rf"\[({'|'.join(Kind).upper()})\]")
_PROSE = re.compile(r"[.:;!?]\s|\n|\b[a-zα-ω]{2}|(?:\S+ +){3}\S")


def merged(text: str, found: Iterable[Found]) -> list[Found]:
    """In order and apart. Of two with one start, the longer gives the kind, and then the earlier found."""
    apart: list[Found] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        last = apart[-1] if apart else None
        one_name = last and last.kind == one.kind == Kind.NAME and text[last.end : one.start] in (" ", "-")
        if last and (one.start < last.end or one_name):
            apart[-1] = last._replace(end=max(last.end, one.end))
        else:
            apart.append(one)
    return apart


def pieces(text: str, found: Sequence[Found]) -> Iterator[tuple[str, Kind | None]]:
    reached = 0
    for start, end, kind in found:
        yield text[reached:start], None
        yield text[start:end], kind
        reached = end
    yield text[reached:], None


def replaced(text: str, found: Sequence[Found]) -> str:
    return "".join(kind.placeholder if kind else piece for piece, kind in pieces(text, found))


def recovered(text: str, earlier: str, found: Sequence[Found]) -> list[Found] | None:
    """What `replaced` took from `text` if it gave `earlier`. `found` is what would be taken now."""
    first, *rest = _PLACEHOLDER.split(earlier)
    taken, at = [], len(first)
    for number in range(0, len(rest), 2):
        kind, kept = rest[number : number + 2]
        end = len(text) - len(kept) if number + 2 == len(rest) else text.find(kept, at + 1)
        if end <= at:
            return None
        taken.append(Found(at, end, Kind(kind.lower())))
        at = end + len(kept)
    # A placeholder must not stand for a sentence that a correction added beside a name.
    staying = "".join(" " * len(piece) if kind else piece for piece, kind in pieces(text, found))
    is_prose = any(_PROSE.search(staying[start:end].strip()) for start, end, _ in taken)
    return taken if not is_prose and replaced(text, taken) == earlier else None


def moved(spans: Iterable[Span], found: Sequence[Found]) -> tuple[Span, ...]:
    move = mover(found)
    return sorted_spans(replace(span, ranges=move(span.ranges)) for span in spans)


def moved_relations(relations: Iterable[Relation], found: Sequence[Found]) -> tuple[Relation, ...]:
    """One whose ends fall into the same placeholder goes."""
    move = mover(found)
    shifted = [it.moved(lambda span: replace(span, ranges=move(span.ranges))) for it in relations]
    return relations_among(shifted, (end for it in shifted for end in (it.source, it.target)))


def mover(found: Sequence[Found]) -> Callable[[Ranges], Ranges]:
    """A range that reaches into an identifier takes in its whole placeholder."""
    starts, shifts = [one.start for one in found], [0]
    for start, end, kind in found:
        shifts.append(shifts[-1] + len(kind.placeholder) - (end - start))

    def character(offset: int) -> tuple[int, int]:
        before = bisect_right(starts, offset)
        if before and offset < found[before - 1].end:
            return starts[before - 1] + shifts[before - 1], found[before - 1].end + shifts[before]
        return offset + shifts[before], offset + shifts[before] + 1

    def move(old: Ranges) -> Ranges:
        ranges: list[tuple[int, int]] = []
        for old_start, old_end in old:
            start, end = character(old_start)[0], character(old_end - 1)[1]
            if ranges and start <= ranges[-1][1]:
                start = ranges.pop()[0]
            ranges.append((start, end))
        return tuple(ranges)

    return move
