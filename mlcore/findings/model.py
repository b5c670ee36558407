"""The model of findings and numbers: the rules' answers, corrected where the gold has shown them wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from mlcore.annotation import Annotation, Finding, Floats, agreeing, paired
from mlcore.classify.corpus import Corpus
from mlcore.findings.anchors import Anchors
from mlcore.findings.chooser import Chooser
from mlcore.findings.questions import NUMBER, STANDS, Answer, Question, Report, answer_of
from mlcore.records import Record
from mlcore.scheme import AXES, SIZE, Value, number_text, propagate
from mlcore.text import Ranges

_REPORTS_PER_CHUNK = 1000


@dataclass(frozen=True)
class Described:
    """A report's labels with its findings and numbers."""

    annotation: Annotation
    # By label key: the chance that something in its findings, or its number, is wrong.
    doubt: dict[str, float] = field(default_factory=dict)
    # The chance of the least sure of those answers.
    confidence: float = 1.0
    # The keys of the labels for which the rules have other findings, or another number.
    corrected: frozenset[str] = frozenset()


@dataclass(frozen=True)
class FindingModel:
    """Knows labels and details by their keys, so it also serves a later scheme."""

    chooser: Chooser = field(default_factory=Chooser.untaught)
    anchors: Anchors = field(default_factory=lambda: Anchors({}))

    @classmethod
    def train(cls, corpus: Corpus, gold: Mapping[int, Record]) -> Self:
        """`gold` is by row of the corpus. Its findings need no ranges."""
        scheme = corpus.scheme
        read = [(Report(scheme, corpus.texts[row], corpus.results[row]), it) for row, it in gold.items()]
        model = cls(anchors=Anchors.fit(list(scheme.detailed.values()), read))
        taught = [pair for report, record in read for pair in model._lessons(report, record) if any(pair[1])]
        is_right = np.array([right for _, rights in taught for right in rights], dtype=bool)
        return replace(model, chooser=Chooser.fit([question for question, _ in taught], is_right))

    def describe(self, corpus: Corpus, labels: Sequence[Mapping[str, str]]) -> Iterator[Described]:
        """For each report of the corpus, given its labels other than numbers."""
        for start in range(0, len(corpus), _REPORTS_PER_CHUNK):
            rows = range(start, min(start + _REPORTS_PER_CHUNK, len(corpus)))
            reports = [Report(corpus.scheme, corpus.texts[row], corpus.results[row]) for row in rows]
            asked = [self._ask(report, labels[row]) for report, row in zip(reports, rows, strict=True)]
            chances = iter(self.chooser.chances([it for each in asked for _, own in each for it in own]))
            for report, row, each in zip(reports, rows, asked, strict=True):
                answered = [(it, [*zip(own, islice(chances, len(own)), strict=True)]) for it, own in each]
                yield _described(report, labels[row], answered)

    def _ask(self, report: Report, labels: Mapping[str, str]) -> list[tuple[Finding | None, list[Question]]]:
        """Each finding that goes with these labels, and its questions. Those of numbers come under None."""
        scheme = report.scheme
        findings = [
            it if it.ranges else replace(it, ranges=self.anchors.find(it.label, report))
            for it in agreeing(scheme, labels, report.result.findings or ())
        ]
        numbers = (report.about_number(key) for key, it in scheme.numbers.items() if it.applies(labels))
        return [
            *(
                (it, [*report.about(it, findings[:at] + findings[at + 1 :])])
                for at, it in enumerate(findings)
            ),
            (None, list(filter(None, numbers))),
        ]

    def _lessons(self, report: Report, gold: Record) -> Iterator[tuple[Question, list[bool]]]:
        """Each question that this gold answers, and which of its candidates are right."""
        labels = gold.labels or {}
        *found, (_, numbers) = self._ask(report, labels)
        for question in numbers:
            if question.label in gold.left_empty:
                yield question, _matching(question, None)
            elif report.scheme.by_key[question.label].accepts(given := labels.get(question.label, "")):
                yield question, _matching(question, (float(given),))
        true = gold.findings or ()
        pairs = paired([it for it, _ in found if it], true)
        for (_, questions), (_, partner) in zip(found, pairs, strict=False):
            for question in questions:
                same = [it for it in true if it.label == question.label]
                if question.detail == STANDS:
                    if same and all(it.asked != frozenset() for it in same):
                        yield question, [partner is not None, partner is None]
                elif partner and partner.was_asked(question.detail):
                    yield question, _matching(question, answer_of(partner, question.detail))

    def save(self, path: Path) -> None:
        worth = self.anchors.worth
        arrays = {"features": self.chooser.features, "weights": self.chooser.weights}
        save_file(
            arrays | {"words": np.array([*worth], np.int64), "worth": np.array([*worth.values()])}, path
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_file(path)
        worth = dict(zip(arrays["words"].tolist(), arrays["worth"].tolist(), strict=True))
        return cls(Chooser(arrays["features"], arrays["weights"]), Anchors(worth))


def _matching(question: Question, truth: Answer) -> list[bool]:
    """A measurement is right if its largest axis is."""

    def largest(answer: Answer) -> object:
        return max(answer) if isinstance(answer, tuple) else answer

    return [largest(it.answer) == largest(truth) for it in question.candidates]


def _described(
    report: Report,
    labels: Mapping[str, str],
    answered: list[tuple[Finding | None, list[tuple[Question, Floats]]]],
) -> Described:
    scheme, ruled = report.scheme, report.result
    sure: dict[str, float] = {}
    numbers: dict[str, str] = {}
    standing: list[tuple[float, Finding]] = []
    confidence = 1.0
    for finding, answers in answered:
        for question, chances in answers:
            sure[question.label] = sure.get(question.label, 1) * float(chances.max())
            confidence = min(confidence, float(chances.max()))
            answer = question.candidates[chances.argmax()].answer
            if question.detail == NUMBER and isinstance(answer, tuple):
                numbers[question.label] = number_text(answer[0])
        if finding:
            stands = next((float(it[0]) for question, it in answers if question.detail == STANDS), 1.0)
            standing.append((stands, _with_details(finding, answers)))
    # The label is asserted, so its likeliest finding stands in any case.
    best = {it.label: stands for stands, it in sorted(standing, key=lambda pair: pair[0])}
    findings = [it for stands, it in standing if stands >= min(0.5, best[it.label])]
    labels = propagate(scheme, {**labels, **numbers}) if numbers else labels
    kept = agreeing(scheme, labels, findings)
    corrected = {key for key in scheme.numbers if labels.get(key) != ruled.labels.get(key)}
    corrected.update(key for key in sure if _contents(kept, key) != _contents(ruled.findings or (), key))
    return Described(
        Annotation(labels, findings=kept if scheme.detailed else None),
        {key: 1 - chance for key, chance in sure.items()},
        confidence,
        frozenset(corrected),
    )


def _contents(findings: Sequence[Finding], key: str) -> list[object]:
    return [it.content for it in findings if it.label == key]


def _with_details(finding: Finding, answers: list[tuple[Question, Floats]]) -> Finding:
    details: dict[str, Value] = {}
    evidence: dict[str, Ranges] = {}
    probabilities = {}
    for question, chances in answers:
        key, chosen = question.detail, question.candidates[chances.argmax()]
        if key == STANDS:
            continue
        probabilities[key] = float(chances.max())
        if isinstance(chosen.answer, tuple):
            details |= {key: max(chosen.answer)} | ({AXES: chosen.answer} if key == SIZE else {})
        elif chosen.answer is not None:
            details[key] = chosen.answer
        if chosen.answer is not None and (words := chosen.evidence or finding.evidence.get(key)):
            evidence[key] = words
    return replace(finding, details=details, evidence=evidence, probabilities=probabilities)
