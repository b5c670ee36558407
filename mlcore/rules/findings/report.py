"""A report's findings, numbers and stated values."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from mlcore.annotation import Finding, agreeing, joined_ranges
from mlcore.rules.findings.drafts import Details, Draft
from mlcore.rules.findings.linking import Linker
from mlcore.rules.findings.numbers import Scanned, current_value
from mlcore.rules.findings.phrases import Named
from mlcore.rules.findings.sentence import Describer, Description
from mlcore.rules.findings.values import Scan, ValueReader, word_ranges
from mlcore.rules.findings.wording import wording
from mlcore.rules.mentions import Mention, RuleResult, StatedValue
from mlcore.rules.ratings import addenda_of
from mlcore.scheme import ABSENT, AXES, CHANGE, PRESENT, PRIOR_SIZE, SIDE, SIZE, Scheme, Value, number_text
from mlcore.text import TOKEN, Range
from mlcore.text.patterns import END, START

_SENTENCES_REMEMBERED = 20_000
# A longer sentence is read in pieces, which keeps a report with no full stops linear.
_LONGEST_PIECE = 700


class DetailRules:
    """Safe to share between threads."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._wording = wording(scheme.language)
        self._values = ValueReader(scheme)
        self._describer = Describer(scheme)
        self._owners = {label.key: _owner(scheme, label.key) for label in scheme.labels if label.HAS_PRESENCE}
        self._counted = {key for key, owner in self._owners.items() if owner in scheme.detailed}
        self._planned = {label.key for label in scheme.labels if label.planned}
        self._scan = lru_cache(_SENTENCES_REMEMBERED)(self._values.read)
        self._described = lru_cache(_SENTENCES_REMEMBERED)(self._describe)

    def added_to(self, result: RuleResult, text: str, sections: Sequence[str | None]) -> RuleResult:
        """The result with its findings, numbers and values. `sections` are those of its sentences."""
        scanned = self._scanned(text, result.sentences, sections)
        values = [
            StatedValue(key, value, (piece[0] + start, piece[0] + end), sentence)
            for piece, sentence, _, scan, _ in scanned
            if scan
            for key, value, (start, end) in scan.offered
        ]
        labels, mentions = result.labels, result.mentions
        if self._scheme.numbers and (numbers := list(self._numbers(scanned, labels))):
            labels = labels | {it.label: it.state for it in numbers}
            labels = {key: labels[key] for key in self._scheme.by_key if key in labels}
            mentions = tuple(sorted([*mentions, *numbers], key=lambda mention: mention.range))
        findings = self._findings(text, scanned, mentions, labels) if self._scheme.detailed else None
        return RuleResult(labels, mentions, result.sentences, findings, tuple(values))

    def _scanned(
        self, text: str, sentences: Sequence[Range], sections: Sequence[str | None]
    ) -> list[Scanned]:
        scanned = [
            Scanned(piece, sentence, section, self._scan(text[piece[0] : piece[1]]))
            for sentence, section in zip(sentences, sections, strict=True)
            for piece in (
                (sentence,) if sentence[1] - sentence[0] <= _LONGEST_PIECE else _pieces(text, *sentence)
            )
        ]
        if not any(it.scan.may_correct for it in scanned if it.scan):
            return scanned
        first = next((it.range[1] for it in scanned if it.scan and it.scan.stated), 0)
        addenda = addenda_of(text, sentences, first, self._wording.language)
        starts = [start for start, _ in addenda]
        return [
            it._replace(
                corrects=(at := bisect_right(starts, it.range[1])) > 0 and it.range[1] <= addenda[at - 1][1]
            )
            for it in scanned
        ]

    def _numbers(self, scanned: Sequence[Scanned], labels: Mapping[str, str]) -> Iterator[Mention]:
        """A mention for each number label that has a value, which is its state."""
        for key, label in self._scheme.numbers.items():
            if label.applies(labels) and (found := current_value(key, scanned, self._wording)):
                piece, value = found
                start, end = (piece.range[0] + at for at in value.range)
                yield Mention(key, number_text(float(value.value[0])), (start, end), piece.sentence)

    def _findings(
        self, text: str, scanned: Sequence[Scanned], mentions: Sequence[Mention], labels: Mapping[str, str]
    ) -> tuple[Finding, ...]:
        if not any(labels.get(key) in label.assertions for key, label in self._scheme.detailed.items()):
            return ()
        findings: list[Finding] = []
        for draft in self._drafts(text, scanned, mentions):
            for finding in self._finished(draft):
                # Rows that differ only in a detail that nobody asks for are one.
                if SIZE in draft.details or findings[-1:] != [finding]:
                    findings.append(finding)
        return agreeing(self._scheme, labels, findings)

    def _drafts(self, text: str, scanned: Sequence[Scanned], mentions: Sequence[Mention]) -> list[Draft]:
        starts = [it.range[0] for it in scanned]
        named: dict[int, list[Named]] = {}
        telling = set()
        for it in mentions:
            if it.label in self._owners:
                start = starts[bisect_right(starts, it.range[0]) - 1]
                words = it.range[0] - start, it.range[1] - start
                named.setdefault(start, []).append(Named(self._owners[it.label], it.state, words))
                telling |= {start} if it.label in self._counted and it.state != ABSENT else set()
        linker = Linker(text, self._scheme.detailed, self._planned)
        # An addendum is read last, even where it stands first.
        for (start, end), _, section, scan, corrects in sorted(scanned, key=lambda it: it.corrects):
            if scan or start in telling or linker.is_following:
                description = self._described(text[start:end], tuple(named.get(start, ())))
                linker.read((start, end), section, description, corrects=corrects)
        return linker.drafts.all

    def _describe(self, sentence: str, mentions: tuple[Named, ...]) -> Description:
        scan = self._scan(sentence) or Scan(
            [START, *TOKEN.findall(sentence), END], word_ranges(sentence), [], []
        )
        return self._describer.describe(sentence, scan, mentions)

    def _finished(self, draft: Draft) -> Iterator[Finding]:
        asked = self._scheme.detailed[draft.label].details
        given = draft.details
        if draft.state == ABSENT:
            # What has resolved is a row only where that can be said, and its size is the one that it had.
            if CHANGE not in asked or "resolved" not in self._scheme.detail_types[CHANGE].options:
                return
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
            elif numbers := self._values.in_own_unit(key, value):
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


def _pieces(text: str, start: int, end: int) -> Iterator[Range]:
    while end - start > _LONGEST_PIECE:
        limit = start + _LONGEST_PIECE
        cuts = (text.rfind(mark, start + _LONGEST_PIECE // 2, limit) + 1 for mark in ("\n", "; ", ", ", " "))
        cut = next(filter(None, cuts), limit)
        yield start, cut
        start = cut
    yield start, end
