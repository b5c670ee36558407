"""PostgreSQL stores no NUL, and nothing can write a lone surrogate as UTF-8."""

import re
from collections.abc import Mapping

from mlcore.errors import Refusal

_NO_TEXT = re.compile(r"[\0\ud800-\udfff]")


def mended(text: str) -> str:
    return _NO_TEXT.sub("\N{REPLACEMENT CHARACTER}", text)


def check(value: object, name: str = "A value") -> None:
    """Refuse such a character anywhere in a value, so that a backup restores to either database."""
    if isinstance(value, str) and (found := _NO_TEXT.search(value)):
        what = "a NUL character" if found[0] == "\0" else "bytes that are not Unicode text"
        raise Refusal(f"{name} holds {what}, which cannot be stored. Type it again as plain text.")
    if isinstance(value, Mapping):
        for key, inner in value.items():
            check(key, "A field's name")
            check(inner, f"'{key}'")
    elif isinstance(value, list | tuple):
        for inner in value:
            check(inner, name)
