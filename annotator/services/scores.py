"""A round's scores on the evaluation set. Only totals leave this module, never a report's errors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from annotator.models import Prediction, Project, Report, Round, Training
from annotator.models.rounds import unpack_states
from mlcore.evaluation import Evaluation, Sample, evaluate
from mlcore.evaluation.sample import States, encode
from mlcore.evaluation.weights import archive_weights
from mlcore.records import TEST
from mlcore.scheme import Scheme

# Report's primary key -> the packed states of the model and of the rules.
Packed = dict[int, tuple[str, str]]


@dataclass(frozen=True)
class RoundScores:
    # The evaluation set's size, and how many of it have gold.
    size: int
    read: int
    weighted: bool
    # None until a report that the round labelled has been read.
    evaluation: Evaluation | None

    @property
    def unread(self) -> int:
        return self.size - self.read

    @property
    def left_out(self) -> int:
        """Read, but imported after the round, or once its training gold."""
        return self.read - (self.evaluation.reports if self.evaluation else 0)


class EvaluationSet:
    def __init__(self, project: Project) -> None:
        self._reports: QuerySet[Report] = project.reports.included().filter(split=TEST)
        self._rows = list(
            self._reports.order_by("external_id").values_list(
                "pk", "external_id", "patient", "evaluation_chance", "gold__labels", named=True
            )
        )

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def read(self) -> dict[str, int]:
        """The hospital's id -> primary key, for the reports with gold."""
        return {row.external_id: row.pk for row in self._rows if row.gold__labels}

    def predictions(self, rounds: Sequence[Round]) -> list[Packed]:
        """Each round's states for the read reports, but for any that trained it before joining the set."""
        packed: dict[int, Packed] = {round_.pk: {} for round_ in rounds}
        stored = Prediction.objects.filter(
            round__in=packed, report__in=self._reports.filter(gold__isnull=False).values("pk")
        )
        for round_id, pk, states, rule_states in stored.values_list(
            "round", "report", "states", "rule_states"
        ):
            packed[round_id][pk] = states, rule_states
        # A pinned round shares its model, and so what that has seen.
        trainings = Training.objects.filter(round__model_id__in=[round_.model_id for round_ in rounds])
        for model_id, trained in trainings.values_list("round__model_id", "report_ids"):
            for external_id in self.read.keys() & trained:
                for round_ in rounds:
                    if round_.model_id == model_id:
                        packed[round_.pk].pop(self.read[external_id], None)
        return list(packed.values())

    def gold(self, scheme: Scheme, report_ids: Collection[int]) -> tuple[list[int], Sample]:
        """These reports in order, and their weighted gold as a sample that predicts itself."""
        is_used = np.array(
            [bool(row.gold__labels) and row.pk in report_ids for row in self._rows], dtype=bool
        )
        rows = [row for row, used in zip(self._rows, is_used, strict=True) if used]
        gold = encode(scheme, [row.gold__labels for row in rows])
        weights = archive_weights(np.array([row.evaluation_chance for row in self._rows]), is_used)
        return [row.pk for row in rows], Sample(
            scheme, gold, gold, None, weights, [row.patient for row in rows]
        )


def unpacked(packed: Sequence[str], packed_by: Scheme, scheme: Scheme) -> States:
    """Packed states as an array under `scheme`. Most reports share theirs, so each is unpacked once."""
    places = {states: place for place, states in enumerate(dict.fromkeys(packed))}
    distinct = encode(scheme, [unpack_states(packed_by, states) for states in places])
    return distinct[[places[states] for states in packed]]


def of_round(round_: Round) -> RoundScores:
    reports, scheme = EvaluationSet(round_.project), round_.scheme
    (packed,) = reports.predictions([round_])
    order, gold = reports.gold(scheme, packed)
    if not order:
        return RoundScores(len(reports), len(reports.read), False, None)
    model, rules = (unpacked([packed[pk][side] for pk in order], scheme, scheme) for side in (0, 1))
    sample = Sample(scheme, gold.gold, model, rules, gold.weights, gold.patients)
    weighted = not np.allclose(gold.weights, gold.weights[0])
    return RoundScores(len(reports), len(reports.read), weighted, evaluate(sample))
