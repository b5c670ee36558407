"""A label that a whole report gets, and its states."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from mlcore.scheme.fields import Keyed, Terms

PRESENT = "present"
ABSENT = "absent"
UNCERTAIN = "uncertain"
UNMENTIONED = "unmentioned"

# Left out when empty, so that a scheme without them is written as every reader of format 1 expects.
_LaterTerms = Annotated[Terms, Field(exclude_if=lambda terms: not terms)]


class Label(Keyed):
    kind: Literal["finding", "flag", "choice"] = "finding"
    parent: str | None = None
    # Which states cross the link between this label and its parent.
    propagate: tuple[Literal["up", "down"], ...] = ("up", "down")
    options: dict[str, Terms] = {}
    # When no option goes with the parent's mentions, a choice takes the one that goes with these terms.
    fallback: Terms = ()
    uncertain_as: Literal["present", "absent"] = "present"
    # Wordings that say it is absent without naming it: "heart size is normal".
    denied_by: _LaterTerms = ()
    # A mention that lies in one of `other_sites`, and not also in one of `sites`, is of something else.
    # Both hold for the labels under it too.
    sites: _LaterTerms = ()
    other_sites: _LaterTerms = ()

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

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "choice" and (len(self.options) < 2 or "" in self.options):
            raise ValueError("a choice needs two or more named 'options'")
        if len({option.casefold() for option in self.options}) < len(self.options):
            raise ValueError("two options differ only in case; rename or remove one")
        if self.kind == "choice" and self.terms:
            raise ValueError("a choice has no terms of its own; put them under its 'options'")
        if self.kind == "choice" and (self.denied_by or self.sites or self.other_sites):
            raise ValueError("a choice has no 'denied_by', 'sites' or 'other_sites'; give them to its parent")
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
