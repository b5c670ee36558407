"""Where sentences end, in text that may be hard-wrapped, in capitals, or a list with no full stops."""

import re

from mlcore.text.headings import Headings
from mlcore.text.languages import Language
from mlcore.text.memory import remembered
from mlcore.text.tokens import BOX, Range, fold

_BREAK = re.compile(r"[.!?\n•](?<!\d\.(?=\d))((?<![\n•])[.!?)\]\"»”]*+(?: \. [ .]*\.|))?\s*+")
_LAST_WORD = re.compile(r"(?<!\w)(?:[^\W\d]\. ?)*[\w\u0300-\u036f]++$")
_ONE_LETTER = re.compile(r"(?<!\w)[^\W\d]")
_INITIAL = re.compile(r"[^\W\d]\.")
_SHORT_ABBREVIATION = re.compile(r"[^\W\d]{1,3}\b")
_ITEM = re.compile(r"(?:[-–—*•>]+|\(?\d{1,2}[.)/](?!\d)|\d{1,2} ?[-–] |\(?[a-z]\)) *")
_FIELD = re.compile(r"[^\W\d][^\n:.,;]{0,45}:(?!\d)")
_FIRST_WORD = re.compile(r"\S{0,40}")
_LONE_WORD = re.compile(r"\w{1,12}(?= *(?:[.,;\r\n]|$))")
_LINE_IN_CAPITALS = re.compile(r"[^\n.a-zα-ω]{5,60}\n")
_RUNS_TO_A_STOP = re.compile(r"(?:[^\n.:]{0,200}\n){0,6}?[^\n.:]{0,200}\.")
# No one wraps narrower than the first; a full line as wide as the second is wrapped even with no stop.
_NARROWEST_WRAP, _USUAL_WRAP = 20, 60
_NARROWEST_DOUBLE_SPACED = 35
# A field with more text than a "yes" or "none" may run on.
_LONGEST_VALUE = 10
_ELLIPSIS = 3


