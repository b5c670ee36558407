"""Relations: a link of some type from one entity to another."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mlcore.annotation.spans import Span
from mlcore.errors import Refusal
from mlcore.scheme import Scheme


@dataclass(frozen=True, slots=True, order=True)
class Relation:
    """A link between two entities. Its ends are their words and types, whatever their codes and states."""

    source: Span
    target: Span
    label: str
    # None: a person or a rule gave it.
    probability: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", self.source.mention)
        object.__setattr__(self, "target", self.target.mention)

    @property
    def types(self) -> tuple[str, str, str]:
        """Its own and its ends', as in `Scheme.links`."""
        return self.label, self.source.label, self.target.label

    def moved(self, move: Callable[[Span], Span]) -> "Relation":
        return replace(self, source=move(self.source), target=move(self.target))


def relations_among(relations: Iterable[Relation], spans: Iterable[Span]) -> tuple[Relation, ...]:
    """Those that join two of these spans: sorted, with no repeats."""
    ends = {span.mention for span in spans}
    return tuple(
        sorted({it for it in relations if it.source in ends and it.target in ends and it.source != it.target})
    )


def allowed_relations(
    scheme: Scheme, relations: Iterable[Relation], spans: Iterable[Span]
) -> tuple[Relation, ...]:
    """Likewise, and only those that this scheme allows."""
    return relations_among((it for it in relations if it.types in scheme.links), spans)


def span_id(place: int) -> str:
    """The id of the span at this place in a record's list, counted from 0."""
    return f"s{place + 1}"


def with_ids(spans: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Spans as JSON, each with the id by which relations name it."""
    return [{"id": span_id(place), **span} for place, span in enumerate(spans)]


def relations_json(relations: Iterable[Relation], spans: Sequence[Span]) -> list[dict[str, Any]]:
    """Each end is named by its place in `spans`."""
    ids = {span.mention: span_id(place) for place, span in reversed(list(enumerate(spans)))}
    return [
        {"label": it.label, "from": ids[it.source], "to": ids[it.target]}
        | ({} if it.probability is None else {"probability": round(it.probability, 4)})
        for it in relations_among(relations, spans)
    ]


def relations_from_json(listed: Iterable[Mapping[str, Any]], spans: Sequence[Span]) -> tuple[Relation, ...]:
    """Undo `relations_json`. Nothing is checked, so what users send needs `read_relations`."""
    named = {span_id(place): span for place, span in enumerate(spans)}
    return tuple(
        Relation(named[it["from"]], named[it["to"]], it["label"], it.get("probability")) for it in listed
    )


def read_relations(
    scheme: Scheme | None, sent: Iterable[tuple[str, str, str]], spans: Mapping[str, Span | None]
) -> tuple[Relation, ...]:
    """From each link's type and the ids of its ends. A fault is refused, with the link's place.

    An id that stands for None is that of a span which was left out, and its links go with it.
    """
    relations = set()
    for number, (label, first, second) in enumerate(sent, 1):
        if lost := [end for end in (first, second) if end not in spans]:
            shown = f"'{lost[0]}'" if len(lost[0]) <= 20 and " " not in lost[0] else "that"
            raise Refusal(
                f"relation {number} names the span {shown}, but no span has this id. "
                "Give the span that id, or remove the relation."
            )
        source, target = spans[first], spans[second]
        if source and target:
            relation = Relation(source, target, label)
            if fault := _fault(scheme, relation):
                raise Refusal(f"relation {number} {fault}")
            relations.add(relation)
    return tuple(sorted(relations))


def _fault(scheme: Scheme | None, relation: Relation) -> str | None:
    """Why the scheme does not allow it, as the end of a sentence, with the remedy."""
    if relation.source == relation.target:
        return "links a span to itself. Link it to another, or remove the relation."
    if scheme is None:
        return None
    if (kind := scheme.relation_types.get(relation.label)) is None:
        shown = relation.label if len(relation.label) <= 40 else "…"
        known = ", ".join(scheme.relation_types)
        return (
            f"has the unknown type '{shown}'. Add it to the scheme" + (known and f", or use: {known}") + "."
        )
    first, second = relation.source.label, relation.target.label
    if kind.joins(first, second):
        return None
    remedy = (
        "Swap its ends" if kind.joins(second, first) else "Correct it, or allow those types in the scheme"
    )
    return (
        f"runs from {first} to {second}, but '{kind.key}' runs from {' or '.join(kind.sources)} "
        f"to {' or '.join(kind.targets)}. {remedy}."
    )
