"""Precision, recall and F1 of findings, of each of their details, and of numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mlcore.annotation import MODEL, RULES, Annotation, Finding, Floats, implied_labels, paired
from mlcore.evaluation.counts import Counts, StateCounts, resample
from mlcore.evaluation.entity_scores import MatchScores, match_scores
from mlcore.scheme import SIDE, Label, Scheme, Value, propagate

# What is counted: findings; details at the right finding; details anywhere in the report; numbers.
FOUND, PLACED, STATED, NUMBER = "found", "placed", "stated", "number"
# That, the label's key and the detail's. An empty key stands for all.
Cell = tuple[str, str, str]


@dataclass(frozen=True)
class DetailScores:
    """The figures of one detail of one label, or of all."""

    # A value is right at the finding that the gold gives it to.
    by_finding: MatchScores
    # A value is right if the gold gives it to any finding of that label in the report. `both` is two sides.
    by_report: MatchScores


@dataclass(frozen=True)
class LabelFindingScores:
    """The figures of one label's findings, or of all."""

    # The findings themselves, paired one to one.
    findings: MatchScores
    overall: DetailScores
    # By key. Empty for all labels together.
    details: dict[str, DetailScores]


@dataclass(frozen=True)
class FindingEvaluation:
    """Every figure on a sample's findings and numbers."""

    reports: int
    # None for a scheme with numbers alone.
    overall: LabelFindingScores | None
    labels: dict[str, LabelFindingScores]
    numbers: dict[str, MatchScores]


@dataclass(frozen=True)
class FindingSample:
    """What `Sample` is for labels. Each annotation is one report's."""

    scheme: Scheme
    gold: Sequence[Annotation]
    predicted: Sequence[Annotation]
    others: Mapping[str, Sequence[Annotation]] = field(default_factory=dict)
    weights: Floats | None = None
    patients: Sequence[str] | None = None
    # The scheme under which each report was read. None: this one.
    read_under: Sequence[Scheme] | None = None

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        gold: Sequence[Annotation],
        predicted: Sequence[Annotation],
        rules: Sequence[Annotation] | None = None,
        *,
        weights: Floats | None = None,
        patients: Sequence[str] | None = None,
    ) -> Self:
        return cls(scheme, gold, predicted, {} if rules is None else {RULES: rules}, weights, patients)

    def __len__(self) -> int:
        return len(self.gold)

    @property
    def cells(self) -> list[Cell]:
        cells = [(NUMBER, key, "") for key in self.scheme.numbers]
        for key, details in [("", ()), *((it.key, it.details) for it in self.scheme.detailed.values())]:
            cells += [
                (FOUND, key, ""),
                *((way, key, it) for it in ("", *details) for way in (PLACED, STATED)),
            ]
        return cells

    def tally(self) -> StateCounts:
        """With a row for each report."""
        places = {cell: at for at, cell in enumerate(self.cells)}
        sides, seen = [self.predicted, *self.others.values()], self.read_under or [self.scheme] * len(self)
        counts = np.zeros((len(sides), len(self), len(places), 3))
        # Added up at the end, since numpy is slow for three numbers at a time.
        rows: list[tuple[float, ...]] = []
        for voter, answers in enumerate(sides):
            for row, (gold, said) in enumerate(zip(self.gold, answers, strict=True)):
                for (way, key, detail), found in compare_findings(self.scheme, gold, said, seen[row]):
                    cells = {(way, key, detail), (way, key, ""), (way, "", "")} & places.keys()
                    rows += [(voter, row, places[cell], *found.numbers) for cell in cells]
        table = np.array(rows, float).reshape(-1, 6)
        np.add.at(counts, tuple(table[:, :3].T.astype(np.intp)), table[:, 3:])
        return StateCounts(counts[0, ..., 0], counts[..., 1], counts[..., 2], (MODEL, *self.others))


def assesses_findings(scheme: Scheme, gold: Annotation) -> bool:
    """Whether this gold has anything for `evaluate_findings` to score."""
    has_number = not scheme.numbers.keys().isdisjoint([*gold.labels, *gold.left_empty])
    return has_number or (gold.findings is not None and not scheme.detailed.keys().isdisjoint(gold.labels))


def compare_findings(
    scheme: Scheme, gold: Annotation, said: Annotation, read_under: Scheme
) -> Iterator[tuple[Cell, Counts]]:
    """One report's counts, of all that its gold assesses. A cell may come more than once."""
    for key in scheme.numbers:
        if key in gold.labels or key in gold.left_empty:
            true, given = gold.labels.get(key), said.labels.get(key)
            yield (NUMBER, key, ""), _compared({true} - {None}, {given} - {None})
    if gold.findings is None:
        return
    for key, label in scheme.detailed.items():
        own, found = ([it for it in side.findings or () if it.label == key] for side in (gold, said))
        if (own or found) and (details := _asked(label, gold, own, read_under)):
            yield from _compare_label(key, details, own, found)


def _asked(label: Label, gold: Annotation, own: list[Finding], read_under: Scheme) -> list[str]:
    """The label's details that its reader was asked for. None of them, if nobody listed its findings."""
    then, state = read_under.detailed.get(label.key), gold.labels.get(label.key)
    if then is None or state is None:
        return []
    if not own and state in label.assertions:
        below = implied_labels(it for it in gold.findings or () if it.label in read_under.by_key)
        if label.key not in propagate(read_under, below):
            return []
    return [key for key in label.details if key in then.details and all(it.was_asked(key) for it in own)]


def _compare_label(
    key: str, details: list[str], gold: list[Finding], found: list[Finding]
) -> Iterator[tuple[Cell, Counts]]:
    pairs = paired(gold, found)
    yield (FOUND, key, ""), Counts(len(gold), len(found), min(len(gold), len(found)))
    for detail in details:
        for pair in pairs:
            true, given = ({it.details[detail]} if it and detail in it.details else set() for it in pair)
            yield (PLACED, key, detail), _compared(true, given)
        yield (STATED, key, detail), _compared(_stated(gold, detail), _stated(found, detail))


def _stated(findings: Iterable[Finding], detail: str) -> set[Value]:
    values = {it.details[detail] for it in findings if detail in it.details}
    return values - {"both"} | {"left", "right"} if detail == SIDE and "both" in values else values


def _compared(true: set[Value] | set[str | None], given: set[Value] | set[str | None]) -> Counts:
    return Counts(len(true), len(given), len(true & given))


def evaluate_findings(sample: FindingSample, seed: int = 0) -> FindingEvaluation:
    """Score each voter's findings, details and numbers."""
    by_report = sample.tally()
    scored = match_scores(by_report.total(), resample(by_report, sample.patients, sample.weights, seed))
    cells = dict(zip(sample.cells, scored, strict=True))

    def of_label(key: str, details: Sequence[str]) -> LabelFindingScores:
        each = {it: DetailScores(cells[PLACED, key, it], cells[STATED, key, it]) for it in ("", *details)}
        return LabelFindingScores(cells[FOUND, key, ""], each.pop(""), each)

    return FindingEvaluation(
        len(sample),
        of_label("", ()) if sample.scheme.detailed else None,
        {key: of_label(key, label.details) for key, label in sample.scheme.detailed.items()},
        {key: cells[NUMBER, key, ""] for key in sample.scheme.numbers},
    )
