"""How the score has grown with the readings, and whether more of them still help."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from annotator.models import Project, Round
from annotator.selectors.evaluation.entity_scores import MarkedGold, S
from annotator.selectors.evaluation.held_out import EvaluationSet
from annotator.selectors.evaluation.label_scores import LabelGold, voters_of
from mlcore.annotation import MODEL, NOT_ASSESSED, RULES
from mlcore.evaluation import EntitySample, Figure, RelationSample, exact_entity_f1, micro_f1, relation_f1
from mlcore.loop import stopped_helping

MOST_POINTS = 20


@dataclass(frozen=True)
class Point:
    round: Round
    readings: int
    f1: Figure


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    # What every point is measured on. Of entities and relations, the labels are their types.
    reports: int
    labels: int


def main(project: Project, most: int = MOST_POINTS) -> tuple[Curve, str]:
    """That of the labels, or else of the entities, with what it measures."""
    curve = of_project(project, most)
    return (curve, "micro F1") if curve.points else (of_entities(project, most), "exact entity F1")


def of_project(project: Project, most: int = MOST_POINTS) -> Curve:
    """Every round, or an even spread of many, on the reports and labels that they all have.

    Every point has the latest round's further voters, which do not learn and may have come late.
    """
    rounds = _spread([round_ for round_ in _trained(project) if round_.scheme.classified.labels], most)
    reports = LabelGold(EvaluationSet(project))
    labelled = [pair for pair in zip(rounds, reports.predictions(rounds), strict=True) if pair[1]]
    if not labelled:
        return Curve([], 0, 0)
    scheme = labelled[-1][0].scheme.classified
    benchmark = reports.benchmark(scheme, set.intersection(*(set(packed) for _, packed in labelled)))
    known = [{(label.key, label.states) for label in round_.scheme.labels} for round_, _ in labelled]
    is_shared = [all((label.key, label.states) in labels for labels in known) for label in scheme.labels]
    benchmark = replace(benchmark, gold=np.where(is_shared, benchmark.gold, NOT_ASSESSED).astype(np.int16))
    latest = benchmark.sample(*labelled[-1], voters_of(labelled[-1][1])).others
    points = []
    for round_, packed in labelled:
        own = benchmark.sample(round_, packed, (MODEL, RULES))
        points.append(
            Point(round_, round_.summary["gold"], micro_f1(replace(own, others={**latest, **own.others})))
        )
    return Curve(points, len(benchmark.report_ids), int((benchmark.gold != NOT_ASSESSED).any(axis=0).sum()))


def of_entities(project: Project, most: int = MOST_POINTS) -> Curve:
    """The same for exact entity F1. Every point has the latest round's rules."""
    rounds = _spread([round_ for round_ in _trained(project) if round_.scheme.spans], most)
    return _of_marks(project, rounds, EntitySample, exact_entity_f1)


def of_relations(project: Project, most: int = MOST_POINTS) -> Curve:
    """The same for relation F1 from the text."""
    rounds = _spread([round_ for round_ in _trained(project) if round_.scheme.relations], most)
    return _of_marks(project, rounds, RelationSample, relation_f1)


def _of_marks(project: Project, rounds: list[Round], kind: type[S], f1: Callable[[S], Figure]) -> Curve:
    if not rounds:
        return Curve([], 0, 0)
    gold = MarkedGold(EvaluationSet(project), kind)
    scorable = {round_: ids for round_, ids in zip(rounds, gold.scorable(rounds), strict=True) if ids}
    if not scorable:
        return Curve([], 0, 0)
    rounds, report_ids = list(scorable), set.intersection(*scorable.values())
    samples = gold.samples(rounds, report_ids)
    points = [Point(it, it.summary["gold"], f1(sample)) for it, sample in zip(rounds, samples, strict=True)]
    return Curve(points, len(report_ids), len(samples[0].types))


def has_levelled_off(project: Project) -> bool:
    """Judged on training gold and unread reports. The evaluation set never decides when to stop."""
    return stopped_helping([round_.summary.get("movement") for round_ in _trained(project)])


def _trained(project: Project) -> list[Round]:
    return [round_ for round_ in project.rounds.published() if not round_.summary.get("pinned")]


def _spread(rounds: list[Round], most: int) -> list[Round]:
    places = np.linspace(0, len(rounds) - 1, min(len(rounds), most))
    return [rounds[round(place)] for place in places]
