"""A text made ready for searching, and what is found in it."""

import re
from enum import StrEnum
from typing import NamedTuple

from mlcore.deidentify.vocabulary import folded, unaccented, vocabulary


class Kind(StrEnum):
    NAME = "name"
    BIRTH_DATE = "birth date"
    ID = "id"
    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"

    @property
    def placeholder(self) -> str:
        return f"[{self.upper()}]"


class Found(NamedTuple):
    start: int
    end: int
    kind: Kind


class Cue(NamedTuple):
    """Words that announce an identifier, such as a title or a field's label."""

    start: int
    end: int
    role: str


_WORD_START = re.compile(r"(?<![^\W_])(?<!\[)[^\W\d_]{1,3}")


class Passage:
    """`plain` has no accents and `folded` no case either. An offset means the same in both."""

    def __init__(self, text: str) -> None:
        self.plain = unaccented(text)
        self.folded = folded(text)
        self.is_lower_case = self.plain == self.folded
        self.cues: dict[int, Cue] = {}
        known, reached = vocabulary().cues, 0
        for word in _WORD_START.finditer(self.folded):
            start, letters = word.start(), word[0]
            if start < reached:
                continue
            matches = [
                Cue(start, match.end(), role)
                for length in range(len(letters))
                for pattern, role in known.get(letters[: length + 1], ())
                if (match := pattern.match(self.folded, start))
            ]
            if matches:
                self.cues[start] = max(matches, key=lambda cue: cue.end)
                reached = self.cues[start].end

    def is_eponym(self, start: int, end: int) -> bool:
        """As in "Baker cyst" and "maladie de Crohn"."""
        words = vocabulary()
        return bool(
            words.eponym_after.match(self.folded, end)
            or words.eponym_before.search(self.folded, max(start - 30, 0), start)
        )
