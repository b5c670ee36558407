"""A report's findings, numbers and stated values."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from mlcore.annotation import Finding, agreeing, joined_ranges
from mlcore.rules.findings.drafts import Draft, Given
from mlcore.rules.findings.linking import Linker, state_of
from mlcore.rules.findings.numbers import current_value
from mlcore.rules.findings.phrases import Named
from mlcore.rules.findings.sentence import Describer, Description
from mlcore.rules.findings.values import Scan, ValueReader, word_ranges
from mlcore.rules.findings.wording import wording
from mlcore.rules.mentions import Mention, RuleResult, StatedValue
from mlcore.scheme import ABSENT, AXES, CHANGE, PRIOR_SIZE, SIZE, Scheme, Value, number_text
from mlcore.text import TOKEN, Range
from mlcore.text.patterns import END, START
from mlcore.text.sections import LONGEST_REMEMBERED

_SENTENCES_REMEMBERED = 50_000

# A sentence that counts, its section, and the values that it states.
Scanned = tuple[Range, str | None, Scan | None]


class DetailRules:
    """Safe to share between threads."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._wording = wording(scheme.language)
        self._values = ValueReader(scheme)
        self._describer = Describer(scheme)
        self._owners = {
            key: _owner(scheme, key) for key, label in scheme.by_key.items() if label.HAS_PRESENCE
        }
        self._planned = {label.key for label in scheme.labels if label.planned}
        self._scan_short = lru_cache(_SENTENCES_REMEMBERED)(self._values.read)
        self._describe_short = lru_cache(_SENTENCES_REMEMBERED)(self._describe)

    def added_to(self, result: RuleResult, text: str, sections: Sequence[str | None]) -> RuleResult:
        """The result with its findings, numbers and values. `sections` are those of its sentences."""
        scanned = [
            (sentence, section, self._scan(text[sentence[0] : sentence[1]]))
            for sentence, section in zip(result.sentences, sections, strict=True)
        ]
        values = [
            StatedValue(key, value, (sentence[0] + start, sentence[0] + end), sentence)
            for sentence, _, scan in scanned
            if scan
            for key, value, (start, end) in scan.offered
        ]
        labels, mentions = result.labels, result.mentions
        if self._scheme.numbers and (numbers := list(self._numbers(text, scanned, labels))):
            labels = labels | {it.label: it.state for it in numbers}
            labels = {key: labels[key] for key in self._scheme.by_key if key in labels}
            mentions = tuple(sorted([*mentions, *numbers], key=lambda mention: mention.range))
        findings = self._findings(text, scanned, mentions, labels) if self._scheme.detailed else None
        return RuleResult(labels, mentions, result.sentences, findings, tuple(values))

    def _numbers(self, text: str, scanned: Sequence[Scanned], labels: Mapping[str, str]) -> Iterator[Mention]:
        """A mention for each number label that has a value, which is its state."""
        scans = [(sentence, scan) for sentence, _, scan in scanned if scan]
        stated = {value.key for _, scan in scans for value in scan.stated}
        keys = [key for key, label in self._scheme.numbers.items() if key in stated and label.applies(labels)]
        correction = self._correction(text, scanned) if keys else 0
        for key in keys:
            if found := current_value(key, text, scans, self._wording, correction):
                sentence, value = found
                start, end = (sentence[0] + at for at in value.range)
                yield Mention(key, number_text(float(value.value[0])), (start, end), sentence)

    def _findings(
        self, text: str, scanned: Sequence[Scanned], mentions: Sequence[Mention], labels: Mapping[str, str]
    ) -> tuple[Finding, ...]:
        detailed = self._scheme.detailed
        drafts: list[Draft] = []
        if any(it.state != ABSENT and self._owners.get(it.label) in detailed for it in mentions):
            drafts = self._drafts(text, scanned, mentions)
        elif not any(labels.get(key) in label.assertions for key, label in detailed.items()):
            return ()
        return agreeing(self._scheme, labels, self._finished(drafts))

    def _drafts(self, text: str, scanned: Sequence[Scanned], mentions: Sequence[Mention]) -> list[Draft]:
        named: dict[int, list[Named]] = {}
        for it in mentions:
            if it.label in self._owners:
                offset = it.sentence[0]
                mention = Named(
                    self._owners[it.label], it.state, (it.range[0] - offset, it.range[1] - offset)
                )
                named.setdefault(offset, []).append(mention)
        linker = Linker(text, self._scheme.detailed, self._planned)
        for sentence, section, scan in scanned:
            start, end = sentence
            own = named.get(start, ())
            if scan or linker.is_following or any(it.state != ABSENT for it in own) or ":" in text[start:end]:
                describe = self._describe_short if end - start <= LONGEST_REMEMBERED else self._describe
                linker.read(sentence, section, describe(text[start:end], tuple(own)))
        return linker.drafts

    def _scan(self, sentence: str) -> Scan | None:
        return (self._scan_short if len(sentence) <= LONGEST_REMEMBERED else self._values.read)(sentence)

    def _describe(self, sentence: str, mentions: tuple[Named, ...]) -> Description:
        scan = self._scan(sentence) or Scan(
            [START, *TOKEN.findall(sentence), END], word_ranges(sentence), [], []
        )
        return self._describer.describe(sentence, scan, mentions)

    def _correction(self, text: str, scanned: Sequence[Scanned]) -> int:
        """Where the sentence starts from which on the report corrects itself."""
        for (start, end), _, _ in scanned:
            if any(
                "correction" in marks
                for _, _, marks in self._wording.marks.find_longest(TOKEN.findall(text, start, end))
            ):
                return start
        return len(text)

    def _finished(self, drafts: list[Draft]) -> list[Finding]:
        findings: list[Finding] = []
        for draft in drafts:
            asked = self._scheme.detailed[draft.label].details
            given = dict(draft.details)
            if change := draft.change:
                given[CHANGE] = change
            if draft.state == ABSENT:
                if CHANGE not in asked:
                    continue
                if SIZE in given:
                    given.setdefault(PRIOR_SIZE, given.pop(SIZE))
            elif change and change.value == "resolved":
                del given[CHANGE]
            finding = self._finding(draft, {key: given[key] for key in asked if key in given})
            # Rows that differ only in a detail that nobody asks for are one.
            if SIZE in given or not (findings and findings[-1] == finding):
                findings.append(finding)
        return findings

    def _finding(self, draft: Draft, given: dict[str, Given]) -> Finding:
        details: dict[str, Value] = {}
        for key, (value, _, _) in given.items():
            if isinstance(value, str):
                if value in self._scheme.detail_types[key].options:
                    details[key] = value
            elif numbers := self._values.in_own_unit(key, value):
                details[key] = max(numbers)
                if key == SIZE:
                    details[AXES] = numbers
        evidence = {key: joined_ranges(it.evidence) for key, it in given.items() if key in details}
        return Finding(draft.label, state_of(draft), joined_ranges(draft.ranges), details, evidence=evidence)


def _owner(scheme: Scheme, key: str) -> str:
    """The label whose finding a mention of this one is: itself, or the nearest above it that has details."""
    label = scheme.by_key[key]
    while not label.details and label.parent and "up" in label.propagate:
        label = scheme.by_key[label.parent]
    return label.key if label.details else key
