"""Which section a heading opens: by the language's list or, failing that, by its words."""

import re
from functools import lru_cache

from mlcore.text.languages import Language
from mlcore.text.tokens import WORD

LONGEST_HEADING = 60
HEADINGS_REMEMBERED = 10_000
_WORDS = re.compile(WORD)


class Headings:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._listed = {
            heading: section
            for section, headings in language.headings.items()
            for heading in language.plain_set(headings)
        }
        self._vocabulary = frozenset([*language.heading_words, "heading"])
        self.most_words = max(heading.count(" ") for heading in self._listed) + 1
        self._section_of_short = lru_cache(HEADINGS_REMEMBERED)(self._find)

    def section_of(self, heading: str) -> str | None:
        """The section of a listed heading, or of one that is all made of the words of headings."""
        return self._section_of_short(heading) if len(heading) <= LONGEST_HEADING else None

    def listed(self, heading: str) -> str | None:
        return self._listed.get(self._language.plain(heading))

    def guess(self, heading: str) -> str | None:
        """The section of a heading that has one word of its own: "Triage complaint"."""
        return self._by_words(heading, strangers=1)

    def _find(self, heading: str) -> str | None:
        # "with the indication" is the tail of a sentence.
        is_tail = heading[:1].islower() and self._language.is_connector(heading.split()[0])
        return self.listed(heading) or (None if is_tail else self._by_words(heading, strangers=0))

    def _by_words(self, heading: str, strangers: int) -> str | None:
        found: set[str] = set()
        words = _WORDS.findall(heading)
        for word in words:
            classes = self._language.classes(word)
            if "answer" in classes and len(word) > 1:
                return None
            if self._vocabulary.isdisjoint(classes) and word[1:] and not self._language.is_connector(word):
                strangers -= 1
            if strangers < 0:
                return None
            found |= classes
        if not words or (words[-1][1:] and self._language.is_connector(words[-1])):
            return None
        return next((section for section in self._language.heading_words if section in found), None)
