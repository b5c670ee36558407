"""Which section each sentence of a report belongs to."""

import re
from typing import NamedTuple

from mlcore.text.headings import HEADINGS_REMEMBERED, LONGEST_HEADING, REQUEST, Doubt
from mlcore.text.languages import Language
from mlcore.text.memory import remembered
from mlcore.text.sentences import SentenceSplitter
from mlcore.text.tokens import TOKEN, Range

# Start, end and section. The section is None outside every known heading.
Sentence = tuple[int, int, str | None]
# A section, the end of its heading, and its sentences.
_Block = tuple[str | None, int, list[Range]]

_BODY = ("findings", "impression")
# These say what they have to say in a sentence.
_BRIEF = ("comparison", "technique")
_HEADING_END = re.compile(r"[:–—-](?:(?<=:)|(?<=\s.)\s)\s*")
_LOOSE_DASHES = (" -", "\t-", "–", "—")
_NUMBERING = re.compile(r"(?:[-–*•]|\d{1,2}[.)](?!\d))\s*")
# A sentence up to the last place where a heading may end. The rest has no say, and seldom repeats.
_OPENING = re.compile(f"(?s:.*){_HEADING_END.pattern}(?:{_NUMBERING.pattern})?")
_FIELD = re.compile(r"[^\n:.,;]{1,45}:")


class _Heading(NamedTuple):
    """Positions count from the start of its sentence."""

    section: str
    # Where the words before it end.
    before_end: int
    end: int
    # Where its section's text starts.
    body: int
    doubt: Doubt = Doubt.NONE


