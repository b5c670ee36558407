"""A round's scores for findings and numbers. Only totals leave this module, never a report's errors."""

import uuid
from collections.abc import Sequence
from functools import lru_cache

from annotator.models import Gold, Report, Round
from annotator.models.rounds import unpack_annotation
from annotator.models.schemes import scheme_of
from annotator.selectors import labellers
from annotator.selectors.evaluation import ruled
from annotator.selectors.evaluation.held_out import EvaluationSet, RoundScores
from mlcore.annotation import RULES, Annotation
from mlcore.evaluation import FindingEvaluation, FindingSample, assesses_findings, evaluate_findings
from mlcore.records import Record


def of_round(round_: Round) -> RoundScores[FindingEvaluation]:
    reports, scheme = EvaluationSet(round_.project), round_.scheme
    stored = Gold.objects.filter(report__in=reports.with_gold).values_list("report", "annotation", "version")
    gold = {pk: (said, scheme_of(version)) for pk, said, version in stored if assesses_findings(scheme, said)}
    predicted = round_.predictions.filter(report__in=reports.with_gold)
    model = {
        pk: unpack_annotation(scheme, states, numbers, findings)
        for pk, states, numbers, findings in predicted.values_list("report", "states", "numbers", "findings")
    }
    if not (report_ids := (gold.keys() & model.keys()) - reports.trained_on([round_])[0]):
        return reports.scores(len(gold))
    rows, weights = reports.weighted(report_ids)
    sample = FindingSample(
        scheme,
        [gold[row.pk][0] for row in rows],
        [model[row.pk] for row in rows],
        {
            RULES: _by_rules(round_, [row.pk for row in rows]),
            **_by_labellers(round_, [row.pk for row in rows]),
        },
        weights,
        [row.patient for row in rows],
        [gold[row.pk][1] for row in rows],
    )
    return reports.scores(len(gold), evaluate_findings(sample), weights)


def _by_labellers(round_: Round, report_ids: Sequence[int]) -> dict[str, list[Annotation]]:
    """Of those that give findings or numbers."""
    if not (voted := labellers.of_round(round_)):
        return {}
    scheme, reports = round_.scheme, Report.objects.only("external_id", "text").in_bulk(report_ids)
    records = [Record(reports[pk].external_id, reports[pk].text) for pk in report_ids]
    answers = {it.name: [said or Annotation() for said in it.answers(scheme, records)] for it in voted}
    return {name: own for name, own in answers.items() if any(assesses_findings(scheme, it) for it in own)}


def _by_rules(round_: Round, report_ids: Sequence[int]) -> list[Annotation]:
    """Kept from page to page, since a report's text never changes."""
    known = _memory(round_.version_id)
    if missing := [pk for pk in report_ids if pk not in known]:
        known.update(ruled.annotations(round_, missing))
    return [known[pk] for pk in report_ids]


@lru_cache(maxsize=8)
def _memory(version_id: uuid.UUID) -> dict[int, Annotation]:
    return {}
