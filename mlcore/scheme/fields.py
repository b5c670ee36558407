"""What the parts of a scheme share: strict fields, and a key with a title, a definition and terms."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from mlcore.scheme.terms import check_term
from mlcore.text.tokens import fold

KEY_PATTERN = re.compile(r"\w[\w.-]{0,99}")


def key_from(title: str) -> str:
    """Empty if the title has no letter or digit."""
    return "_".join(re.findall(r"\w+", fold(title)))[:100]


def _checked(terms: tuple[str, ...]) -> tuple[str, ...]:
    for term in terms:
        check_term(term)
    return terms


Terms = Annotated[tuple[str, ...], AfterValidator(_checked)]


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    @field_validator("*")
    @classmethod
    def _check_storable(cls, value: Any) -> Any:
        if _holds_nul(value):
            raise ValueError("it holds a NUL character, which a database cannot store; remove it")
        return value


class Keyed(Strict):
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