class Outliner:
    """Splits a report into sentences, without the headings, and names the section of each."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._splitter = SentenceSplitter(language)
        self._headings = self._splitter.headings
        self._heading_ending = remembered(self._find_heading, HEADINGS_REMEMBERED)
        self._headings_in = remembered(self._find_headings, HEADINGS_REMEMBERED)

    def outline(self, text: str) -> list[Sentence]:
        sentences = self._splitter.split(text)
        headings = self._headings_by_start(text, sentences)
        ranges: list[Range] = []
        blocks: list[_Block] = [(None, 0, ranges)]
        for sentence in sentences:
            if sentence[0] not in headings:
                ranges.append(sentence)
                continue
            start, end = sentence
            rest = start
            for section, before_end, heading_end, body, _ in headings[start]:
                if rest < start + before_end:
                    ranges.append((rest, start + before_end))
                blocks.append((section, start + heading_end, ranges := []))
                rest = start + body
            if rest < end:
                ranges.append((rest, end))
        return self._close_sections(text, blocks)

    def _headings_by_start(self, text: str, sentences: list[Range]) -> dict[int, list[_Heading]]:
        found = {}
        is_doubtful = False
        has_dash = any(map(text.__contains__, _LOOSE_DASHES))
        for start, end in sentences:
            sentence = text[start:end]
            is_unstopped = sentence[-1] != "."
            if (":" in sentence or is_unstopped or has_dash) and (opening := _OPENING.match(sentence)):
                if headings := self._headings_in(opening[0]):
                    found[start] = headings
                    is_doubtful = is_doubtful or headings[0].doubt is not Doubt.NONE or len(headings) > 1
            elif is_unstopped and (section := self._headings.section_of(sentence)):
                found[start] = [_Heading(section, 0, len(sentence), len(sentence))]
        return _without_wrong_guesses(found) if is_doubtful else found

    def _find_headings(self, opening: str) -> list[_Heading]:
        headings = []
        body = 0
        for mark in _HEADING_END.finditer(opening):
            reach = max(body, mark.start() - LONGEST_HEADING)
            section, offset, doubt = self._heading_ending(opening[reach : mark.start()])
            if section is None or ((doubt is not Doubt.NONE or reach + offset > body) and mark[0][0] != ":"):
                continue
            before_end = body + len(opening[body : reach + offset].rstrip())
            numbering = _NUMBERING.match(opening, mark.end())
            body = numbering.end() if numbering else mark.end()
            headings.append(_Heading(section, before_end, mark.start(), body, doubt))
        return headings

    def _find_heading(self, before: str) -> tuple[str | None, int, Doubt]:
        """The known heading that `before` ends with. After other words it needs a capital."""
        if section := self._headings.section_of(before):
            return section, 0, Doubt.NONE
        for word in list(re.finditer(r"(\S+)\s+(?=\w)", before))[-self._headings.most_words :]:
            heading = before[word.end() :]
            section = self._headings.listed(heading)
            if section and self._stands_out(heading, word[1], section):
                return section, word.end(), Doubt.NONE
        section, doubt = self._headings.guess(before)
        return section, 0, doubt

    def _stands_out(self, heading: str, previous: str, section: str) -> bool:
        if not heading[0].isupper() or self._language.is_connector(previous):
            return False
        if previous[-1] in ",;":
            return True
        if previous.isupper() and heading.isupper():
            return section in _BODY
        return heading.isupper() or not (self._language.capitalises_nouns and previous.islower())

    def _close_sections(self, text: str, blocks: list[_Block]) -> list[Sentence]:
        """Many reports give their findings no heading, so a section before them must end by itself."""
        last = {section: number for number, (section, _, _) in enumerate(blocks)}
        findings, impression = last.get("findings", -1), last.get("impression", -1)
        sentences: list[Sentence] = []
        body = None
        for number, (section, heading_end, ranges) in enumerate(blocks):
            length = len(ranges)
            if section in _BODY:
                body = section
            elif section and length > 1 and (number > findings or section == "family"):
                inline = "\n" not in text[heading_end : ranges[0][0]]
                is_last = number == len(blocks) - 1
                may_hold_findings = is_last or blocks[number + 1][0] in (*_BODY, "recommendation")
                length = _paragraph_length(
                    text, ranges, one_line=inline and (may_hold_findings or number > impression)
                )
                # With no other place for the findings, they follow this section's first sentence.
                must_hold_findings = is_last and body is None and not blocks[0][2] and length == len(ranges)
                if section in _BRIEF or (inline and (section == "family" or must_hold_findings)):
                    length = 1
                elif may_hold_findings and section in REQUEST:
                    length = next((n for n in range(1, length) if self._reports(text, ranges[n])), length)
            for start, end in ranges:
                sentences.append((start, end, section if length > 0 else body))
                length -= 1
        return sentences

    def _reports(self, text: str, sentence: Range) -> bool:
        """Whether a sentence is worded as findings are, and a request is not."""
        classes = frozenset().union(*map(self._language.classes, TOKEN.findall(text, *sentence)))
        return "reporting" in classes and classes.isdisjoint(REQUEST)


def _without_wrong_guesses(found: dict[int, list[_Heading]]) -> dict[int, list[_Heading]]:
    has_findings = any(heading.section == "findings" for headings in found.values() for heading in headings)
    allowed = list(Doubt) if has_findings else [Doubt.NONE, Doubt.SOME]
    kept: dict[int, list[_Heading]] = {}
    for start, headings in found.items():
        for heading in headings:
            if heading.doubt in allowed:
                kept.setdefault(start, []).append(heading)
                allowed = [Doubt.NONE] if heading.section in _BODY else allowed
    return kept


def _paragraph_length(text: str, ranges: list[Range], *, one_line: bool) -> int:
    for length in range(1, len(ranges)):
        start = ranges[length][0]
        between = text[ranges[length - 1][1] : start]
        new_field = between.endswith("\n") and _FIELD.match(text, start)
        # An indented line, or an item of a list, goes on from the line above.
        new_line = one_line and between.endswith(("\n", "\n "))
        if between.count("\n") > 1 or new_field or new_line:
            return length
    return len(ranges)
