"""How pages describe a round: by the round that made its model, and under today's titles.

A pinned round trains nothing, and a title says nothing about what a round learned.
"""

import uuid
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import Func, IntegerField

from annotator.models import Project, Round
from annotator.models.schemes import scheme_of
from mlcore.scheme import Scheme

# Of the values of a round's settings.
TITLES = {
    "mammobert": "Doubt and disagreement with the rules",
    "entropy": "Highest entropy",
    "margin": "Smallest margin",
    "random": "At random",
    "linear": "Linear: seconds",
    "transformer": "Transformer: minutes",
    "bilstm-crf": "BiLSTM-CRF tagger: minutes",
    "rules-then-gold": "Rule labels, then gold",
    "gold-then-auto": "Gold, then agreed automatic labels",
    "gold": "Gold only",
    "rules": "Rule labels only",
    "gan": "GAN-BERT: gold and unread reports",
    "sentences": "Sentences, beside the rules",
    "report": "Whole reports",
}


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


def origins(project: Project) -> dict[uuid.UUID, Origin]:
    """By `Round.model_id`."""
    rounds = project.rounds.published().select_related("version").reverse()
    sized = rounds.annotate(size=_Length("training__report_ids"))
    return {round_.model_id: Origin(round_, vars(round_)["size"]) for round_ in sized}


def origin_of(round_: Round) -> Origin:
    return origins(round_.project)[round_.model_id]


def titled_scheme(round_: Round) -> Scheme:
    """The round's scheme, with today's titles for the labels and types that are still there."""
    return retitled(round_.version_id, round_.project.version.pk)


@lru_cache(maxsize=32)
def retitled(version_id: uuid.UUID, latest_id: uuid.UUID) -> Scheme:
    then, now = scheme_of(version_id), scheme_of(latest_id)
    fields = {name: getattr(then, name) for name in Scheme.model_fields}
    fields["labels"] = [
        it.model_copy(update={"title": now.by_key.get(it.key, it).title}) for it in then.labels
    ]
    fields["spans"] = [
        it.model_copy(update={"title": now.span_types.get(it.key, it).title}) for it in then.spans
    ]
    fields["relations"] = [
        it.model_copy(update={"title": now.relation_types.get(it.key, it).title}) for it in then.relations
    ]
    return Scheme(**fields)
