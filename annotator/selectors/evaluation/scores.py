"""A round's label scores on the evaluation set. Only totals leave this module, never a report's errors."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from annotator.models import Gold, Prediction, Project, Round
from annotator.models.rounds import pack_states
from annotator.selectors.evaluation.held_out import EvaluationSet, RoundScores
from mlcore.evaluation import NOT_ASSESSED, Evaluation, Floats, Sample, States, encode, encode_gold, evaluate
from mlcore.records import TEST
from mlcore.scheme import Scheme

# Report's primary key -> the packed states of the model and of the rules.
Packed = dict[int, tuple[str, str]]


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


class LabelGold:
    """The evaluation reports that have labels."""

    def __init__(self, reports: EvaluationSet) -> None:
        self._reports = reports
        self.read = {row.pk for row in reports.rows if row.labels}

    def predictions(self, rounds: Sequence[Round]) -> list[Packed]:
        """Each round's states for the read reports, but for any that trained it before joining the set."""
        packed: dict[int, Packed] = {round_.pk: {} for round_ in rounds}
        seen = dict(zip(packed, self._reports.trained_on(rounds), strict=True))
        stored = Prediction.objects.filter(round__in=packed, report__in=self._reports.with_gold)
        for round_id, pk, states, rules in stored.values_list("round", "report", "states", "rule_states"):
            if pk in self.read and pk not in seen[round_id]:
                packed[round_id][pk] = states, rules
        return list(packed.values())

    def benchmark(self, scheme: Scheme, report_ids: Container[int]) -> Benchmark:
        rows, weights = self._reports.weighted(report_ids)
        gold = encode_gold(scheme, [row.labels for row in rows])
        return Benchmark(scheme, [row.pk for row in rows], gold, [row.patient for row in rows], weights)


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


def of_round(round_: Round) -> RoundScores[Evaluation]:
    reports = EvaluationSet(round_.project)
    gold = LabelGold(reports)
    (packed,) = gold.predictions([round_])
    if not (packed and round_.scheme.labels):
        return reports.scores(len(gold.read))
    sample = gold.benchmark(round_.scheme, packed).sample(round_, packed)
    return reports.scores(len(gold.read), evaluate(sample), sample.weights)
