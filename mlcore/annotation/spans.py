"""Entities: where they stand in a text, and what a voter knows of one that it suggests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from mlcore.scheme import PRESENT


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """An entity. Its ranges count code points, end excluded; they are in order and do not touch."""

    ranges: tuple[tuple[int, int], ...]
    label: str
    code: str = ""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            tuple((start, end) for start, end in fields["ranges"]), fields["label"], fields.get("code", "")
        )

    def as_json(self) -> dict[str, Any]:
        fields = {"label": self.label, "ranges": [list(stretch) for stretch in self.ranges]}
        return fields | {"code": self.code} if self.code else fields

    @property
    def extent(self) -> tuple[int, int]:
        return self.ranges[0][0], self.ranges[-1][1]

    def words(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.ranges)


def spans_from_json(spans: Iterable[Mapping[str, Any]] | None) -> tuple[Span, ...] | None:
    return None if spans is None else tuple(sorted(set(map(Span.from_json, spans))))


def spans_as_json(spans: Iterable[Span] | None) -> list[dict[str, Any]] | None:
    return None if spans is None else [span.as_json() for span in sorted(set(spans))]


def codes_json(spans: Iterable[Span]) -> list[dict[str, Any]]:
    """Each code with the ranges of its spans. A list, since Arrow would make a column of every key."""
    support: dict[str, list[Any]] = {}
    for span in sorted(set(spans)):
        if span.code:
            support.setdefault(span.code, []).append(span.as_json()["ranges"])
    return [{"code": code, "spans": support[code]} for code in sorted(support)]


@dataclass(frozen=True, slots=True)
class Entity:
    span: Span
    # present, absent or uncertain, as the rule labeler reads the words around it.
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

    def as_json(self) -> dict[str, Any]:
        fields = self.span.as_json() | {"state": self.state}
        if self.probability is not None:
            fields["probability"] = round(self.probability, 4)
        return fields | {"candidates": list(self.candidates)} if self.candidates else fields
