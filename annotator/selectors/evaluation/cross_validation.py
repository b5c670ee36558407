"""A round's out-of-fold labels against the training gold. These errors may be shown."""

from dataclasses import dataclass

import numpy as np

from annotator.models import Round, Training
from annotator.selectors.evaluation import titles
from annotator.selectors.evaluation.scores import open_gold, unpacked
from mlcore.evaluation import NOT_ASSESSED, Sample, encode, encode_gold
from mlcore.scheme import Label


@dataclass(frozen=True)
class Error:
    report_id: int
    external_id: str
    label: Label
    # Empty: no answer.
    gold: str
    model: str
    rules: str


@dataclass(frozen=True)
class Folds:
    sample: Sample
    # Primary key and the hospital's id, for each row of the sample.
    reports: list[tuple[int, str]]

    def wrong(self, key: str = "") -> list[tuple[int, int]]:
        """The row and column of each error, or of one label's."""
        is_asked = np.array([key in ("", label.key) for label in self.sample.scheme.labels])
        return [(row, column) for row, column in np.argwhere(self.sample.errors() & is_asked).tolist()]

    def error(self, row: int, column: int) -> Error:
        sample, label = self.sample, self.sample.scheme.labels[column]
        sides = sample.gold, sample.predicted, sample.rules
        places = [NOT_ASSESSED if side is None else side[row, column] for side in sides]
        gold, model, rules = ("" if place == NOT_ASSESSED else label.states[place] for place in places)
        return Error(*self.reports[row], label, gold, model, rules)


def of_round(round_: Round) -> Folds:
    """Against today's gold. What has since joined the evaluation set is left out."""
    scheme, project = titles.scheme_for(round_), round_.project
    answers = Training.objects.filter(round=round_).values_list("out_of_fold", flat=True).get()
    stored = round_.predictions.filter(report__in=open_gold(project).values("pk")).values_list(
        "report__external_id", "report", "report__patient", "report__gold__annotation__labels", "rule_states"
    )
    rows = sorted(row for row in stored if row[0] in answers)
    external_ids, report_ids, patients, gold, rules = zip(*rows, strict=True) if rows else [()] * 5
    sample = Sample(
        scheme,
        encode_gold(scheme, gold),
        encode(scheme, [answers[external_id] for external_id in external_ids]),
        unpacked(rules, scheme, scheme),
        patients=patients,
    )
    return Folds(sample, list(zip(report_ids, external_ids, strict=True)))
