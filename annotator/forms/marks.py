"""The entities and relations that the reading page sends."""

from typing import TypeVar

from pydantic import BaseModel, Field, StrictInt, TypeAdapter, ValidationError

from mlcore.annotation import Annotation, Span, read_relations, span_id
from mlcore.errors import Refusal
from mlcore.scheme import Scheme


class _Sent(BaseModel):
    label: str
    status: str = ""


class _SentEntity(_Sent):
    ranges: tuple[tuple[StrictInt, StrictInt], ...]
    code: str = ""
    state: str = ""


class _SentRelation(_Sent):
    source: str = Field(alias="from")
    target: str = Field(alias="to")


Sent = TypeVar("Sent", bound=_Sent)
_ENTITIES, _RELATIONS = TypeAdapter(list[_SentEntity]), TypeAdapter(list[_SentRelation])


def read_marks(scheme: Scheme, entities: str | None, relations: str | None) -> Annotation:
    """Each is JSON, or None if the page did not ask. A relation names an entity by its place."""
    if entities is None:
        return Annotation()
    spans = tuple(
        Span(it.ranges, it.label, it.code, it.state) for it in _decided(_ENTITIES, entities, "entity")
    )
    if relations is None:
        return Annotation(spans=spans)
    links = [(it.label, it.source, it.target) for it in _decided(_RELATIONS, relations, "link")]
    by_id = {span_id(place): span for place, span in enumerate(spans)}
    return Annotation(spans=spans, relations=read_relations(scheme, links, by_id))


def _decided(shape: TypeAdapter[list[Sent]], content: str, noun: str) -> list[Sent]:
    try:
        sent = shape.validate_json(content)
    except ValidationError:
        raise Refusal("The entities came in a form that the server cannot read. Reload the page.") from None
    if undecided := sum(it.status == "disputed" for it in sent):
        raise Refusal(f"Accept or delete each disputed {noun}: {undecided} left.")
    return sent
