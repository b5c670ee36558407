"""Which section each sentence of a report belongs to."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlcore.text.languages import Language
from mlcore.text.sentences import SentenceSplitter
from mlcore.text.tokens import Range

# Start, end and section. The section is None outside every known heading.
Sentence = tuple[int, int, str | None]
# A section, the end of its heading, and its sentences.
_Block = tuple[str | None, int, list[Range]]

_LONGEST_HEADING = 50
LONGEST_REMEMBERED = 300
_HEADINGS_REMEMBERED = 10_000
_BODY = ("findings", "impression")
_HEADING_END = re.compile(r"[:–—-](?:(?<=:)|(?<=\s.)\s)\s*")
_NUMBERING = re.compile(r"(?:[-–*•]|\d{1,2}[.)](?!\d))\s*")
_FIELD = re.compile(r"[^\n:.,;]{1,45}:")


class _Heading(NamedTuple):
    """Positions count from the start of its sentence."""

    section: str
    # Where the words before it end.
    before_end: int
    end: int
    # Where its section's text starts.
    body: int


class Outliner:
    """Splits a report into sentences, without the headings, and names the section of each."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._splitter = SentenceSplitter(language)
        self._sections = {
            heading: section
            for section, headings in language.headings.items()
            for heading in language.plain_set(headings)
        }
        self._longest = max(heading.count(" ") for heading in self._sections) + 1
        self._heading_ending = lru_cache(_HEADINGS_REMEMBERED)(self._find_heading)
        self._headings_in_short = lru_cache(_HEADINGS_REMEMBERED)(self._headings_in)

    def outline(self, text: str) -> list[Sentence]:
        blocks: list[_Block] = [(None, 0, [])]
        for start, end in self._splitter.split(text):
            find = self._headings_in_short if end - start <= LONGEST_REMEMBERED else self._headings_in
            rest = start
            for section, before_end, heading_end, body in find(text[start:end]):
                if rest < start + before_end:
                    blocks[-1][2].append((rest, start + before_end))
                blocks.append((section, start + heading_end, []))
                rest = start + body
            if rest < end:
                blocks[-1][2].append((rest, end))
        return _close_sections(text, blocks)

    def _headings_in(self, sentence: str) -> list[_Heading]:
        marks = list(_HEADING_END.finditer(sentence))
        if not marks and sentence[-1] != "." and (section := self._look_up(sentence)):
            return [_Heading(section, 0, len(sentence), len(sentence))]
        headings = []
        body = 0
        for mark in marks:
            reach = max(body, mark.start() - _LONGEST_HEADING)
            section, offset = self._heading_ending(sentence[reach : mark.start()])
            if section is None or (reach + offset > body and mark[0][0] != ":"):
                continue
            before_end = body + len(sentence[body : reach + offset].rstrip())
            numbering = _NUMBERING.match(sentence, mark.end())
            body = numbering.end() if numbering else mark.end()
            headings.append(_Heading(section, before_end, mark.start(), body))
        return headings

    def _find_heading(self, before: str) -> tuple[str | None, int]:
        """The known heading that `before` ends with. After other words it needs a capital."""
        if section := self._look_up(before):
            return section, 0
        for word in list(re.finditer(r"(\S+)\s+(?=\w)", before))[-self._longest :]:
            heading = before[word.end() :]
            section = self._look_up(heading)
            if section and self._stands_out(heading, word[1], section):
                return section, word.end()
        return None, 0

    def _stands_out(self, heading: str, previous: str, section: str) -> bool:
        if not heading[0].isupper() or self._language.is_connector(previous):
            return False
        if previous[-1] in ",;":
            return True
        if previous.isupper() and heading.isupper():
            return section in _BODY
        return heading.isupper() or not (self._language.capitalises_nouns and previous.islower())

    def _look_up(self, heading: str) -> str | None:
        return self._sections.get(self._language.plain(heading)) if len(heading) <= _LONGEST_HEADING else None


def _close_sections(text: str, blocks: list[_Block]) -> list[Sentence]:
    """Many reports give their findings no heading, so a section before them must end by itself."""
    last = {section: number for number, (section, _, _) in enumerate(blocks)}
    findings, impression = (last.get(section, -1) for section in _BODY)
    sentences: list[Sentence] = []
    for number, (section, heading_end, ranges) in enumerate(blocks):
        if (
            len(ranges) < 2
            or section is None
            or section in _BODY
            or (number < findings and section != "family")
        ):
            sentences += [(start, end, section) for start, end in ranges]
            continue
        inline = "\n" not in text[heading_end : ranges[0][0]]
        # With no other place for the findings, they follow this section's first sentence.
        holds_findings = max(findings, impression) < 0 and number == len(blocks) - 1 and not blocks[0][2]
        length = _paragraph_length(text, ranges, one_line=inline and number > impression)
        if inline and (section == "family" or (holds_findings and length == len(ranges))):
            length = 1
        sentences += [(start, end, section if i < length else None) for i, (start, end) in enumerate(ranges)]
    return sentences


def _paragraph_length(text: str, ranges: list[Range], *, one_line: bool) -> int:
    for length in range(1, len(ranges)):
        start = ranges[length][0]
        between = text[ranges[length - 1][1] : start]
        new_field = between.endswith("\n") and _FIELD.match(text, start)
        if between.count("\n") > (0 if one_line else 1) or new_field:
            return length
    return len(ranges)
