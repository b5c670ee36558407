"""Entities and relations as they are compared: only in what a reader and a voter both looked for."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from mlcore.annotation import Annotation
from mlcore.records import Record
from mlcore.scheme import Scheme


class Marking(NamedTuple):
    """What a voter says of one report."""

    own: Annotation
    # Its states and links for the model's entities, so that voters are compared on the same ones.
    given: Annotation

    @classmethod
    def of_model(cls, said: Annotation) -> Self:
        return cls(said, said)

    @classmethod
    def from_json(cls, parts: list[Any]) -> Self:
        return cls(*map(Annotation.from_json, parts))

    def as_json(self) -> list[Any]:
        return [said.as_json() for said in self]


@dataclass(frozen=True)
class Asked:
    """The entities and links that somebody looked for. `&` gives what two have in common."""

    span_types: frozenset[str]
    # As in `Scheme.links`.
    links: frozenset[tuple[str, str, str]]

    @classmethod
    def under(cls, scheme: Scheme, linking: Scheme | None = None) -> Self:
        """`linking` is the scheme under which the links were made, if that is another."""
        return cls(frozenset(scheme.span_types), (linking or scheme).links)

    @classmethod
    def of_record(cls, scheme: Scheme, record: Record) -> Self:
        links = (link for link in scheme.links if record.was_linked_for(link[0]))
        return cls(frozenset(filter(record.was_read_for, scheme.span_types)), frozenset(links))

    def __and__(self, other: Self) -> Self:
        return type(self)(self.span_types & other.span_types, self.links & other.links)

    @property
    def relation_types(self) -> set[str]:
        return {key for key, _, _ in self.links}

    def part_of(self, said: Annotation) -> Annotation:
        """Its entities and relations, without those that were not asked for."""
        types = self.span_types
        spans = said.spans and tuple(it for it in said.spans if it.label in types)
        relations = said.relations and tuple(
            it
            for it in said.relations
            if it.types in self.links and {it.source.label, it.target.label} <= types
        )
        return Annotation(spans=spans, relations=relations if self.links else None)

    def part_of_marking(self, marking: Marking) -> Marking:
        own = self.part_of(marking.own)
        return Marking(own, own if marking.given is marking.own else self.part_of(marking.given))


class MarkedReport(NamedTuple):
    """One report's entities and relations, by its readers, the model and the rules."""

    gold: Annotation
    model: Marking
    rules: Marking
    patient: str = ""

    @classmethod
    def of(cls, asked: Asked, gold: Annotation, model: Annotation, rules: Marking, patient: str = "") -> Self:
        said = Marking.of_model(asked.part_of(model))
        return cls(asked.part_of(gold), said, asked.part_of_marking(rules), patient)

    @property
    def is_linked(self) -> bool:
        """Whether both its readers and the model looked for relations."""
        return self.gold.relations is not None and self.model.own.relations is not None
