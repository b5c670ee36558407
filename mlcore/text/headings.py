"""Which section a heading opens: by the language's list or, failing that, by its words."""

import re
from enum import Enum

from mlcore.text.languages import Language
from mlcore.text.memory import remembered
from mlcore.text.tokens import WORD

LONGEST_HEADING = 60
HEADINGS_REMEMBERED = 10_000
_WORDS = re.compile(WORD)
_MOST_STRANGERS = 3
REQUEST = ("indication", "history", "family")


class Doubt(Enum):
    """A wrongly guessed heading would hide a finding, so the more doubt, the fewer places it may be in."""

    NONE = "anywhere"
    SOME = "before any heading of the findings or the impression"
    MUCH = "there, and only if a heading of the findings follows"


class Headings:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._listed = {
            heading: section
            for section, headings in language.headings.items()
            for heading in language.plain_set(headings)
        }
        self._vocabulary = frozenset([*language.heading_words, "heading", "request"])
        self.most_words = max(heading.count(" ") for heading in self._listed) + 1
        self._section_of_short = remembered(self._find, HEADINGS_REMEMBERED)

    def section_of(self, heading: str) -> str | None:
        """The section of a listed heading, or of one that is all made of the words of headings."""
        return self._section_of_short(heading) if len(heading) <= LONGEST_HEADING else None

    def listed(self, heading: str) -> str | None:
        return self._listed.get(self._language.plain(heading))

    def guess(self, heading: str) -> tuple[str | None, Doubt]:
        """The part of the request that a heading opens, if it also has words of its own."""
        if "," not in heading:
            for strangers, doubt in ((1, Doubt.SOME), (_MOST_STRANGERS, Doubt.MUCH)):
                if (section := self._section(self._classes(heading, strangers))) in REQUEST:
                    return section, doubt
            if "request" in self._classes(heading, 1):
                return "indication", Doubt.MUCH
        return None, Doubt.NONE

    def _find(self, heading: str) -> str | None:
        # "with the indication" and "History of" are pieces of a wrapped sentence.
        words, is_connector = heading.split() or [""], self._language.is_connector
        is_piece = (words[0].islower() and is_connector(words[0])) or is_connector(words[-1])
        return self.listed(heading) or (None if is_piece else self._section(self._classes(heading, 0)))

    def _section(self, classes: set[str]) -> str | None:
        return next((section for section in self._language.heading_words if section in classes), None)

    def _classes(self, heading: str, strangers: int) -> set[str]:
        """The classes of a heading's words. None if it cannot be a heading, or has more strangers to one."""
        found: set[str] = set()
        # Single letters are left of "indication(s)" and "X-ray".
        words = [word for word in _WORDS.findall(heading) if word[1:]]
        for word in words:
            classes = self._language.classes(word)
            strangers -= self._vocabulary.isdisjoint(classes) and not self._language.is_connector(word)
            if strangers < 0 or ("answer" in classes and "heading" not in classes):
                return set()
            found |= classes
        return found
