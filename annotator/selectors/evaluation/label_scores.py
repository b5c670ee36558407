"""A round's label scores on the evaluation set. Only totals leave this module, never a report's errors."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from django.db.models import QuerySet

from annotator.models import Gold, Prediction, Project, Round
from annotator.models.rounds import FIRST_STATE, NO_STATES
from annotator.selectors.evaluation.held_out import EvaluationSet, RoundScores
from mlcore.annotation import ABSTAINS, MODEL, Floats, States, answers_of
from mlcore.evaluation import Accuracy, Evaluation, Sample, diagnostic_accuracy, evaluate, scorable_gold
from mlcore.records import TEST
from mlcore.scheme import Scheme

# Report's primary key -> voter -> packed states.
Packed = dict[int, dict[str, str]]


@dataclass(frozen=True)
class Benchmark:
    """Gold to hold a round's votes against."""

    scheme: Scheme
    report_ids: list[int]
    gold: States
    patients: list[str]
    weights: Floats | None = None

    def sample(self, round_: Round, packed: Packed, voters: Iterable[str]) -> Sample:
        """The gold must assess only labels that the round's scheme has too, with the same states."""
        places = {(it.key, it.states): place for place, it in enumerate(round_.scheme.classified.labels)}
        columns = np.array([places.get((label.key, label.states), -1) for label in self.scheme.labels])
        votes = {
            voter: unpack_array(round_.scheme, [packed[pk].get(voter) for pk in self.report_ids])[:, columns]
            for voter in voters
        }
        return Sample(self.scheme, self.gold, votes.pop(MODEL), votes, self.weights, self.patients)


class LabelGold:
    """The evaluation reports that have labels."""

    def __init__(self, reports: EvaluationSet) -> None:
        self._reports = reports
        self.read = {row.pk for row in reports.rows if row.labels or row.left_empty}

    def predictions(self, rounds: Sequence[Round]) -> list[Packed]:
        """Each round's states for the read reports, but for any that trained it before joining the set."""
        packed: dict[int, Packed] = {round_.pk: {} for round_ in rounds}
        seen = dict(zip(packed, self._reports.trained_on(rounds), strict=True))
        stored = Prediction.objects.filter(round__in=packed, report__in=self._reports.with_gold)
        for votes, round_id, pk in stored.votes("round", "report"):
            if pk in self.read and pk not in seen[round_id]:
                packed[round_id][pk] = votes
        return list(packed.values())

    def benchmark(self, scheme: Scheme, report_ids: Container[int]) -> Benchmark:
        rows, weights = self._reports.weighted(report_ids)
        gold = scorable_gold(scheme, [answers_of(row.labels, row.left_empty) for row in rows])
        return Benchmark(
            scheme.classified, [row.pk for row in rows], gold, [row.patient for row in rows], weights
        )


def open_gold(project: Project) -> QuerySet[Gold]:
    """The gold whose errors may be shown: of no evaluation report, nor of one's text."""
    held_out = project.reports.included().filter(split=TEST).values("text_hash")
    # Excluded by their keys, or PostgreSQL would scan the archive.
    alike = project.gold.filter(report__text_hash__in=held_out)
    return project.gold.filter(report__exclusion="").exclude(pk__in=alike.values("pk"))


def voters_of(packed: Packed) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(packed.values())))


def of_round(round_: Round) -> RoundScores[Evaluation]:
    return _scored(round_)[0]


def with_accuracy(round_: Round) -> tuple[RoundScores[Evaluation], list[Accuracy]]:
    scores, sample = _scored(round_)
    return scores, diagnostic_accuracy(sample) if sample else []


def _scored(round_: Round) -> tuple[RoundScores[Evaluation], Sample | None]:
    reports = EvaluationSet(round_.project)
    gold = LabelGold(reports)
    (packed,) = gold.predictions([round_])
    if not (packed and round_.scheme.classified.labels):
        return reports.scores(len(gold.read)), None
    sample = gold.benchmark(round_.scheme, packed).sample(round_, packed, voters_of(packed))
    return reports.scores(len(gold.read), evaluate(sample), sample.weights), sample


def unpack_array(scheme: Scheme, rows: Iterable[str | None]) -> States:
    """Many reports' packed states as `LabelEncoder`'s. None abstains: a worker may lack a voter."""
    width = len(scheme.classified.labels)
    joined = "".join([row or NO_STATES[ABSTAINS] * width for row in rows])
    codes = np.frombuffer(joined.encode("utf-32-le"), "<i4").reshape(-1, width)
    states: States = (codes - FIRST_STATE).astype(np.int16)
    for index, code in NO_STATES.items():
        states[codes == ord(code)] = index
    return states
