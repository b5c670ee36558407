"""Puts placeholders into a text, and moves its spans along."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mlcore.annotation import Span
from mlcore.deidentify.passage import Found, Kind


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


def moved(spans: Iterable[Span], found: Sequence[Found]) -> tuple[Span, ...]:
    """A span that reaches into an identifier takes in its whole placeholder."""
    starts, shifts = [one.start for one in found], [0]
    for start, end, kind in found:
        shifts.append(shifts[-1] + len(kind.placeholder) - (end - start))

    def character(offset: int) -> tuple[int, int]:
        before = bisect_right(starts, offset)
        if before and offset < found[before - 1].end:
            return starts[before - 1] + shifts[before - 1], found[before - 1].end + shifts[before]
        return offset + shifts[before], offset + shifts[before] + 1

    def move(span: Span) -> Span:
        ranges: list[tuple[int, int]] = []
        for old_start, old_end in span.ranges:
            start, end = character(old_start)[0], character(old_end - 1)[1]
            if ranges and start <= ranges[-1][1]:
                start = ranges.pop()[0]
            ranges.append((start, end))
        return replace(span, ranges=tuple(ranges))

    return tuple(sorted(set(map(move, spans))))
