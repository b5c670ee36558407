"""A round's predictions as rows."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence

from django.db.models import QuerySet

from annotator.models import Prediction, Project, Round
from annotator.models.rounds import pack_states
from annotator.storage import bulk
from annotator.storage.bulk import chunks
from mlcore.annotation import MODEL, RULES, Annotation, relations_json
from mlcore.records import TEST
from mlcore.scheme import Scheme
from mlcore.voters import Poll

_COLUMNS = (
    *("round_id", "report_id", "states", "rule_states", "further_states"),
    *(
        "probabilities",
        "entities",
        "relations",
        "findings",
        "numbers",
        "automatic",
        "unfamiliar",
        "new_words",
    ),
)

# In the order of `_COLUMNS`.
PredictionRow = tuple[object, ...]


def as_rows(
    round_: Round, report_ids: Sequence[int], poll: Poll, automatic: Container[int]
) -> Iterator[PredictionRow]:
    """`automatic` holds places in `report_ids`."""
    probabilities = poll.model.predictions.probabilities.astype("<f2")
    entities, states, described = poll.entities, poll.states, poll.model.described
    relations = poll.relations if round_.scheme.relations else None
    for row, report_id in enumerate(report_ids):
        packed = {voter: pack_states(said[row].tolist()) for voter, said in states.items()}
        yield (
            round_.pk,
            report_id,
            packed.pop(MODEL),
            packed.pop(RULES),
            json.dumps(packed) if packed else None,
            probabilities[row].tobytes(),
            None if entities is None else json.dumps([entity.as_json() for entity in entities[row]]),
            json.dumps(relations_json(relations[row], [it.span for it in entities[row]]))
            if entities and relations
            else None,
            *(_findings_and_numbers(round_.scheme, described[row].annotation) if described else (None, None)),
            row in automatic,
            poll.model.judged[row].unfamiliar,
            " ".join(poll.model.judged[row].new_words) or None,
        )


def _findings_and_numbers(scheme: Scheme, said: Annotation) -> tuple[str | None, str | None]:
    numbers = {key: it.exported(said.labels[key]) for key, it in scheme.numbers.items() if key in said.labels}
    return (
        None if said.findings is None else json.dumps([finding.as_json() for finding in said.findings]),
        json.dumps(numbers) if scheme.numbers else None,
    )


def store(rows: Iterable[PredictionRow]) -> None:
    bulk.insert(Prediction, _COLUMNS, rows)


def delete(predictions: QuerySet[Prediction]) -> None:
    """In brief transactions, so that readers can save in between."""
    for chunk in chunks(list(predictions.values_list("pk", flat=True))):
        Prediction.objects.filter(pk__in=chunk).delete()


def prune(project: Project, before: int) -> None:
    """The evaluation set's stay for the learning curve, and the last round's for exports under way."""
    old = Prediction.objects.filter(round__project=project, round__number__lt=before)
    delete(old.exclude(report__split=TEST))
