"""A report's findings, numbers and stated values."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial

from mlcore.annotation import Finding, agreeing, joined_ranges
from mlcore.rules.findings.drafts import Details, Draft
from mlcore.rules.findings.linking import Linker
from mlcore.rules.findings.numbers import current_value
from mlcore.rules.findings.phrases import PRONOUNS, Named
from mlcore.rules.findings.pieces import Piece, mark_addenda, pieces_of
from mlcore.rules.findings.sentence import Describer, Description
from mlcore.rules.findings.stated import Scan
from mlcore.rules.findings.values import ValueReader, blank_scan
from mlcore.rules.findings.wording import wording
from mlcore.rules.mentions import Mention, RuleResult, StatedValue
from mlcore.scheme import (
    ABSENT,
    AXES,
    CHANGE,
    PRESENT,
    PRIOR_SIZE,
    SIDE,
    SIZE,
    UNCERTAIN,
    Scheme,
    Value,
    number_text,
)
from mlcore.text import Range

_SENTENCES_REMEMBERED = 20_000
# A sentence of no more characters than this may be a title: "LEFT BREAST."
_SHORT = 16
_ASSERTED = frozenset([PRESENT, UNCERTAIN])
_GOING_ON = frozenset([*PRONOUNS, "at"])
_DIGIT = re.compile(r"\d")


class DetailRules:
    """Safe to share between threads."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._wording = wording(scheme.language)
        self._values = ValueReader(scheme)
        self._describer = Describer(scheme)
        self._owners = {label.key: _owner(scheme, label.key) for label in scheme.labels if label.HAS_PRESENCE}
        # What has resolved is a row only where that can be said.
        can_say = "resolved" in scheme.detail_types[CHANGE].options
        self._may_resolve = {
            key for key, label in scheme.detailed.items() if can_say and CHANGE in label.details
        }
        self._planned = {label.key for label in scheme.labels if label.planned}
        self._scan = lru_cache(_SENTENCES_REMEMBERED)(self._values.read)
        self._described = lru_cache(_SENTENCES_REMEMBERED)(self._describe)

    def added_to(self, result: RuleResult, text: str, sections: Sequence[str | None]) -> RuleResult:
        """The result with its findings, numbers and values. `sections` are those of its sentences."""
        labels, mentions, scheme = result.labels, result.mentions, self._scheme
        has_findings = not _ASSERTED.isdisjoint(map(labels.get, scheme.detailed))
        findings: tuple[Finding, ...] | None = () if scheme.detailed else None
        if has_findings or scheme.numbers:
            pieces = pieces_of(text, result.sentences, sections)
            if self._wording.may_correct(text):
                first = next((piece.end for piece, scan in self._scans(pieces) if scan.stated), 0)
                mark_addenda(text, pieces, first, self._wording.language)
            if has_findings:
                findings = agreeing(scheme, labels, self._findings(text, pieces, mentions))
            if scheme.numbers and (numbers := list(self._numbers(pieces, labels))):
                labels = labels | {it.label: it.state for it in numbers}
                labels = {key: labels[key] for key in scheme.by_key if key in labels}
                mentions = tuple(sorted([*mentions, *numbers], key=lambda mention: mention.range))
        values = partial(self._stated_values, text, result.sentences, sections)
        return RuleResult(labels, mentions, result.sentences, findings, values)

    def _scans(self, pieces: list[Piece]) -> list[tuple[Piece, Scan]]:
        return [(piece, scan) for piece in pieces if (scan := self._scan(piece.text))]

    def _stated_values(
        self, text: str, sentences: Sequence[Range], sections: Sequence[str | None]
    ) -> tuple[StatedValue, ...]:
        return tuple(
            StatedValue(key, value, (piece.start + start, piece.start + end), piece.sentence)
            for piece, scan in self._scans(pieces_of(text, sentences, sections))
            for key, value, (start, end) in self._values.offered(scan)
        )

    def _numbers(self, pieces: list[Piece], labels: Mapping[str, str]) -> Iterator[Mention]:
        """A mention for each number label that has a value, which is its state."""
        scans = self._scans(pieces)
        for key, label in self._scheme.numbers.items():
            if label.applies(labels) and (found := current_value(key, scans, self._wording)):
                piece, value = found
                start, end = (piece.start + at for at in value.range)
                yield Mention(key, number_text(float(value.value[0])), (start, end), piece.sentence)

    def _findings(self, text: str, pieces: list[Piece], mentions: Sequence[Mention]) -> list[Finding]:
        findings: list[Finding] = []
        for draft in self._drafts(text, pieces, mentions):
            for finding in self._finished(draft):
                # Rows that differ only in a detail that nobody asks for are one.
                if SIZE in draft.details or findings[-1:] != [finding]:
                    findings.append(finding)
        return findings

    def _drafts(self, text: str, pieces: list[Piece], mentions: Sequence[Mention]) -> list[Draft]:
        starts = [piece.start for piece in pieces]
        for it in mentions:
            if owner := self._owners.get(it.label):
                piece = pieces[bisect_right(starts, it.range[0]) - 1]
                piece.mentions += (
                    Named(owner, it.state, (it.range[0] - piece.start, it.range[1] - piece.start)),
                )
                if owner in self._scheme.detailed:
                    piece.tells = piece.tells or it.state != ABSENT or self._has_resolved(owner, piece)
        # An addendum is read last, even where it stands first.
        pieces = sorted(pieces, key=lambda piece: piece.corrects)
        last = max((at for at, piece in enumerate(pieces) if piece.tells), default=-1)
        linker = Linker(text, self._scheme.detailed, self._planned)
        for at, piece in enumerate(pieces):
            if not (is_following := linker.is_following) and at > last:
                break
            # Most sentences bear on no finding, and are not worth describing.
            if (
                piece.tells
                or (is_following and self._goes_on(piece))
                or self._leads_up(piece, pieces[at + 1 : at + 3])
            ):
                linker.read(piece, self._described(piece.text, piece.mentions))
            else:
                linker.pass_over(piece, is_following and self._changes_subject(piece))
        return linker.drafts.all

    def _has_resolved(self, label: str, piece: Piece) -> bool:
        scan = self._scan(piece.text) if label in self._may_resolve else None
        return scan is not None and any(it.value == "resolved" for it in scan.stated)

    def _goes_on(self, piece: Piece) -> bool:
        """Whether a sentence after a finding may say more of it, or of others like it."""
        if piece.mentions:
            return False
        text = piece.text
        if not _DIGIT.search(text) and (self._changes_subject(piece) or self._wording.opens_afresh(text)):
            return False
        return self._scan(text) is not None

    def _leads_up(self, piece: Piece, following: list[Piece]) -> bool:
        """Whether a sentence may be a title, or say where or how large a finding after it is."""
        text = piece.text
        if ":" in text or (not piece.mentions and (text[-1] != "." or len(text) <= _SHORT)):
            return True
        if not (following and (following[0].tells or following[-1].tells)):
            return False
        later = following[0] if following[0].tells else following[-1]
        # "There is a lesion. It is 8 mm. This is a cyst."
        if "same" in self._wording.marks_of(later.text.partition(" ")[0]):
            return True
        # "The left kidney is small. There is a cyst."
        if piece.mentions or later is not following[0]:
            return False
        marks = map(self._wording.marks_of, text.split())
        has_organ = any("organ" in it and ("region" not in it or _DIGIT.search(text)) for it in marks)
        scan = self._scan(text) if has_organ else None
        return scan is not None and any(it.key == SIDE for it in scan.stated)

    def _changes_subject(self, piece: Piece) -> bool:
        """Whether it opens with another thing, and not with "it" or "in the"."""
        for marks in map(self._wording.marks_of, piece.text.rstrip(".").split()):
            if not _GOING_ON.isdisjoint(marks):
                return bool(piece.mentions) and "same" not in marks
            if "organ" in marks or "thing" in marks:
                return True
        return bool(piece.mentions)

    def _describe(self, sentence: str, mentions: tuple[Named, ...]) -> Description:
        return self._describer.describe(sentence, self._scan(sentence) or blank_scan(sentence), mentions)

    def _finished(self, draft: Draft) -> Iterator[Finding]:
        asked = self._scheme.detailed[draft.label].details
        given = draft.details
        if draft.state == ABSENT:
            if draft.label not in self._may_resolve:
                return
            # The size of what has resolved is the one that it had.
            if SIZE in given:
                given.setdefault(PRIOR_SIZE, given.pop(SIZE))
        elif draft.value(CHANGE) == "resolved":
            del given[CHANGE]
        if change := draft.change:
            given[CHANGE] = change
        given = {key: given[key] for key in asked if key in given}
        if (
            SIDE in given
            and given[SIDE].value == "both"
            and "both" not in self._scheme.detail_types[SIDE].options
        ):
            for side in ("left", "right"):
                yield self._finding(draft, given | {SIDE: given[SIDE]._replace(value=side)})
        else:
            yield self._finding(draft, given)

    def _finding(self, draft: Draft, given: Details) -> Finding:
        details: dict[str, Value] = {}
        for key, (value, _, _) in given.items():
            if isinstance(value, str):
                details |= {key: value} if value in self._scheme.detail_types[key].options else {}
            elif numbers := self._values.measures.in_own_unit(key, value):
                details |= {key: max(numbers), AXES: numbers} if key == SIZE else {key: max(numbers)}
        evidence = {key: joined_ranges(it.evidence) for key, it in given.items() if key in details}
        state = PRESENT if draft.state == ABSENT else draft.state
        return Finding(draft.label, state, joined_ranges(draft.ranges), details, evidence=evidence)


def _owner(scheme: Scheme, key: str) -> str:
    """The label whose finding a mention of this one is: itself, or the nearest above it that has details."""
    label = scheme.by_key[key]
    while not label.details and label.parent and "up" in label.propagate:
        label = scheme.by_key[label.parent]
    return label.key if label.details else key
