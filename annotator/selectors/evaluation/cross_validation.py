"""What a round found in the training gold: its out-of-fold errors, which may be shown, and new terms."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from annotator.models import Round, Training
from annotator.selectors import provenance
from annotator.selectors.evaluation.label_scores import open_gold, unpack_array
from mlcore.annotation import ABSTAINS, LEFT_EMPTY, NOT_ASSESSED, RULES, LabelEncoder
from mlcore.evaluation import Sample, scorable_gold
from mlcore.scheme import Label


@dataclass(frozen=True)
class Error:
    report_id: int
    external_id: str
    label: Label
    # The gold's, then each voter's in the order of `Sample.votes`. Empty: no answer.
    states: list[str]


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
        names = {NOT_ASSESSED: "", LEFT_EMPTY: "", ABSTAINS: "abstains"} | dict(enumerate(label.states))
        states = [names[side[row, column]] for side in (sample.gold, *sample.votes.values())]
        return Error(*self.reports[row], label, states)


def of_round(round_: Round) -> Folds:
    """Against today's gold. What has since joined the evaluation set is left out."""
    scheme, project = provenance.titled_scheme(round_), round_.project
    answers = Training.objects.filter(round=round_).values_list("out_of_fold", flat=True).get()
    stored = round_.predictions.filter(report__in=open_gold(project).values("pk")).votes(
        "report__external_id", "report", "report__patient", "report__gold__annotation"
    )
    rows = sorted((row for row in stored if row[1] in answers), key=itemgetter(1))
    votes, external_ids, report_ids, patients, gold = zip(*rows, strict=True) if rows else [()] * 5
    sample = Sample(
        scheme,
        scorable_gold(scheme, [it.answers for it in gold]),
        LabelEncoder(scheme).encode_all(answers[external_id] for external_id in external_ids),
        {
            name: unpack_array(scheme, [it.get(name) for it in votes])
            for name in (RULES, *round_.further_voters)
        },
        patients=patients,
    )
    return Folds(sample, list(zip(report_ids, external_ids, strict=True)))


def suggested_terms(round_: Round) -> list[tuple[Label, list[str]]]:
    """Phrases that the model learned and the rules lack, less those that have since become terms."""
    suggested = Training.objects.filter(round=round_).values_list("suggested_terms", flat=True).get()
    by_label = []
    for label in round_.project.scheme.labels:
        known = {term.casefold() for term in label.terms}
        if phrases := [phrase for phrase in suggested.get(label.key, ()) if phrase.casefold() not in known]:
            by_label.append((label, phrases))
    return by_label
