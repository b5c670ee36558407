"""The prevalence of labels and options, overall or by group, and the readings that would narrow it."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from annotator.models import Project
from annotator.selectors.prevalence import grouped
from annotator.selectors.prevalence.archive import MONTH, SITE, YEAR, Archive
from annotator.storage.coded import Coded
from mlcore.annotation import Rows
from mlcore.errors import Refusal
from mlcore.evaluation import FEWEST_BLIND, FEWEST_EXAMPLES, Lack, Share
from mlcore.scheme import UNCERTAIN, Label, Scheme

REPORT, PATIENT = "report", "patient"
# In percentage points.
LEAST_MARGIN, MOST_MARGIN = 0.1, 25.0
# The share of unfamiliar reports that any archive may have.
USUAL_UNFAMILIAR = 0.02
# Figures by patient take several arrays as long as the archive, and a web process has eight threads.
_one_at_a_time = threading.Lock()


class Question(NamedTuple):
    """A label's `present`, or one option of a choice."""

    label: Label
    state: str

    @property
    def name(self) -> str:
        return self.label.key if self.label.HAS_PRESENCE else f"{self.label.key}:{self.state}"

    @property
    def title(self) -> str:
        return self.label.title if self.label.HAS_PRESENCE else f"{self.label.title}: {self.state}"


def questions(scheme: Scheme, wanted: Sequence[str] = ()) -> list[Question]:
    """Those of these keys, or of KEY:OPTION. Without any, all."""
    every = [Question(label, state) for label in scheme.classified.tree for state in label.positives]
    if not every:
        raise Refusal(
            "Prevalence is for findings, flags and choices, and the scheme has none. Add one first."
        )
    for name in wanted:
        if name in scheme.numbers:
            raise Refusal(f"'{name}' is a number, which has no prevalence. Export its values instead.")
        if not any(name in (it.label.key, it.name) for it in every):
            keys = ", ".join(scheme.classified.by_key)
            raise Refusal(f"The scheme has no label '{name}'. Choose among: {keys}.")
    return [it for it in every if not wanted or it.label.key in wanted or it.name in wanted]


@dataclass(frozen=True)
class Row:
    question: Question
    # None: the whole archive.
    group: str | None
    reports: int
    share: Share
    # Evaluation reports, or patients, that will count once they are read.
    waiting: int

    @property
    def uncorrected(self) -> float | None:
        """The model's own count. Not of a small group, where it would give away single reports' errors."""
        is_shown = self.share.blind >= FEWEST_BLIND and self.share.flagged
        return self.share.flagged / self.share.size if is_shown else None

    @property
    def why_none(self) -> str | None:
        share = self.share
        if share.lack == Lack.READINGS:
            return f"too few read blind: {share.blind} of the {FEWEST_BLIND} needed"
        if share.lack == Lack.REACH:
            return f"no blind reading speaks for {share.unreached:,} of the {share.size:,}"
        return None if share.estimate else "so few that it would give away an evaluation report's answer"

    def to_draw(self, points: float) -> int:
        """The reports, or patients, to draw for ± `points`, beyond those that wait."""
        return max(self.share.more_for(check_margin(points) / 100) - self.waiting, 0)

    def readings(self, drawn: int) -> int:
        """A patient is read whole."""
        return math.ceil(drawn * self.reports / self.share.size) if drawn else 0


def check_margin(points: float) -> float:
    if not LEAST_MARGIN <= points <= MOST_MARGIN:
        raise Refusal(
            f"Give the margin in percentage points, from {LEAST_MARGIN} to {MOST_MARGIN:g}: 2 for ± 2."
        )
    return points


class Quota(NamedTuple):
    """How many reports or patients to draw among a group's reports, and about how many readings that is."""

    report_ids: Rows
    drawn: int
    readings: int


