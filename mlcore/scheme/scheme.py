"""A scheme, as an immutable value that checks itself."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, field_validator, model_validator

from mlcore.errors import Refusal
from mlcore.scheme.details import BUILT_IN_DETAILS, Detail
from mlcore.scheme.entities import RelationType, SpanType
from mlcore.scheme.fields import Strict, Terms, spelling
from mlcore.scheme.labels import KINDS, LEFT_OUT_IF_EMPTY, Label
from mlcore.text import SECTIONS, language_codes

_DEEPEST_TREE = 50


class Scheme(Strict):
    """A study's questions: a tree of labels, and types of entity and relation. Building one checks it."""

    format: Literal["1"] = Field(default="1", description="The version of this file format.")
    name: str = Field(min_length=1, max_length=100, description="Up to 100 characters.")
    description: str = Field(default="", description="Shown above the tree.")
    language: str = Field(default="en", description="That of the reports.")
    ignore_sections: tuple[str, ...] = Field(
        default=("indication", "history", "comparison", "technique"),
        description="Sections whose mentions do not count. Family history never does.",
    )
    ignore_sentences: Terms = Field(
        default=(), description="Rules and models leave out a sentence that holds one of these terms."
    )
    keep_sentences: Terms = Field(default=(), description="Terms that keep such a sentence after all.")
    details: Annotated[tuple[Detail, ...], LEFT_OUT_IF_EMPTY] = Field(
        default=(), description="Details of your own, and built-in ones that you change."
    )
    labels: tuple[SerializeAsAny[Label], ...] = Field(
        default=(), description="Its labels. Siblings are shown in this order."
    )
    spans: tuple[SpanType, ...] = Field(default=(), description="Its types of entity.")
    relations: Annotated[tuple[RelationType, ...], LEFT_OUT_IF_EMPTY] = Field(
        default=(), description="Its types of link between entities."
    )

    @field_validator("language")
    @classmethod
    def _check_language(cls, code: str) -> str:
        return _one_of(language_codes(), code, "language")

    @field_validator("ignore_sections")
    @classmethod
    def _check_sections(cls, sections: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_one_of(SECTIONS, section, "section") for section in sections)

    @model_validator(mode="after")
    def _check_tree(self) -> Self:
        if not self.labels and not self.spans:
            raise ValueError("'labels' is empty; add at least one label, or a type under 'spans'")
        # Files may spell a key in any case, so case cannot tell two keys apart.
        spellings = {label.key.casefold(): label.key for label in self.labels}
        for number, label in enumerate(self.labels, 1):
            place = f"label {number} ({label.key})"
            if self.by_key[label.key] is not label:
                raise ValueError(f"{place}: the key '{label.key}' is repeated; give each label its own")
            if (twin := spellings[label.key.casefold()]) != label.key:
                raise ValueError(f"{place}: its key differs from '{twin}' only in case; rename one")
            if label.parent is None:
                continue
            if label.parent not in self.by_key:
                raise ValueError(f"{place}: unknown parent '{label.parent}'; use the key of another label")
            if not (parent := self.by_key[label.parent]).HAS_PRESENCE:
                able = " or a ".join(name for name, kind in KINDS.items() if kind.HAS_PRESENCE)
                raise ValueError(f"{place}: its parent '{parent.key}' is a {parent.kind}; use a {able}")
        for label in self.labels:
            self._check_ancestors(label)
        return self

    @model_validator(mode="after")
    def _check_other_keys(self) -> Self:
        lists = ("span type", self.spans), ("relation", self.relations), ("detail", self.details)
        for noun, entries in lists:
            keys = [entry.key.casefold() for entry in entries]
            for number, entry in enumerate(entries):
                if keys[number] in keys[:number]:
                    raise ValueError(
                        f"{noun} {number + 1}: the key '{entry.key}' is repeated; "
                        f"give each {noun.split()[-1]} its own"
                    )
        return self

    @model_validator(mode="after")
    def _check_details_exist(self) -> Self:
        for number, label in enumerate(self.labels, 1):
            for key in label.details:
                if key not in self.detail_types:
                    raise ValueError(
                        f"label {number} ({label.key}): unknown detail '{key}'; "
                        f"use one of {', '.join(self.detail_types)}, or add it under the scheme's 'details'"
                    )
        return self

    @model_validator(mode="after")
    def _check_ends_exist(self) -> Self:
        for number, kind in enumerate(self.relations, 1):
            for key in (*kind.sources, *kind.targets):
                if key not in self.span_types:
                    known = f"use one of {', '.join(self.span_types)}, or " if self.spans else ""
                    raise ValueError(
                        f"relation {number} ({kind.key}): unknown span type '{key}'; "
                        f"{known}add it under the scheme's 'spans'"
                    )
        return self

    def _check_ancestors(self, label: Label) -> None:
        path = [label.key]
        for ancestor in self.ancestors(label.key):
            if ancestor.key in path:
                cycle = " -> ".join([*path[path.index(ancestor.key) :], ancestor.key])
                raise ValueError(f"the parents form a cycle: {cycle}; remove one 'parent'")
            path.append(ancestor.key)
            if len(path) > _DEEPEST_TREE:
                raise ValueError(f"'{label.key}' is over {_DEEPEST_TREE} levels deep; flatten the tree")

    @cached_property
    def by_key(self) -> dict[str, Label]:
        return {label.key: label for label in self.labels}

    @cached_property
    def span_types(self) -> dict[str, SpanType]:
        return {kind.key: kind for kind in self.spans}

    @cached_property
    def relation_types(self) -> dict[str, RelationType]:
        return {kind.key: kind for kind in self.relations}

    @cached_property
    def links(self) -> frozenset[tuple[str, str, str]]:
        """Each link that it allows: a type of relation, and the types at its start and its end."""
        return frozenset(link for it in self.relations for link in product([it.key], it.sources, it.targets))

    @cached_property
    def detail_types(self) -> dict[str, Detail]:
        """The built-in details and its own, which replace those of the same key."""
        return BUILT_IN_DETAILS | {detail.key: detail for detail in self.details}

    @cached_property
    def detailed(self) -> dict[str, Label]:
        """The labels that have findings."""
        return {label.key: label for label in self.labels if label.details}

    @cached_property
    def numbers(self) -> dict[str, Label]:
        """The labels whose answer is read off the text, and is not one of some states."""
        return {label.key: label for label in self.labels if not label.states}

    @cached_property
    def states(self) -> dict[str, tuple[str, ...]]:
        """The states of each label that has some."""
        return {label.key: label.states for label in self.labels if label.states}

    @property
    def has_values(self) -> bool:
        """Whether it asks for anything to be read off the text: details or numbers."""
        return bool(self.detailed or self.numbers)

    @property
    def classified(self) -> "Scheme":
        """Without its numbers: the labels that arrays of states hold, of which there may be none."""
        return self._without_numbers if self.numbers else self

    @cached_property
    def _without_numbers(self) -> "Scheme":
        fields: dict[str, Any] = {name: getattr(self, name) for name in type(self).model_fields}
        fields["labels"] = tuple(it for it in self.labels if it.states)
        return self.model_construct(**fields)

    @cached_property
    def children(self) -> dict[str | None, list[Label]]:
        """The labels directly under each key. The roots are under None."""
        children: dict[str | None, list[Label]] = {key: [] for key in [None, *self.by_key]}
        for label in self.labels:
            children[label.parent].append(label)
        return children

    @cached_property
    def tree(self) -> tuple[Label, ...]:
        """Every label, depth first, so that a parent comes before its children."""

        def branch(key: str | None) -> Iterator[Label]:
            for child in self.children[key]:
                yield child
                yield from branch(child.key)

        return tuple(branch(None))

    def values_of(self, key: str) -> list[Label]:
        """The labels that describe this one, such as its side."""
        return [child for child in self.children[key] if child.describes_parent]

    def ancestors(self, key: str) -> Iterator[Label]:
        label = self.by_key[key]
        while label.parent is not None:
            label = self.by_key[label.parent]
            yield label

    def defaults(self) -> dict[str, str]:
        """The labels of a report that mentions nothing."""
        return {label.key: label.default for label in self.labels if label.default}

    def unanswered(self, labels: Mapping[str, str]) -> set[str]:
        """The keys of the choices and numbers that these labels could answer, and do not."""
        return {
            it.key
            for it in self.labels
            if not it.HAS_PRESENCE and it.key not in labels and it.applies(labels)
        }

    def check_labels(self, labels: Mapping[str, str]) -> dict[str, str]:
        """Return `labels` in this scheme's spelling, or refuse a key or a state that it lacks."""
        checked = {}
        for key, state in labels.items():
            label = self.by_key.get(spelling(key, self.by_key))
            if label is None:
                known = ", ".join(self.by_key)
                remedy = f"Use one of: {known}" if known else "It has only spans, so leave the labels out"
                raise Refusal(f"The scheme has no label '{key}'. {remedy}.")
            checked[label.key] = label.read(state)
        return checked

    def exported(self, labels: Mapping[str, str]) -> Mapping[str, str | float]:
        """Labels as files and the API give them, in which a number is a number."""
        numbers = [it for it in self.numbers.values() if it.key in labels and it.accepts(labels[it.key])]
        return {**labels, **{it.key: it.exported(labels[it.key]) for it in numbers}} if numbers else labels


def _one_of(known: tuple[str, ...], name: str, kind: str) -> str:
    if name.lower() not in known:
        raise ValueError(f"unknown {kind} '{name}'; use one of {', '.join(known)}")
    return name.lower()
