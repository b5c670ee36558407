"""What labels and entities are both scored on: the evaluation set's gold, weights, and reports left out."""

import uuid
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from django.db.models.fields.json import KeyTextTransform

from annotator.models import Project, Round, Training
from annotator.selectors.reading.consensus import linking_version, marking_version
from mlcore.annotation import Floats
from mlcore.evaluation import (
    EntityEvaluation,
    Evaluation,
    FindingEvaluation,
    RelationEvaluation,
    archive_weights,
)
from mlcore.records import TEST

E = TypeVar("E", Evaluation, EntityEvaluation, FindingEvaluation, RelationEvaluation)


class HeldOut(NamedTuple):
    """A report with its gold. From `version_id` on, all are None without any."""

    # First, so that rows sort by it.
    external_id: str
    pk: int
    patient: str
    text_hash: str
    chance: float
    # Of the scheme under which the entities were marked.
    version_id: uuid.UUID
    labels: dict[str, str]
    left_empty: list[str] | None
    # As JSON text, which is seldom parsed.
    spans: str | None
    relations: str | None
    linking_version_id: uuid.UUID | None

    @property
    def marked(self) -> tuple[object, ...]:
        """It changes whenever the entities or relations do."""
        return self.version_id, self.spans, self.relations, self.linking_version_id


@dataclass(frozen=True)
class RoundScores(Generic[E]):
    # The evaluation set's size, and how many of it have gold.
    size: int
    read: int
    # Those whose gold has entities alone where labels are scored, or the other way round.
    unassessed: int
    # None until a report that the round labelled has been read.
    evaluation: E | None = None
    weighted: bool = False

    @property
    def unread(self) -> int:
        return self.size - self.read

    @property
    def left_out(self) -> int:
        """Read, but imported after the round, or once its training gold or of the same patient or text."""
        return self.read - self.unassessed - (self.evaluation.reports if self.evaluation else 0)


class EvaluationSet:
    def __init__(self, project: Project) -> None:
        reports = project.reports.included().filter(split=TEST)
        columns = "external_id", "pk", "patient", "text_hash", "evaluation_chance"
        rows = reports.values_list(
            *columns,
            marking_version(),
            "gold__annotation__labels",
            "gold__annotation__left_empty",
            KeyTextTransform("spans", "gold__annotation"),
            KeyTextTransform("relations", "gold__annotation"),
            linking_version(),
        )
        # Sorted here, so that no database's collation changes the resamples.
        self.rows = sorted(map(HeldOut._make, rows))
        self.with_gold = reports.filter(gold__isnull=False).values("pk")
        # A union, since for an OR PostgreSQL would scan the archive.
        gold = project.gold.values_list("report__external_id", "report__patient", "report__text_hash")
        self._kin = gold.filter(report__text_hash__in=reports.values("text_hash")).union(
            gold.filter(report__patient__in=reports.exclude(patient="").values("patient"))
        )

    def trained_on(self, rounds: Sequence[Round]) -> list[set[int]]:
        """For each round: the reports that trained it before they joined the set, or whose kin did."""
        kin = [*self._kin, *((row.external_id, row.patient, row.text_hash) for row in self.rows)]
        seen = defaultdict[uuid.UUID, set[int]](set)
        # A pinned round shares its model, and so what that has seen.
        trainings = Training.objects.filter(round__model_id__in=[round_.model_id for round_ in rounds])
        for model_id, report_ids in trainings.values_list("round__model_id", "report_ids"):
            trained = set(report_ids)
            patients = {patient for id_, patient, _ in kin if id_ in trained} - {""}
            texts = {text for id_, _, text in kin if id_ in trained}
            seen[model_id].update(
                it.pk for it in self.rows if it.patient in patients or it.text_hash in texts
            )
        return [seen[round_.model_id] for round_ in rounds]

    def weighted(self, report_ids: Container[int]) -> tuple[list[HeldOut], Floats]:
        """These reports, and how many of the archive's each stands for."""
        is_used = np.array([row.pk in report_ids for row in self.rows], bool)
        weights = archive_weights(np.array([row.chance for row in self.rows]), is_used)
        return [row for row in self.rows if row.pk in report_ids], weights

    def scores(
        self, assessed: int, evaluation: E | None = None, weights: Floats | None = None
    ) -> RoundScores[E]:
        read = sum(row.labels is not None for row in self.rows)
        weighted = weights is not None and not np.allclose(weights, weights[0])
        return RoundScores(len(self.rows), read, read - assessed, evaluation, weighted)


def gold_weights(project: Project) -> dict[str, float]:
    """By the hospital's id: how many of the archive's reports each read evaluation report stands for."""
    reports = EvaluationSet(project)
    rows, found = reports.weighted({row.pk for row in reports.rows if row.labels is not None})
    return {row.external_id: weight for row, weight in zip(rows, found.tolist(), strict=True)}


def not_held_out(round_: Round) -> set[int]:
    """The evaluation reports that this round did not label, or whose patient or text had trained it."""
    reports = EvaluationSet(round_.project)
    labelled = set(round_.predictions.filter(report__split=TEST).values_list("report", flat=True))
    return {row.pk for row in reports.rows if row.pk not in labelled} | reports.trained_on([round_])[0]