class Table:
    """A row for each question and group."""

    def __init__(
        self,
        archive: Archive,
        asked: Sequence[Question],
        by: str = "",
        per: str = REPORT,
        *,
        on_page: bool = False,
    ) -> None:
        """`on_page`: no page tells an evaluation report's answer, as a tiny group's share would."""
        self.archive, self.asked, self.by, self.per = archive, asked, by, per
        self._groups = archive.groups(by) if by else Coded([None], np.zeros(len(archive), np.intp))
        with _one_at_a_time if per == PATIENT else nullcontext():
            self.rows = list(self._rows(on_page))

    def _rows(self, on_page: bool) -> Iterator[Row]:
        groups = (grouped.Patients if self.per == PATIENT else grouped.Reports)(self.archive, self._groups)
        for question in self.asked:
            for at, (name, share) in enumerate(
                zip(self._groups.values, groups.shares(*question), strict=True)
            ):
                is_tiny = on_page and share.size < FEWEST_EXAMPLES and groups.held_out[at]
                shown = replace(share, estimate=None) if is_tiny else share
                yield Row(question, name, groups.sizes[at], shown, groups.waiting[at])

    def quotas(self, points: float) -> list[Quota]:
        """For each group, what its neediest row asks for."""
        names, codes = self._groups.values, self._groups.codes
        needs = self._needs(points).items()
        return [Quota(self.archive.report_ids[codes == names.index(name)], *need) for name, need in needs]

    def _needs(self, points: float) -> dict[str | None, tuple[int, int]]:
        check_margin(points)
        most: dict[str | None, tuple[int, int]] = {}
        for row in self.rows:
            if drawn := row.to_draw(points):
                most[row.group] = max(most.get(row.group, (0, 0)), (drawn, row.readings(drawn)))
        return most

    def more_readings(self, points: float) -> int:
        return sum(readings for _, readings in self._needs(points).values())

    def as_json(self, points: float | None = None) -> dict[str, Any]:
        rows = [self._fields(row, points) for row in self.rows]
        total = {} if points is None else {"more_readings": self.more_readings(points)}
        return {"rows": rows, "per": self.per, "notes": list(self.notes()), **total}

    def _fields(self, row: Row, points: float | None) -> dict[str, Any]:
        estimate = row.share.estimate
        return {
            "label": row.question.label.key,
            "state": row.question.state,
            "group": row.group,
            "reports": row.reports,
            **({"patients": row.share.size} if self.per == PATIENT else {}),
            "estimate": estimate and estimate.value,
            "low": estimate and estimate.low,
            "high": estimate and estimate.high,
            "read_blind": row.share.blind,
            "why_none": row.why_none,
            **({} if points is None else {"more_readings": row.readings(row.to_draw(points))}),
        }

    def notes(self) -> Iterator[str]:
        """What a reader of these figures must know."""
        yield from self._on_the_sample()
        yield from self._on_the_model()
        if any(UNCERTAIN in it.label.states for it in self.asked):
            yield "Only 'present' counts. An uncertain finding, such as 'possible effusion', does not."
        if not all(it.label.HAS_PRESENCE for it in self.asked):
            yield f"An option's share is of all {self.per}s, also those in which the choice has no answer."
        scheme = self.archive.project.scheme
        if scheme.numbers and len(self.asked) > 1:
            yield f"Numbers have no prevalence: {', '.join(it.title for it in scheme.numbers.values())}."

    def _on_the_sample(self) -> Iterator[str]:
        sample = self.archive.sample
        if waiting := int((sample.is_held_out & ~sample.has_gold).sum()):
            yield f"Evaluation reports still to be read: {waiting:,}. Each narrows the intervals."
        if marked := int((sample.is_marked & sample.has_gold).sum()):
            yield (
                f"Evaluation reports that a file marked as 'test': {marked:,}. "
                "The figures hold only if those were picked at random."
            )
        weights, chances = sample.weighted(sample.has_gold)
        if np.count_nonzero(weights) < FEWEST_BLIND:
            return
        if unreached := sample.count((chances == 0) & ~sample.has_gold):
            yield (
                f"Reports from imports with no evaluation report read: {unreached:,}. The intervals "
                "allow for none and for all of them having the finding. More blind readings bring them in."
            )
        unasked = {it.question.title: None for it in self.rows if not (self.by or it.share.blind)}
        if unasked and self.per == REPORT:
            yield (
                f"The evaluation set was not read for: {', '.join(unasked)}. "
                "Have its gold read for the new labels, on the Scheme page."
            )
        if self.per == PATIENT and any(it.share.is_bracketed for it in self.rows):
            yield (
                "Few patients have had all their reports read blind. Single reports cannot tell whether the "
                "model's errors fall on few patients or many, so the interval allows for both, and the "
                "estimate lies midway. More readings per patient narrow it."
            )

    def _on_the_model(self) -> Iterator[str]:
        archive = self.archive
        if archive.round is None:
            yield "No round has run, so the figures rest on the readings alone. A round narrows them."
            return
        if new := [it.title for it in self.asked if not archive.is_modelled(*it)]:
            yield f"Newer than the round, so from the readings alone until the next: {', '.join(new)}."
        if archive.unlabelled:
            yield f"Reports that no round has labelled: {archive.unlabelled:,}. A round narrows the figures."
        if (unfamiliar := int(archive.is_unfamiliar.sum())) > USUAL_UNFAMILIAR * len(archive):
            yield (
                f"Reports that are unfamiliar to the model: {unfamiliar:,}. They count like the others, so "
                "exclude any that do not belong in the study."
            )


def grouping(by: str | None) -> str:
    """`by` as typed."""
    by = (by or "").strip()
    return by.lower() if by.lower() in (SITE, YEAR, MONTH) else by


def of_project(project: Project, labels: Sequence[str] = (), by: str | None = "", per: str = REPORT) -> Table:
    asked, by = questions(project.scheme, labels), grouping(by)
    return Table(Archive(project), asked, by, per)
