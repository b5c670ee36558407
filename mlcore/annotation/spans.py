"""Entities: where they stand in a text, and what a voter knows of one that it suggests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

from mlcore.errors import Refusal
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, Scheme
from mlcore.text import Range, Ranges

LONGEST_CODE = 200
SPAN_STATES = (PRESENT, ABSENT, UNCERTAIN)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """An entity. Its ranges count code points, end excluded; they are in order and do not touch."""

    ranges: Ranges
    label: str
    code: str = ""
    # Empty: nobody said. It is said of the entity and is no part of which one it is, so `==` ignores it.
    state: str = field(default="", compare=False)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        ranges = tuple(map(tuple, fields["ranges"]))
        return cls(ranges, fields["label"], fields.get("code", ""), fields.get("state", ""))

    def as_json(self) -> dict[str, Any]:
        fields = {"label": self.label, "ranges": list(map(list, self.ranges))}
        if self.code:
            fields["code"] = self.code
        return fields | {"state": self.state} if self.state else fields

    @property
    def mention(self) -> "Span":
        """Its words and type alone."""
        return Span(self.ranges, self.label) if self.code or self.state else self

    def in_state(self, state: str) -> "Span":
        return Span(self.ranges, self.label, self.code, state)

    @property
    def extent(self) -> Range:
        return self.ranges[0][0], self.ranges[-1][1]

    def overlaps(self, other: "Span") -> bool:
        """Whether their extents do, gaps included."""
        return self.extent[0] < other.extent[1] and other.extent[0] < self.extent[1]

    def words(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.ranges)


def sorted_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sorted, with no repeats."""
    # Plain tuples hash and compare several times faster than spans do.
    by_fields = {(span.ranges, span.label, span.code): span for span in spans}
    return tuple([by_fields[fields] for fields in sorted(by_fields)])


def check_spans(scheme: Scheme, text: str, spans: Iterable[Span]) -> None:
    """Refuse a span that cannot be stored for this text, by its place among those given."""
    for number, span in enumerate(spans, 1):
        if fault := _fault(scheme, text, span):
            raise Refusal(f"Entity {number} {fault}")


def _fault(scheme: Scheme, text: str, span: Span) -> str | None:
    edges = [edge for stretch in span.ranges for edge in stretch]
    if span.label not in scheme.span_types:
        return f"has the unknown type {span.label!r}. Use one of: {', '.join(scheme.span_types)}."
    if not edges or min(edges) < 0 or max(edges) > len(text):
        return f"is not within the report. Give it ranges from 0 to {len(text)}, counted in code points."
    if any(before >= after for before, after in pairwise(edges)):
        return "has ranges that are empty, touch or are out of order. Sort them, and join those that touch."
    if span.state and span.state not in SPAN_STATES:
        return f"has an unknown state. Use one of: {', '.join(SPAN_STATES)}."
    # Any other code will do: gold may use some that the terminology lacks.
    if len(span.code) > LONGEST_CODE or not span.code.isprintable():
        return f"has a code that is not plain text of up to {LONGEST_CODE} characters. Choose another."
    return None


def codes_json(spans: Iterable[Span]) -> list[dict[str, Any]]:
    """Each code with the ranges of its spans. A list, since Arrow would make a column of every key."""
    support: dict[str, list[Any]] = {}
    for span in sorted_spans(it for it in spans if it.code):
        support.setdefault(span.code, []).append(span.as_json()["ranges"])
    return [{"code": code, "spans": support[code]} for code in sorted(support)]


@dataclass(frozen=True, slots=True)
class Entity:
    """A span that the rules or a model suggest, with what is known about it."""

    span: Span
    # One of `SPAN_STATES`.
    state: str = PRESENT
    # None: a rule found it.
    probability: float | None = None
    # Codes for it, likeliest first. They are offered even where none was sure enough for the span.
    candidates: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            Span.from_json(fields),
            fields["state"],
            fields.get("probability"),
            tuple(fields.get("candidates", ())),
        )

    @property
    def stated(self) -> Span:
        """The span that a reader gives by accepting it."""
        return self.span.in_state(self.state)

    def as_json(self) -> dict[str, Any]:
        fields = self.span.as_json() | {"state": self.state}
        if self.probability is not None:
            fields["probability"] = round(self.probability, 4)
        return fields | {"candidates": list(self.candidates)} if self.candidates else fields
