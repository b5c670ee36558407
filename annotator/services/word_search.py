"""Finds words in reports whatever their case and accents, alike on SQLite and PostgreSQL."""

import re
import unicodedata
from collections import defaultdict

from django.db import connection
from django.db.models import BooleanField, F, Func, Q, Value

from mlcore.text.tokens import fold

_LATIN_AND_GREEK = [*range(0x41, 0x100), 0x152, 0x153, *range(0x386, 0x3CF)]
_QUOTED_OR_SINGLE = re.compile(r'["“„«]([^"“”»]*)["“”»]|([^\s"“”„«»]+)')


def _spellings() -> dict[str, str]:
    """The characters that each plain letter, or pair such as "oe", stands for."""
    spellings: dict[str, str] = defaultdict(str, {"'": "'’"})
    for character in map(chr, _LATIN_AND_GREEK):
        if character.isalpha():
            spellings[fold(character)] += character
    return dict(spellings)


_SPELLINGS = _spellings()
_PLAIN = {ord(character): plain for plain, characters in _SPELLINGS.items() for character in characters}
_UNIT = re.compile("|".join([*(plain for plain in _SPELLINGS if len(plain) > 1), "."]))


def phrases(query: str) -> list[str]:
    """Single words, and the runs of words in quotes."""
    parts = _QUOTED_OR_SINGLE.findall(unicodedata.normalize("NFC", query))
    return [phrase for quoted, single in parts if (phrase := " ".join((quoted or single).split()))]


def pattern(phrase: str) -> str:
    """A regular expression that Python and PostgreSQL read the same way."""
    return "".join(map(_unit_pattern, _units(phrase)))


def holding(phrase: str) -> Q:
    found = Q(text__regex=pattern(phrase))
    if connection.vendor != "sqlite":
        return found
    # SQLite calls back into Python for a regular expression, so its own LIKE settles most rows first.
    rough = Value(f"%{''.join(map(_unit_wildcard, _units(phrase)))}%")
    may_hold = Func(F("text"), rough, function="", arg_joiner=" LIKE ", output_field=BooleanField())
    return Q(may_hold) & (Q(text__icontains=phrase) | found)


def _units(phrase: str) -> list[str]:
    return _UNIT.findall(phrase.translate(_PLAIN))


def _unit_pattern(unit: str) -> str:
    if unit == " ":
        return r"[\s\u00a0\u202f]+"
    if len(unit) > 1:
        return f"(?:{''.join(map(_unit_pattern, unit))}|[{_SPELLINGS[unit]}])"
    if unit in _SPELLINGS or unit.isalpha():
        return f"[{_SPELLINGS.get(unit) or unit + unit.swapcase()}]"
    return re.escape(unit)


def _unit_wildcard(unit: str) -> str:
    if unit == " " or len(unit) > 1:
        return "%"
    return unit if _SPELLINGS.get(unit, unit).isascii() else "_"
