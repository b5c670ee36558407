"""A title says nothing about what a round learned, so its pages use today's."""

import uuid
from functools import lru_cache

from annotator.models import Round
from annotator.models.schemes import scheme_of
from mlcore.scheme import Scheme


def scheme_for(round_: Round) -> Scheme:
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
    return Scheme(**fields)
