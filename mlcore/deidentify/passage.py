"""A text made ready for searching, and what is found in it."""

import re
from collections.abc import Container
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from mlcore.deidentify.lexicon import Word, classify, languages_of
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


class Marker(NamedTuple):
    """Words that announce an identifier, such as a title or a field's label."""

    start: int
    end: int
    role: str


_WORD_START = re.compile(r"(?<![^\W_])(?<!\[)[^\W\d_]{1,3}")
_MARKUP = re.compile(r"</?([a-zA-Z][a-zA-Z\d]{0,9})(?: [^<>@\n]{0,200})?/?>|&nbsp;|\*\*|\r")
_BREAKS = dict.fromkeys(("br", "p", "div", "tr", "li"), "\n") | dict.fromkeys(("td", "th"), "\t")
# Not after an initial or a short form such as "Dr." or "tel.".
_SENTENCE_END = re.compile(r"\n|(?:(?<=[^\W_]{4})|(?<=[\d)]))[.!?](?= +[A-ZΑ-Ω])")
_REACH = 120


def _blank(markup: re.Match[str]) -> str:
    tag = (markup[1] or "").lower()
    is_break = tag == "br" or markup[0].startswith("</")
    return (_BREAKS.get(tag, " ") if is_break else " ").ljust(len(markup[0]))


class ScannedText:
    """`plain` has no markup or accents, and `folded` no case either. An offset means the same in all."""

    def __init__(self, text: str, archive_words: Container[str] = ()) -> None:
        self.written = _MARKUP.sub(_blank, text)
        self.plain = unaccented(self.written)
        self.folded = folded(self.written)
        self._archive_words = archive_words
        self.is_lower_case = self.plain == self.folded
        self.cues: dict[int, Marker] = {}
        known, reached = vocabulary().cues, 0
        for word in _WORD_START.finditer(self.folded):
            start, letters = word.start(), word[0]
            if start < reached:
                continue
            matches = [
                Marker(start, match.end(), role)
                for length in range(len(letters))
                for pattern, role in known.get(letters[: length + 1], ())
                if (match := pattern.match(self.folded, start))
            ]
            if matches:
                self.cues[start] = max(matches, key=lambda cue: cue.end)
                reached = self.cues[start].end

    @cached_property
    def _languages(self) -> tuple[str, ...]:
        return languages_of(self.written)

    def word(self, start: int, end: int) -> Word:
        word = self.dictionary_word(start, end)
        return Word.COMMON if word == Word.UNKNOWN and self.folded[start:end] in self._archive_words else word

    def dictionary_word(self, start: int, end: int) -> Word:
        key = self.folded[start:end]
        # Most words need no dictionary.
        is_settled = vocabulary().is_listed(key) or key in vocabulary().first_names
        return classify(self.written[start:end], () if is_settled else self._languages)

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """Where the sentence around these characters starts and ends, within reach."""
        reach = max(start - _REACH, 0)
        before = [stop.end() for stop in _SENTENCE_END.finditer(self.plain, reach, start + 1)]
        after = _SENTENCE_END.search(self.plain, end, end + _REACH)
        return max([reach, *before]), after.start() if after else min(end + _REACH, len(self.plain))

    def word_before(self, at: int) -> str:
        """Folded. Empty at the start of a sentence, where a capital says nothing."""
        found = re.search(r"([^\W_]+)[,(\"' ]+\Z", self.folded[max(at - 30, 0) : at])
        return found[1] if found else ""

    def cue_before(self, at: int) -> Marker | None:
        near = (self.cues.get(start) for start in range(at - 1, max(at - 32, -1), -1))
        cue = next(filter(None, near), None)
        return cue if cue and cue.end <= at and not self.plain[cue.end : at].strip(" .:") else None

    def is_eponym(self, start: int, end: int) -> bool:
        """As in "Baker cyst" and "maladie de Crohn"."""
        words = vocabulary()
        return bool(
            words.eponym_after.match(self.folded, end)
            or words.eponym_before.search(self.folded, max(start - 30, 0), start)
        )
