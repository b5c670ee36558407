"""What the rules and a round's model say about one report."""

import uuid
from dataclasses import dataclass, field
from functools import lru_cache

from annotator.models import Prediction, Report, SchemeVersion
from annotator.models.rounds import unpack_further, unpack_states
from annotator.models.schemes import scheme_of
from mlcore.annotation import MODEL
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import Label, propagate


@dataclass(frozen=True)
class Suggestion:
    rules: RuleResult
    # The model's answers where it has some, else the rules'.
    labels: dict[str, str]
    # By further voter: its answers to the labels on which it does not abstain.
    further: dict[str, dict[str, str | None]] = field(default_factory=dict)


@lru_cache(maxsize=8)
def labeler(version_id: uuid.UUID) -> RuleLabeler:
    return RuleLabeler(scheme_of(version_id))


def suggest(round_id: int | None, version: SchemeVersion, report: Report) -> Suggestion:
    rules = labeler(version.pk).label(report.text)
    prediction = next(Prediction.objects.filter(round=round_id, report=report).votes("round__version"), None)
    if prediction is None:
        return Suggestion(rules, rules.labels)
    votes, trained_on = prediction[0], scheme_of(prediction[1])
    predicted, then = unpack_states(trained_on, votes[MODEL]), trained_on.by_key
    # For a label edited since the round, the new rules know more than the old votes.
    known = {
        it.key for it in version.scheme.labels if it.key in then and _meaning(then[it.key]) == _meaning(it)
    }
    labels = {
        key: state
        for key in version.scheme.by_key
        if (state := (predicted if key in known else rules.labels).get(key))
    }
    further = {
        voter: {key: said[key] for key in known & said.keys()}
        for voter, said in unpack_further(trained_on, votes).items()
    }
    return Suggestion(rules, propagate(version.scheme, labels), further)


def _meaning(label: Label) -> dict[str, object]:
    return label.model_dump(exclude={"title", "definition"})
