"""A round's predictions as rows."""

import json
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import TYPE_CHECKING

import numpy as np

from annotator.models import Prediction, Project, Reason, Round, Training
from annotator.models.rounds import NO_STATES, pack_states
from annotator.storage import bulk
from annotator.storage.bulk import chunks
from mlcore.annotation import MODEL, RULES, Annotation, Entity, Relation, States, relations_json
from mlcore.records import TEST
from mlcore.scheme import Scheme

if TYPE_CHECKING:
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
        "sure_of_entities",
        "unfamiliar",
        "new_words",
    ),
)

# In the order of `_COLUMNS`.
PredictionRow = tuple[object, ...]


def as_rows(
    round_: Round, report_ids: Sequence[int], poll: "Poll", automatic: Container[int]
) -> Iterator[PredictionRow]:
    """`automatic` holds places in `report_ids`."""
    scheme, model, nothing = round_.scheme, poll.model, [None] * len(report_ids)
    packed = {voter: _packed(said) for voter, said in poll.states.items()}
    states, rule_states = packed.pop(MODEL), packed.pop(RULES)
    further = (json.dumps(dict(zip(packed, it, strict=True))) for it in zip(*packed.values(), strict=True))
    entities, relations = poll.entities or (), poll.relations if scheme.relations else None
    described = [_findings_and_numbers(scheme, it.annotation) for it in model.described or ()]
    columns: list[Iterable[object]] = [
        repeat(round_.pk),
        report_ids,
        states,
        rule_states,
        further if packed else nothing,
        map(np.ndarray.tobytes, model.predictions.probabilities.astype("<f2")),
        (json.dumps([it.as_json() for it in own]) for own in entities) if entities else nothing,
        map(_relations, relations, entities) if relations and entities else nothing,
        *(zip(*described, strict=True) if described else (nothing, nothing)),
        map(automatic.__contains__, count()),
        (it.is_sure for it in model.found) if model.found else nothing,
        (it.unfamiliar for it in model.judged),
        (" ".join(it.new_words) or None for it in model.judged),
    ]
    return zip(*columns, strict=False)


def _packed(states: States) -> list[str]:
    """`pack_states` for each row."""
    least, (rows, labels) = min(NO_STATES), states.shape
    letters = pack_states(range(least, states.max(initial=0) + 1))
    joined = np.array(list(letters), "<U1")[states - least].tobytes().decode("utf-32-le")
    return [joined[row * labels : (row + 1) * labels] for row in range(rows)]


def _relations(relations: Sequence[Relation], entities: Sequence[Entity]) -> str:
    return json.dumps(relations_json(relations, [it.span for it in entities]))


def _findings_and_numbers(scheme: Scheme, said: Annotation) -> tuple[str | None, str | None]:
    numbers = {key: it.exported(said.labels[key]) for key, it in scheme.numbers.items() if key in said.labels}
    return (
        None if said.findings is None else json.dumps([finding.as_json() for finding in said.findings]),
        json.dumps(numbers) if scheme.numbers else None,
    )


def store(rows: Iterable[PredictionRow]) -> None:
    bulk.insert(Prediction, _COLUMNS, rows)


def delete(round_: Round, but: Collection[int]) -> None:
    """All but those of these reports. In brief transactions, so that readers can save in between."""
    spared = set(but)
    for chunk in chunks(list(round_.predictions.order_by("report").values_list("report", flat=True)), 5000):
        if len(staying := spared.intersection(chunk)) < len(chunk):
            round_.predictions.filter(report__id__range=(chunk[0], chunk[-1])).exclude(
                report__in=staying
            ).delete()


def prune(project: Project) -> None:
    """As a round ends. The current one's stay for exports under way, and the evaluation set's for good."""
    held_out = set(project.reports.filter(split=TEST).values_list("pk", flat=True))
    for round_ in project.rounds.published().exclude(pk=project.current_round_id or 0):
        # The rules can give an automatic label back, but not automatic entities.
        audited = round_.items.filter(reason=Reason.AUDIT).values_list("report", flat=True)
        delete(round_, but=held_out.union(audited) if round_.scheme.spans else held_out)
        if round_.scheme.spans:
            Training.objects.filter(round=round_).update(out_of_fold_marks={})
