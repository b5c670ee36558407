"""How the entities and links that were found differ from the gold, one by one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from mlcore.annotation import Annotation, Relation, Span, relations_among
from mlcore.evaluation.entities import jaccard, shared_mentions
from mlcore.text import Range

Mark = TypeVar("Mark", Span, Relation)


class Fault(StrEnum):
    """The kinds of mistake."""

    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "wrong boundary"
    TYPE = "wrong type"
    STATE = "wrong state"
    CODE = "wrong code"
    LINK = "wrong link"
    MISSED_LINK = "missed link"
    SPURIOUS_LINK = "spurious link"


class Mistake(NamedTuple):
    """What the gold has, and what was found in its place. One of them may be None."""

    fault: Fault
    gold: Span | Relation | None
    found: Span | Relation | None

    @property
    def marks(self) -> list[Span | Relation]:
        return [it for it in (self.gold, self.found) if it]

    @property
    def extent(self) -> Range:
        spans = [
            end for it in self.marks for end in ([it] if isinstance(it, Span) else [it.source, it.target])
        ]
        return min(it.extent[0] for it in spans), max(it.extent[1] for it in spans)


def mistakes(gold: Annotation, found: Annotation, coded_types: Iterable[str] = ()) -> list[Mistake]:
    """In the order of the text. A link that is lost with one of its ends is that entity's mistake."""
    true, said = gold.spans or (), found.spans or ()
    shared = shared_mentions(true, said)
    listed = [
        *_paired(
            {it.mention for it in true} - shared,
            {it.mention for it in said} - shared,
            [(Fault.TYPE, _same_words), (Fault.BOUNDARY, _overlap_in_type)],
            (Fault.MISSED, Fault.SPURIOUS),
        ),
        *_of_shared(shared, true, said, set(coded_types)),
    ]
    if gold.relations is not None and found.relations is not None:
        wanted, given = (set(relations_among(it, shared)) for it in (gold.relations, found.relations))
        listed += _paired(
            wanted - given,
            given - wanted,
            [(Fault.LINK, _same_ends), (Fault.LINK, _same_start)],
            (Fault.MISSED_LINK, Fault.SPURIOUS_LINK),
        )
    return sorted(listed, key=lambda it: it.extent)


def _paired(
    lost: set[Mark],
    extra: set[Mark],
    likenesses: Sequence[tuple[Fault, Callable[[Mark, Mark], float]]],
    unpaired: tuple[Fault, Fault],
) -> Iterator[Mistake]:
    """One to one, the most alike first."""
    for fault, likeness in likenesses:
        alike = [(-share, true, said) for true in lost for said in extra if (share := likeness(true, said))]
        for _, true, said in sorted(alike):
            if true in lost and said in extra:
                lost.remove(true)
                extra.remove(said)
                yield Mistake(fault, true, said)
    yield from (Mistake(unpaired[0], it, None) for it in sorted(lost))
    yield from (Mistake(unpaired[1], None, it) for it in sorted(extra))


def _of_shared(
    shared: set[Span], gold: Sequence[Span], found: Sequence[Span], coded_types: set[str]
) -> Iterator[Mistake]:
    true, said = _by_mention(gold), _by_mention(found)
    for mention in sorted(shared):
        wanted, given = true[mention], said[mention]
        if wanted[0].state and given[0].state and wanted[0].state != given[0].state:
            yield Mistake(Fault.STATE, wanted[0], given[0])
        if mention.label in coded_types and any(it.code for it in wanted):
            right = {it.code.casefold() for it in wanted} & {it.code.casefold() for it in given}
            lost, extra = ([it for it in own if it.code.casefold() not in right] for own in (wanted, given))
            if lost or extra:
                yield Mistake(Fault.CODE, next(iter(lost), None), next(iter(extra), None))


def _by_mention(spans: Iterable[Span]) -> dict[Span, list[Span]]:
    """The same words with two codes are one entity."""
    grouped: dict[Span, list[Span]] = {}
    for span in spans:
        grouped.setdefault(span.mention, []).append(span)
    return grouped


def _same_words(one: Span, other: Span) -> float:
    return one.ranges == other.ranges


def _overlap_in_type(one: Span, other: Span) -> float:
    return one.label == other.label and jaccard(one.ranges, other.ranges)


def _same_ends(one: Relation, other: Relation) -> float:
    return {one.source, one.target} == {other.source, other.target}


def _same_start(one: Relation, other: Relation) -> float:
    return (one.source, one.label) == (other.source, other.label)
