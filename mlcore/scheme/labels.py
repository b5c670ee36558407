"""A scheme and its labels, as immutable values that check themselves."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from mlcore.errors import Refusal
from mlcore.scheme.terms import check_term
from mlcore.text.languages import SECTIONS, language_codes

PRESENT = "present"
ABSENT = "absent"
UNCERTAIN = "uncertain"
UNMENTIONED = "unmentioned"

KEY_PATTERN = re.compile(r"\w[\w.-]{0,99}")
_DEEPEST_TREE = 50


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    @field_validator("*")
    @classmethod
    def _check_storable(cls, value: Any) -> Any:
        if _holds_nul(value):
            raise ValueError("it holds a NUL character, which a database cannot store; remove it")
        return value


class Label(_Strict):
    key: str
    title: str = ""
    definition: str = ""
    kind: Literal["finding", "flag", "choice"] = "finding"
    parent: str | None = None
    # Which states cross the link between this label and its parent.
    propagate: tuple[Literal["up", "down"], ...] = ("up", "down")
    terms: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = Field((), alias="except")
    options: dict[str, tuple[str, ...]] = {}
    # When no option goes with the parent's mentions, a choice takes the one that goes with these terms.
    fallback: tuple[str, ...] = ()
    uncertain_as: Literal["present", "absent"] = "present"

    @model_validator(mode="before")
    @classmethod
    def _title_from_key(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not fields.get("title"):
            return fields | {"title": str(fields.get("key", "")).replace("_", " ").capitalize()}
        return fields

    @field_validator("key")
    @classmethod
    def _check_key(cls, key: str) -> str:
        if not KEY_PATTERN.fullmatch(key):
            raise ValueError("a key is up to 100 letters, digits, '_', '-' or '.', with no spaces")
        return key

    @field_validator("options", mode="before")
    @classmethod
    def _options_without_terms(cls, options: Any) -> Any:
        if isinstance(options, list) and all(isinstance(option, str) for option in options):
            if len(set(options)) < len(options):
                raise ValueError("an option is repeated; list each once")
            return dict.fromkeys(options, ())
        if isinstance(options, dict):
            return {option: terms or () for option, terms in options.items()}
        return options

    @field_validator("terms", "exceptions", "fallback")
    @classmethod
    def _check_terms(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        return _checked(terms)

    @field_validator("options")
    @classmethod
    def _check_option_terms(cls, options: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {option: _checked(terms) for option, terms in options.items()}

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "choice" and (len(self.options) < 2 or "" in self.options):
            raise ValueError("a choice needs two or more named 'options'")
        if len({option.casefold() for option in self.options}) < len(self.options):
            raise ValueError("two options differ only in case; rename or remove one")
        if self.kind == "choice" and self.terms:
            raise ValueError("a choice has no terms of its own; put them under its 'options'")
        if self.kind != "choice" and self.options:
            raise ValueError("only a choice has 'options'; add 'kind: choice' or remove them")
        if self.fallback and (self.kind != "choice" or self.parent is None):
            raise ValueError("only a choice with a parent has a 'fallback'; remove it")
        if self.kind != "flag" and self.uncertain_as != PRESENT:
            raise ValueError("only a flag has 'uncertain_as'; add 'kind: flag' or remove it")
        return self

    @property
    def states(self) -> tuple[str, ...]:
        if self.kind == "choice":
            return tuple(self.options)
        return (PRESENT, ABSENT) if self.kind == "flag" else (PRESENT, ABSENT, UNCERTAIN, UNMENTIONED)

    @property
    def default(self) -> str | None:
        """The state of a report that says nothing about this label."""
        return {"finding": UNMENTIONED, "flag": ABSENT}.get(self.kind)


class Scheme(_Strict):
    format: Literal["1"] = "1"
    name: str = Field(min_length=1, max_length=100)
    description: str = ""
    language: str = "en"
    ignore_sections: tuple[str, ...] = ("indication", "history", "comparison", "technique")
    # A sentence that holds one of these terms is left out, for the rules and the learners alike.
    ignore_sentences: tuple[str, ...] = ()
    # ... unless it also holds one of these.
    keep_sentences: tuple[str, ...] = ()
    labels: tuple[Label, ...]

    @field_validator("language")
    @classmethod
    def _check_language(cls, code: str) -> str:
        return _one_of(language_codes(), code, "language")

    @field_validator("ignore_sections")
    @classmethod
    def _check_sections(cls, sections: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_one_of(SECTIONS, section, "section") for section in sections)

    @field_validator("ignore_sentences", "keep_sentences")
    @classmethod
    def _check_sentence_terms(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        return _checked(terms)

    @model_validator(mode="after")
    def _check_tree(self) -> Self:
        if not self.labels:
            raise ValueError("'labels' is empty; add at least one label")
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
            if self.by_key[label.parent].kind == "choice":
                raise ValueError(f"{place}: its parent '{label.parent}' is a choice; use a finding or a flag")
        for label in self.labels:
            self._check_ancestors(label)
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

    def ancestors(self, key: str) -> Iterator[Label]:
        label = self.by_key[key]
        while label.parent is not None:
            label = self.by_key[label.parent]
            yield label

    def defaults(self) -> dict[str, str]:
        """The labels of a report that mentions nothing."""
        return {label.key: label.default for label in self.labels if label.default}

    def check_labels(self, labels: Mapping[str, str]) -> dict[str, str]:
        """Return `labels` in this scheme's spelling, or refuse a key or a state that it lacks."""
        checked = {}
        for key, state in labels.items():
            label = self.by_key.get(_spelling(key, self.by_key))
            if label is None:
                raise Refusal(f"The scheme has no label '{key}'. Use one of: {', '.join(self.by_key)}.")
            state = _spelling(state, label.states)
            if label.kind == "flag":
                state = {UNCERTAIN: label.uncertain_as, UNMENTIONED: ABSENT}.get(state.casefold(), state)
            if state not in label.states:
                raise Refusal(f"'{state}' is not a state of '{key}'. Use one of: {', '.join(label.states)}.")
            checked[label.key] = state
        return checked


def _checked(terms: tuple[str, ...]) -> tuple[str, ...]:
    for term in terms:
        check_term(term)
    return terms


def _holds_nul(value: Any) -> bool:
    if isinstance(value, dict):
        value = tuple(value.items())
    return (
        any(map(_holds_nul, value)) if isinstance(value, tuple) else isinstance(value, str) and "\0" in value
    )


def _one_of(known: tuple[str, ...], name: str, kind: str) -> str:
    if name.lower() not in known:
        raise ValueError(f"unknown {kind} '{name}'; use one of {', '.join(known)}")
    return name.lower()


def _spelling(word: str, known: Mapping[str, Any] | tuple[str, ...]) -> str:
    if word in known:
        return word
    return next((name for name in known if name.casefold() == word.strip().casefold()), word)