class SentenceSplitter:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._abbreviations = {_spelt(word) for word in language.abbreviations}
        self._final_abbreviations = {_spelt(word) for word in language.final_abbreviations}
        self._conjunctions = {
            word
            for word in language.plain_set(language.cues["or"] + language.cues["and"])
            if word[1:].isalpha()
        }
        self.headings = Headings(language)
        self._plain = remembered(language.plain)
        self._is_connector = language.is_connector
        self._stop_after = remembered(self._kind_of_stop)

    def split(self, text: str) -> list[Range]:
        sentences: list[Range] = []
        start = len(text) - len(text.lstrip())
        width = max(map(len, text.split("\n")))
        for mark in _BREAK.finditer(text, start):
            at, after = mark.span()
            sign = text[at]
            if sign == ".":
                if after - at > 2 and self._is_leader(text, at, after):
                    continue
                kind = self._stop_after(text[at - 10 if at - 10 > start else start : at])
                if kind is None and text[start].isalpha():
                    sentences.append((start, mark.end(1)))
                    start = after
                    continue
                ends = kind is None or self._stop_ends(text, at, after, kind)
            elif sign == "\n":
                ends = self._line_ends(text, start, at, after, width)
            else:
                ends = sign != "?" or (at > start and self._question_ends(text, at, after))
            if ends:
                _add(sentences, text, start, after if sign != "•" else at)
                start = after
        if start < len(text):
            _add(sentences, text, start, len(text))
        return sentences

    def _is_leader(self, text: str, at: int, after: int) -> bool:
        """Whether these are the dots that lead from a form's field to its answer."""
        dots = text.count(".", at, after)
        if dots < _ELLIPSIS or text.count("\n", at, after):
            return False
        return dots > _ELLIPSIS or self._is_answer(text, after)

    def _kind_of_stop(self, before: str) -> str | None:
        word = _LAST_WORD.search(before)
        if word is None:
            return None
        whole = _spelt(word[0])
        last = whole.rpartition(".")[2]
        if whole in self._abbreviations or last in self._abbreviations:
            return "abbreviation"
        if whole in self._final_abbreviations or last in self._final_abbreviations:
            return "final"
        if last.isdigit():
            previous = before[: word.start()].split()
            ordinal = self._language.ordinals_take_a_stop and len(last) < 3 and previous
            return "abbreviation" if ordinal and self._language.is_connector(previous[-1]) else "number"
        return "initial" if len(last) == 1 else None

    def _stop_ends(self, text: str, at: int, after: int, kind: str) -> bool:
        breaks = text.count("\n", at, after)
        if breaks > (2 if kind == "abbreviation" else 1) or (breaks and _opens_item(text, after)):
            return True
        following = text[after : after + 1]
        if kind == "abbreviation" or following in (",", ";", ":"):
            return False
        # The first stop of "e.g." or "f.eks."
        if _ONE_LETTER.match(text, at - 1) and (
            _INITIAL.match(text, after) or (after == at + 1 and _SHORT_ABBREVIATION.match(text, after))
        ):
            return False
        if kind == "number":
            return not (self._language.ordinals_take_a_stop and following.islower())
        return not (following.islower() or following.isdigit() or self._continues(text, after))

    def _question_ends(self, text: str, at: int, after: int) -> bool:
        """Neither the hedge of "?pneumonia" nor the question of "Pneumonia? No." ends a sentence."""
        if after == at + 1 and text[at - 1] in " (":
            return False
        return not (self._is_answer(text, after) or BOX.match(text, after))

    def _is_answer(self, text: str, at: int) -> bool:
        word = _LONE_WORD.match(text, at)
        return word is not None and "answer" in self._language.classes(word[0])

    def _line_ends(self, text: str, start: int, at: int, after: int, width: int) -> bool:
        blank_lines = text.count("\n", at, after) - 1
        field = _FIELD.match(text, after)
        if field and (blank_lines or self.headings.section_of(field[0][:-1])):
            return True
        line_start = text.rfind("\n", 0, at) + 1
        line = text[max(line_start, start) : at].strip()
        if not line or after == len(text) or blank_lines > 1 or _ITEM.match(text, after):
            return True
        open_ended = self._is_open_ended(line, start > line_start)
        if field:
            return not (open_ended or (text[after].islower() and text[start].isupper() and ":" not in line))
        if self.headings.section_of(line):
            return True
        if open_ended or self._continues(text, after):
            return False
        if line[-1] == ":":
            return bool(blank_lines) and not self._is_answer(text, after)
        word = _first_word(text, after)
        if not text[start].islower() and word[0].islower():
            return False
        if word[0].isupper() and word[1:2].islower() and not self._language.capitalises_nouns:
            return True
        if not line.isupper() and _LINE_IN_CAPITALS.match(text, after) and word.isupper():
            return True
        # Case tells nothing here. A line was wrapped if the next word would not have fitted on it.
        is_full = width >= _NARROWEST_WRAP and at - line_start + 1 + len(word) > width
        if blank_lines:
            # Some systems put a blank line after every line, wrapped or not.
            if "within" in self._language.classes(word):
                return False
            return not (is_full and width >= _NARROWEST_DOUBLE_SPACED and _RUNS_TO_A_STOP.match(text, after))
        if not is_full:
            return start >= line_start or not _RUNS_TO_A_STOP.match(text, after)
        return (
            width < _USUAL_WRAP
            and ":" not in line[:-_LONGEST_VALUE]
            and not _RUNS_TO_A_STOP.match(text, after)
        )

    def _is_open_ended(self, line: str, follows_a_stop: bool) -> bool:
        *before, last = (word[-30:] for word in line.rsplit(None, 2)[-2:])
        if "answer" in self._language.classes(last) and (
            self._is_connector(before[0]) if before else follows_a_stop
        ):
            # The "no" of "there is no" answers nothing, and waits for its noun.
            return "opener" in self._language.classes(last)
        return line[-1] in ",(/'’+" or (len(last) > 1 and self._is_connector(last))

    def _continues(self, text: str, at: int) -> bool:
        return self._plain(_first_word(text, at)) in self._conjunctions


def _first_word(text: str, at: int) -> str:
    word = _FIRST_WORD.match(text, at)
    return word[0] if word else ""


def _opens_item(text: str, at: int) -> bool:
    return bool(_ITEM.match(text, at) or _FIELD.match(text, at))


def _spelt(abbreviation: str) -> str:
    return fold(abbreviation).replace(" ", "").rstrip(".")


def _add(sentences: list[Range], text: str, start: int, end: int) -> None:
    if not text[start : start + 1].isalpha() and (item := _ITEM.match(text, start, end)):
        start = item.end()
    sentence = text[start:end].rstrip()
    if sentence.strip(".!?"):
        sentences.append((start, start + len(sentence)))
