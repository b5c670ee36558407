"""What is known to identify someone in one place of a record goes from its other places too."""

import re
from collections.abc import Iterator

from mlcore.deidentify.dates import date_pattern
from mlcore.deidentify.lexicon import Word
from mlcore.deidentify.passage import Found, Kind, ScannedText
from mlcore.deidentify.vocabulary import NO_UNIT, folded, vocabulary

SHORTEST_NAME_IN_ID = 3
SHORTEST_NUMBER = 5

_WORD = re.compile(r"[^\W\d_]+")
_NUMBERS = [
    re.compile(rf"(?<![^\W_]){run}{NO_UNIT}")
    for run in (r"[^\W_]++", r"[^\W_]++(?:[ -]\d[^\W_]*+|-[^\W_]++){1,4}")
]
_IN_ONE_NAME = re.compile(r",? {1,2}(?:[a-z]\.? )?|[,_^-]|\n")


class Known:
    def __init__(self) -> None:
        # Each word of a name, with the other words of that name.
        self._names: dict[str, set[str]] = {}
        self._from_columns: set[str] = set()
        self._numbers: dict[str, Kind] = {}
        self._birth_dates: set[tuple[int, ...]] = set()

    def add(self, value: str, kind: Kind, *, is_guess: bool = False) -> None:
        value = folded(value)
        if kind == Kind.NAME:
            self._from_columns.update(() if is_guess else _WORD.findall(value))
            self._add_name(value)
        elif kind == Kind.BIRTH_DATE and (date := date_pattern().search(value)):
            self._birth_dates.add(_date_parts(date[0]))
        elif kind in (Kind.ID, Kind.PHONE) and len(_squeezed(value)) >= SHORTEST_NUMBER:
            self._numbers[_squeezed(value)] = kind

    def _add_name(self, name: str) -> None:
        words = vocabulary()
        parts = {word for word in _WORD.findall(name) if len(word) > 1} - words.particles
        parts -= {
            name[cue.start : cue.end].rstrip(".") for cue in ScannedText(name).cues.values()
        } - words.also_names
        # A column of doctors also holds "Unknown" and "Emergency Department".
        if all(words.is_listed(part) and part not in words.also_names for part in parts):
            return
        for part in parts:
            self._names.setdefault(part, set()).update(parts - {part})

    def echoes(self, passage: ScannedText) -> Iterator[Found]:
        if self._names:
            yield from self._name_echoes(passage)
        yield from self._other_echoes(passage)

    def in_id(self, passage: ScannedText) -> Iterator[Found]:
        """An id is no sentence, so only a word that is no ordinary one counts as a name."""
        any_case = passage.is_lower_case or " " not in passage.plain
        for word in _WORD.finditer(passage.folded):
            name = self._name(word[0])
            if (
                len(name) >= SHORTEST_NAME_IN_ID
                and not vocabulary().is_ordinary(name)
                and (any_case or passage.plain[word.start()].isupper())
                and not passage.is_eponym(*word.span())
            ):
                yield Found(*word.span(), Kind.NAME)
        yield from self._other_echoes(passage)

    def _other_echoes(self, passage: ScannedText) -> Iterator[Found]:
        for pattern in _NUMBERS if self._numbers else ():
            for number in pattern.finditer(passage.folded):
                if kind := self._numbers.get(_squeezed(number[0])):
                    yield Found(*number.span(), kind)
        for date in date_pattern().finditer(passage.folded) if self._birth_dates else ():
            if _date_parts(date[0]) in self._birth_dates:
                yield Found(*date.span(), Kind.BIRTH_DATE)

    def _name(self, word: str) -> str:
        """Also from a genitive without its apostrophe."""
        return next((it for it in (word, word.removesuffix("s")) if it in self._names), "")

    def _name_echoes(self, passage: ScannedText) -> Iterator[Found]:
        last = None
        for word in _WORD.finditer(passage.folded):
            if not (name := self._name(word[0])):
                continue
            if (
                last
                and last[0] in self._names[name]
                and passage.plain[last.start()].isupper() == passage.plain[word.start()].isupper()
                and _IN_ONE_NAME.fullmatch(passage.folded, last.end(), word.start())
            ):
                yield Found(last.start(), word.end(), Kind.NAME)
            elif self._may_be(passage, word, name) and _is_meant_as_name(passage, word, name):
                yield Found(*word.span(), Kind.NAME)
            last = word

    def _may_be(self, passage: ScannedText, word: re.Match[str], name: str) -> bool:
        """That a guess is written in small letters elsewhere speaks against it."""
        has_no_use_for_case = passage.is_lower_case or " " not in passage.plain
        return name in self._from_columns or has_no_use_for_case or passage.plain[word.start()].isupper()


def _is_meant_as_name(passage: ScannedText, word: re.Match[str], name: str) -> bool:
    """Mr. Small's "small effusion" and Mrs. Brown's "brown tumour" stay."""
    words, (start, end) = vocabulary(), word.span()
    written, is_listed = passage.plain[start:end], words.is_listed(name)
    if passage.is_eponym(start, end) or (is_listed and name != word[0]):
        return False
    # A path has no sentences, and no use for capitals.
    if not is_listed and (" " not in passage.plain or passage.dictionary_word(start, end) >= Word.UNKNOWN):
        return True
    cue, before = passage.cue_before(start), passage.word_before(start)
    if cue and cue.role in ("title", "name field", "signer") and name not in words.grammar - words.also_names:
        # "PRIOR MR. SMALL EFFUSION."
        return not (is_listed and passage.plain[cue.start : cue.end].rstrip(".") in ("MR", "MS"))
    if is_listed and name not in words.also_names:
        return False
    if (
        written[0].isupper()
        and not is_listed
        and (written.istitle() or passage.dictionary_word(start, end) >= Word.EITHER)
    ):
        return True
    if written.istitle() and before:
        return True
    acts = words.does.match(passage.folded, end) and (not before or not is_listed or bool(cue))
    is_addressed = before in words.towards and words.message.search(
        passage.folded, *passage.sentence(start, end)
    )
    return bool(
        acts
        or (is_addressed and (not is_listed or re.match(r"[.,;]| (?:at|on|by)\b|$", passage.folded[end:])))
    )


def _squeezed(value: str) -> str:
    return "".join(filter(str.isalnum, value))


def _date_parts(date: str) -> tuple[int, ...]:
    """The same for one date in any order or spelling."""
    if date.isdigit():
        date = f"{date[:4]} {date[4:6]} {date[6:]}"
    months = vocabulary().months
    numbers = [int(part) % 100 for part in re.findall(r"\d+", date)]
    return tuple(sorted(numbers + [months[word] for word in _WORD.findall(date) if word in months]))
