"""A span that rules or a model suggest, with what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from mlcore.annotation import Span
from mlcore.scheme import PRESENT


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
