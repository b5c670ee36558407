"""A round's predictions as rows."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from django.db.models import QuerySet

from annotator.models import Prediction, Project, Round
from annotator.models.rounds import pack_states
from annotator.services import bulk
from annotator.services.chunks import chunks
from mlcore.learners.layout import Predictions
from mlcore.records import TEST
from mlcore.spans.entities import Entity

_COLUMNS = ("round_id", "report_id", "states", "rule_states", "probabilities", "entities", "automatic")

Row = tuple[int, int, str, str, bytes, str | None, bool]


def as_rows(
    round_: Round,
    report_ids: Sequence[int],
    predictions: Predictions,
    entities: Sequence[Sequence[Entity]] | None,
    automatic: Container[int],
) -> Iterator[Row]:
    """`automatic` holds places in `report_ids`."""
    scheme, probabilities = round_.scheme, predictions.probabilities.astype("<f2")

    # Most reports share their answers with many others.
    @cache
    def packed(states: bytes) -> str:
        return pack_states(scheme, predictions.layout.decode(np.frombuffer(states, dtype=np.int16)))

    states, rules = (it.astype(np.int16) for it in (predictions.states, predictions.rule_states))
    for row, report_id in enumerate(report_ids):
        yield (
            round_.pk,
            report_id,
            packed(states[row].tobytes()),
            packed(rules[row].tobytes()),
            probabilities[row].tobytes(),
            None if entities is None else json.dumps([entity.as_json() for entity in entities[row]]),
            row in automatic,
        )


def store(rows: Iterable[Row]) -> None:
    bulk.insert(Prediction, _COLUMNS, rows)


def delete(predictions: QuerySet[Prediction]) -> None:
    """In brief transactions, so that readers can save in between."""
    for chunk in chunks(list(predictions.values_list("pk", flat=True))):
        Prediction.objects.filter(pk__in=chunk).delete()


def prune(project: Project, before: int) -> None:
    """The evaluation set's stay for the learning curve, and the last round's for exports under way."""
    old = Prediction.objects.filter(round__project=project, round__number__lt=before)
    delete(old.exclude(report__split=TEST))
