"""A pinned round trains nothing, so its model is described by the round that made it."""

import uuid
from dataclasses import dataclass
from typing import Any

from django.db.models import Func, IntegerField

from annotator.models import Project, Round


@dataclass(frozen=True)
class Origin:
    round: Round
    # The number of gold reports that trained the model.
    trained_on: int


class _Length(Func):
    function = "JSONB_ARRAY_LENGTH"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="JSON_ARRAY_LENGTH", **context)


def by_model(project: Project) -> dict[uuid.UUID, Origin]:
    """By `Round.model_id`."""
    rounds = project.rounds.published().select_related("version").reverse()
    sized = rounds.annotate(size=_Length("training__report_ids"))
    return {round_.model_id: Origin(round_, vars(round_)["size"]) for round_ in sized}


def of_round(round_: Round) -> Origin:
    return by_model(round_.project)[round_.model_id]
