"""What the parts of a scheme share: strict fields, a key with its title, and terms."""

import re
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from mlcore.errors import Refusal
from mlcore.text import TOKEN, fold
from mlcore.text.patterns import MOST_WORDS, needs_a_word, parse

LONGEST_TERM = 2000
_REGULAR_EXPRESSION = re.compile(r"[\[\]{}\\^$?]|(?<!\.)\.[*+]")
KEY_PATTERN = re.compile(r"\w[\w.-]{0,99}")


def check_term(term: str) -> None:
    """Raise ValueError, naming the term and the cause, unless it follows the term syntax."""
    try:
        if len(term) > LONGEST_TERM:
            raise ValueError(f"it is over {LONGEST_TERM} characters long; split it into several terms")
        if sign := _REGULAR_EXPRESSION.search(term):
            raise ValueError(
                f"'{sign[0]}' has no meaning in a term, which is not a regular expression; "
                "use (a|b), (a|), * or ..."
            )
        if not needs_a_word(parse(term)):
            raise ValueError("it needs at least one word that is not optional")
    except ValueError as error:
        shown = term if len(term) <= 60 else f"{term[:60]}…"
        raise ValueError(f"the term '{shown}' cannot be used: {error}") from None


def literal_term(selection: str) -> str:
    """The term that matches words selected in a report, with nothing in them read as syntax."""
    # A term cannot name a bracket or a question mark, but it matches across them.
    text = " ".join(re.sub(r"[()|*\[\]{}\\^$?…]|\.{2,}|\.(?=\+)|['’](?![^\W_])", " ", selection).split())
    words = [token for token in TOKEN.finditer(text) if token[0][0].isalnum()]
    if not words:
        raise Refusal("The selection holds no word. Select the words that name the finding.")
    term = text[words[0].start() : words[-1].end()]
    if len(TOKEN.findall(term)) > MOST_WORDS or len(term) > LONGEST_TERM:
        raise Refusal(f"The selection is too long for a term. Select at most {MOST_WORDS} words.")
    return term.lower()


def key_from(title: str) -> str:
    """Empty if the title has no letter or digit."""
    return "_".join(re.findall(r"\w+", fold(title)))[:100]


def _checked(terms: tuple[str, ...]) -> tuple[str, ...]:
    for term in terms:
        check_term(term)
    return terms


Terms = Annotated[tuple[str, ...], AfterValidator(_checked)]


def _with_terms(options: Any) -> Any:
    if isinstance(options, list) and all(isinstance(option, str) for option in options):
        if len(set(options)) < len(options):
            raise ValueError("an option is repeated; list each once")
        return dict.fromkeys(options, ())
    if isinstance(options, dict):
        return {option: terms or () for option, terms in options.items()}
    return options


Options = Annotated[dict[str, Terms], BeforeValidator(_with_terms)]


def check_options(options: Collection[str], owner: str) -> None:
    if len(options) < 2 or "" in options:
        raise ValueError(f"{owner} needs two or more named 'options'")
    if len({option.casefold() for option in options}) < len(options):
        raise ValueError("two options differ only in case; rename or remove one")


def spelling(word: str, known: Collection[str]) -> str:
    """The known name that differs from this word at most in case, or else the word."""
    if word in known:
        return word
    return next((name for name in known if name.casefold() == word.strip().casefold()), word)


class Strict(BaseModel):
    """A frozen part of a scheme, which refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    @field_validator("*")
    @classmethod
    def _check_storable(cls, value: Any) -> Any:
        if _holds_nul(value):
            raise ValueError("it holds a NUL character, which a database cannot store; remove it")
        return value


class Keyed(Strict):
    """What labels and types of entity share."""

    key: str = Field(description="Its name in readings and exports, for life.")
    title: str = Field(default="", description="What people see. Without one, it is made from the key.")
    definition: str = Field(default="", description="Shown to readers.")
    terms: Terms = Field(default=(), description="Wordings that mention it.")
    exceptions: Terms = Field(
        default=(), alias="except", description="Wordings that hold a term but mean something else."
    )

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


def _holds_nul(value: Any) -> bool:
    if isinstance(value, dict):
        value = tuple(value.items())
    return (
        any(map(_holds_nul, value)) if isinstance(value, tuple) else isinstance(value, str) and "\0" in value
    )
