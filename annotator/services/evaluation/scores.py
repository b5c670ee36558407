"""A round's scores on the evaluation set. Only totals leave this module, never a report's errors."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from annotator.models import Gold, Prediction, Project, Round, Training
from annotator.models.rounds import pack_states
from mlcore.evaluation import Evaluation, Sample, evaluate
from mlcore.evaluation.sample import NOT_ASSESSED, Floats, States, encode, encode_gold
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
    # None until a report that the round labelled has been read.
    evaluation: Evaluation | None = None
    weighted: bool = False

    @property
    def unread(self) -> int:
        return self.size - self.read

    @property
    def left_out(self) -> int:
        """Read, but imported after the round, or once its training gold."""
        return self.read - (self.evaluation.reports if self.evaluation else 0)


@dataclass(frozen=True)
class Benchmark:
    """Gold to hold a round's predictions against."""

    scheme: Scheme
    report_ids: list[int]
    gold: States
    patients: list[str]
    weights: Floats | None = None

    def sample(self, round_: Round, packed: Packed) -> Sample:
        rows = [packed[pk] for pk in self.report_ids]
        model, rules = (unpacked([row[side] for row in rows], round_.scheme, self.scheme) for side in (0, 1))
        return Sample(self.scheme, self.gold, model, rules, self.weights, self.patients)


class EvaluationSet:
    def __init__(self, project: Project) -> None:
        self._reports = project.reports.included().filter(split=TEST)
        columns = "pk", "external_id", "patient", "evaluation_chance", "gold__labels"
        # Sorted here, so that no database's collation changes the resamples.
        self._rows = sorted(self._reports.values_list(*columns, named=True), key=lambda row: row.external_id)
        self.read: dict[str, int] = {row.external_id: row.pk for row in self._rows if row.gold__labels}

    def __len__(self) -> int:
        return len(self._rows)

    def predictions(self, rounds: Sequence[Round]) -> list[Packed]:
        """Each round's states for the read reports, but for any that trained it before joining the set."""
        packed: dict[int, Packed] = {round_.pk: {} for round_ in rounds}
        read = self._reports.filter(gold__isnull=False).values("pk")
        stored = Prediction.objects.filter(round__in=packed, report__in=read)
        for round_id, pk, states, rules in stored.values_list("round", "report", "states", "rule_states"):
            packed[round_id][pk] = states, rules
        # A pinned round shares its model, and so what that has seen.
        trainings = Training.objects.filter(round__model_id__in=[round_.model_id for round_ in rounds])
        for model_id, trained in trainings.values_list("round__model_id", "report_ids"):
            seen = self.read.keys() & trained
            for round_ in rounds:
                for external_id in seen if round_.model_id == model_id else ():
                    packed[round_.pk].pop(self.read[external_id], None)
        return list(packed.values())

    def benchmark(self, scheme: Scheme, report_ids: Container[int]) -> Benchmark:
        is_used = np.array([bool(row.gold__labels) and row.pk in report_ids for row in self._rows], bool)
        rows = [row for row, used in zip(self._rows, is_used, strict=True) if used]
        return Benchmark(
            scheme,
            [row.pk for row in rows],
            encode_gold(scheme, [row.gold__labels for row in rows]),
            [row.patient for row in rows],
            archive_weights(np.array([row.evaluation_chance for row in self._rows]), is_used),
        )


def open_gold(project: Project) -> QuerySet[Gold]:
    """The gold whose errors may be shown: of no evaluation report, nor of one's text."""
    held_out = project.reports.included().filter(split=TEST).values("text_hash")
    return project.gold.filter(report__exclusion="").exclude(report__text_hash__in=held_out)


def unpacked(packed: Sequence[str], packed_by: Scheme, scheme: Scheme) -> States:
    """Packed states as an array under `scheme`."""
    codes = np.frombuffer("".join(packed).encode("utf-32-le"), "<u4").reshape(-1, len(packed_by.labels))
    states = np.full((len(packed), len(scheme.labels)), NOT_ASSESSED, dtype=np.int16)
    places = {key: place for place, key in enumerate(scheme.by_key)}
    for column, label in enumerate(packed_by.labels):
        if (place := places.get(label.key)) is not None:
            for state in label.states:
                code = ord(pack_states(packed_by, {label.key: state})[column])
                states[codes[:, column] == code, place] = encode(scheme, [{label.key: state}])[0, place]
    return states


def of_round(round_: Round) -> RoundScores:
    reports = EvaluationSet(round_.project)
    (packed,) = reports.predictions([round_])
    sample = reports.benchmark(round_.scheme, packed).sample(round_, packed)
    if not len(sample):
        return RoundScores(len(reports), len(reports.read))
    weighted = sample.weights is not None and not np.allclose(sample.weights, sample.weights[0])
    return RoundScores(len(reports), len(reports.read), evaluate(sample), weighted)
