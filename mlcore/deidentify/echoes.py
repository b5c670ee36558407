"""What is known to identify someone in one place of a record goes from its other places too."""

import re
from collections.abc import Iterator

from mlcore.deidentify.details import date_pattern
from mlcore.deidentify.passage import Found, Kind, Passage
from mlcore.deidentify.vocabulary import NO_UNIT, folded, vocabulary

SHORTEST_NAME = 3
SHORTEST_NUMBER = 5

_WORD = re.compile(r"[^\W\d_]+")
_NUMBERS = [re.compile(rf"(?<![^\W_]){run}{NO_UNIT}") for run in (r"[^\W_]++", r"[^\W_]++(?:-[^\W_]++){1,4}")]


class Known:
    def __init__(self) -> None:
        self._names: set[str] = set()
        self._numbers: dict[str, Kind] = {}
        self._birth_dates: set[tuple[int, ...]] = set()

    def add(self, value: str, kind: Kind) -> None:
        value, words = folded(value), vocabulary()
        if kind == Kind.NAME:
            parts = {word for word in _WORD.findall(value) if len(word) >= SHORTEST_NAME}
            parts -= {value[cue.start : cue.end].rstrip(".") for cue in Passage(value).cues.values()}
            self._names |= {word for word in parts - words.particles if not words.is_ordinary(word)}
        elif kind == Kind.BIRTH_DATE and (date := date_pattern().search(value)):
            self._birth_dates.add(_date_parts(date[0]))
        elif kind in (Kind.ID, Kind.PHONE) and len(_squeezed(value)) >= SHORTEST_NUMBER:
            self._numbers[_squeezed(value)] = kind

    def echoes(self, passage: Passage) -> Iterator[Found]:
        if self._names:
            yield from self._name_echoes(passage)
        for pattern in _NUMBERS if self._numbers else ():
            for number in pattern.finditer(passage.folded):
                if kind := self._numbers.get(number[0].replace("-", "")):
                    yield Found(*number.span(), kind)
        for date in date_pattern().finditer(passage.folded) if self._birth_dates else ():
            if _date_parts(date[0]) in self._birth_dates:
                yield Found(*date.span(), Kind.BIRTH_DATE)

    def _name_echoes(self, passage: Passage) -> Iterator[Found]:
        # In prose, Mrs. Brown's "brown tumour" stays. A path has no such use of capitals.
        any_case = passage.is_lower_case or " " not in passage.plain
        for word in _WORD.finditer(passage.folded):
            if (
                (word[0] in self._names or word[0].removesuffix("s") in self._names)
                and (any_case or passage.plain[word.start()].isupper())
                and not passage.is_eponym(*word.span())
            ):
                yield Found(*word.span(), Kind.NAME)


def _squeezed(value: str) -> str:
    return "".join(filter(str.isalnum, value))


def _date_parts(date: str) -> tuple[int, ...]:
    """The same for one date in any order or spelling."""
    if date.isdigit():
        date = f"{date[:4]} {date[4:6]} {date[6:]}"
    months = vocabulary().months
    numbers = [int(part) % 100 for part in re.findall(r"\d+", date)]
    return tuple(sorted(numbers + [months[word] for word in _WORD.findall(date) if word in months]))
