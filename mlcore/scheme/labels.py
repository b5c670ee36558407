"""A label that a whole report gets. Each kind of label is a subclass, in `kinds/`."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, ModelWrapValidatorHandler, field_validator, model_validator

from mlcore.errors import Refusal
from mlcore.scheme.fields import Keyed, Options, Terms, spelling

PRESENT = "present"
ABSENT = "absent"
UNCERTAIN = "uncertain"
UNMENTIONED = "unmentioned"
# Where one label is mentioned in several ways, the strongest counts.
STRENGTH = {ABSENT: 1, UNCERTAIN: 2, PRESENT: 3}
# What people and programs write in their place.
YES_AND_NO = dict.fromkeys(("true", "yes"), PRESENT) | dict.fromkeys(("false", "no"), ABSENT)

# Left out when empty, so that a scheme without them is written as every reader of format 1 expects.
LEFT_OUT_IF_EMPTY = Field(exclude_if=lambda value: not value)
_LaterTerms = Annotated[Terms, LEFT_OUT_IF_EMPTY]


KINDS: dict[str, type["Label"]] = {}


class Propagated(NamedTuple):
    """What a label becomes in the tree, and what it passes up and down."""

    state: str | None
    # What it asks its parent to be.
    rising: str | None
    denies_children: bool = False


class Button(NamedTuple):
    """One answer in a label's row on the reading page. An empty state is no answer."""

    state: str
    caption: str
    digit: int | None


