"""Labelled reports in the shape that `goldread label` and the predictions export share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mlcore.records import Record
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import Scheme

if TYPE_CHECKING:
    from mlcore.learners.model import Model

# Stored probabilities are float16, which holds about this many digits.
DIGITS = 4


def label_with_rules(scheme: Scheme, records: Iterable[Record]) -> Iterator[dict[str, Any]]:
    rules = RuleLabeler(scheme)
    for record in records:
        found = rules.label(record.text)
        yield prediction_json(record, found.labels, found)


def label_with_model(model: "Model", records: Sequence[Record]) -> Iterator[dict[str, Any]]:
    if not records:
        return
    rules = RuleLabeler(model.scheme)
    predictions = model.predict([record.text for record in records])
    for row, record in enumerate(records):
        labelled = prediction_json(record, predictions.labels(row), rules.label(record.text))
        yield labelled | {"probabilities": by_state(model.scheme, predictions.probabilities[row].tolist())}


def prediction_json(record: Record, labels: Mapping[str, str], found: RuleResult) -> dict[str, Any]:
    return record.columns() | {"labels": labels, "evidence": found.evidence}


def by_state(scheme: Scheme, probabilities: Iterable[float]) -> dict[str, dict[str, float]]:
    """Name a row of probabilities, which runs through each label's states in the scheme's order."""
    values = iter(probabilities)
    return {
        label.key: {state: round(next(values), DIGITS) for state in label.states} for label in scheme.labels
    }
