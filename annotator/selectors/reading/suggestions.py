"""What the rules and a round's model say about one report."""

import uuid
from dataclasses import dataclass
from functools import lru_cache

from annotator.models import Prediction, Report, SchemeVersion
from annotator.models.rounds import unpack_states
from annotator.models.schemes import scheme_of
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import Label, propagate


@dataclass(frozen=True)
class Suggestion:
    rules: RuleResult
    # The model's answers where it has some, else the rules'.
    labels: dict[str, str]


@lru_cache(maxsize=8)
def labeler(version_id: uuid.UUID) -> RuleLabeler:
    return RuleLabeler(scheme_of(version_id))


def suggest(round_id: int | None, version: SchemeVersion, report: Report) -> Suggestion:
    rules = labeler(version.pk).label(report.text)
    predictions = Prediction.objects.filter(round=round_id, report=report)
    prediction = predictions.values_list("states", "round__version").first()
    if prediction is None:
        return Suggestion(rules, rules.labels)
    states, trained_on = prediction[0], scheme_of(prediction[1])
    predicted = unpack_states(trained_on, states)
    labels = {}
    for label in version.scheme.labels:
        # For a label edited since the round, the new rules know more than the old model.
        known = label.key in trained_on.by_key and _meaning(trained_on.by_key[label.key]) == _meaning(label)
        if state := (predicted if known else rules.labels).get(label.key):
            labels[label.key] = state
    return Suggestion(rules, propagate(version.scheme, labels))


def _meaning(label: Label) -> dict[str, object]:
    return label.model_dump(exclude={"title", "definition"})