class Label(Keyed):
    """A question about a whole report.

    `Label(key="surgery", kind="flag")` gives an instance of that kind's class. A class that sets `NAME`
    becomes a kind, which schemes may then use.
    """

    NAME: ClassVar[str] = ""
    # What it can be, for the scheme editor.
    DESCRIPTION: ClassVar[str]
    # Which it has of the fields that not every kind has: some of those below, and any that it declares.
    FIELDS: ClassVar[tuple[str, ...]]
    # It says whether something is there, with `present` as its first state. Otherwise it gives a value.
    HAS_PRESENCE: ClassVar[bool]
    # It has `unmentioned` beside `absent`.
    TELLS_DENIAL_FROM_SILENCE: ClassVar[bool] = False

    kind: str = Field(default="finding", description="Which states it can have.")
    parent: str | None = Field(default=None, description="The key of the label above it.")
    propagate: tuple[Literal["up", "down"], ...] = Field(
        default=("up", "down"), description="Which ways states cross the link to its parent."
    )
    options: Options = Field(default={}, description="Two or more, each with or without terms.")
    fallback: Terms = Field(
        default=(), description="If no option goes with the parent, the one beside these terms counts."
    )
    uncertain_as: Literal["present", "absent"] = Field(
        default="present", description="Whether a hedged mention is `present` or `absent`."
    )
    denied_by: _LaterTerms = Field(default=(), description="Wordings that make it absent without naming it.")
    sites: _LaterTerms = Field(default=(), description="Its own organs, which outweigh `other_sites`.")
    other_sites: _LaterTerms = Field(
        default=(), description="Organs in which a mention of it, or of a label under it, does not count."
    )
    details: Annotated[tuple[str, ...], LEFT_OUT_IF_EMPTY] = Field(
        default=(), description="What is asked of each of its findings, such as `side` and `size`."
    )
    planned: Annotated[bool, LEFT_OUT_IF_EMPTY] = Field(
        default=False, description="A mention that is recommended or planned counts as present."
    )
    ordered: Annotated[bool, LEFT_OUT_IF_EMPTY] = Field(
        default=False, description="Its options run from least to most, and the highest current one wins."
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "NAME" in vars(cls):
            KINDS[cls.NAME] = cls

    def __new__(cls, /, **fields: Any) -> "Label":
        return super().__new__(_kind_of(fields) if cls is Label else cls)

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_kind(cls, fields: Any, validate: ModelWrapValidatorHandler["Label"]) -> "Label":
        if cls is Label and isinstance(fields, dict):
            return _kind_of(fields).model_validate(fields)
        return validate(fields)

    @field_validator("kind")
    @classmethod
    def _check_kind(cls, kind: str) -> str:
        if kind not in KINDS:
            *others, last = map(repr, KINDS)
            raise ValueError(f"{kind!r} is not allowed; use {', '.join(others)} or {last}")
        return kind

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        for name, field in Label.model_fields.items():
            owners = [kind.NAME for kind in KINDS.values() if name in kind.FIELDS]
            if owners and name not in self.FIELDS and getattr(self, name) != field.default:
                raise ValueError(
                    f"only a {' or a '.join(owners)} has '{name}'; "
                    f"add 'kind: {owners[0]}' or {self._remedy_for(name)}"
                )
        return self

    @field_validator("details")
    @classmethod
    def _check_details(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(keys)) < len(keys):
            raise ValueError("a detail is repeated; list each once")
        return keys

    def _remedy_for(self, foreign_field: str) -> str:
        return "remove it"

    @property
    @abstractmethod
    def states(self) -> tuple[str, ...]:
        """The answers that it can have. There are none to list for a number."""

    def accepts(self, answer: str) -> bool:
        """Whether a stored answer is one that it can have."""
        return answer in self.states

    def read(self, given: str) -> str:
        """The answer that someone means by these words, in its one spelling. Refuses any other."""
        state = spelling(given, self.states)
        state = self.aliases.get(state.casefold(), state)
        if state not in self.states:
            raise Refusal(f"'{state}' is not a state of '{self.key}'. Use one of: {', '.join(self.states)}.")
        return state

    def exported(self, answer: str) -> str | float:
        """An answer as files and the API give it."""
        return answer

    def shown(self, answer: str) -> str:
        """An answer as pages give it."""
        return answer

    @property
    def default(self) -> str | None:
        """The state of a report that says nothing about it."""
        return None

    @property
    def positives(self) -> tuple[str, ...]:
        """The states that the headline figures count."""
        return self.states

    @property
    def assertions(self) -> tuple[str, ...]:
        """The states that say something is there, if only perhaps."""
        return self.states

    @property
    def aliases(self) -> Mapping[str, str]:
        """States that it lacks, each with the one that it takes for it."""
        return {}

    @property
    def wordings(self) -> list[str]:
        """Every term by which the rules answer it."""
        return [*self.terms, *(term for terms in self.options.values() for term in terms)]

    @property
    def buttons(self) -> list[Button]:
        """Its row on the reading page. The last is the one that says nothing."""
        named = [Button(state, state, at if at < 10 else None) for at, state in enumerate(self.states, 1)]
        return [*named, Button("", "No answer", 0)]

    @property
    def describes_parent(self) -> bool:
        """Whether it is a value of its parent, such as a side."""
        return self.parent is not None and not self.HAS_PRESENCE

    def asserts(self, answer: str | None) -> bool:
        """Whether this answer says that something is there. Any number does."""
        return answer in self.assertions or (answer is not None and not self.states)

    def contradict(self, one: str | None, other: str | None) -> bool:
        """Whether two answers differ by more than `absent` against `unmentioned`."""
        return one != other and (self.asserts(one) or self.asserts(other))

    def applies(self, labels: Mapping[str, str]) -> bool:
        """Whether it can have an answer in a report with these labels."""
        return not self.describes_parent or labels.get(self.parent or "") == PRESENT

    @abstractmethod
    def propagated(self, stated: str | None, from_children: str | None) -> Propagated:
        """What it becomes, and passes on, when at least one of the two is given."""

    @abstractmethod
    def sum_up(self, states: Collection[str]) -> str | None:
        """One answer for a patient whose reports have these states."""


def _kind_of(fields: Mapping[str, Any]) -> type[Label]:
    """An unknown kind gets the default's class, whose checks then name the fault."""
    return KINDS.get(str(fields.get("kind")), KINDS[Label.model_fields["kind"].default])
