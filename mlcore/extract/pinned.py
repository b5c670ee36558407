"""A pinned model under a newer scheme. The rules answer for the types that it has never heard of."""

from collections.abc import Sequence
from dataclasses import replace

from mlcore.annotation import relations_among
from mlcore.extract.model import Extraction, SpanModel
from mlcore.scheme import Scheme


def has_types_of(model: SpanModel, scheme: Scheme) -> bool:
    return (
        model.scheme.span_types.keys() == scheme.span_types.keys()
        and model.scheme.relations == scheme.relations
    )


def brought_up_to_date(
    found: Sequence[Extraction], texts: Sequence[str], model: SpanModel, untaught: SpanModel
) -> list[Extraction]:
    """What `model` found, in the types of the untaught model's scheme."""
    new, old, amended = untaught.scheme, model.scheme, []
    for own, text, ruled in zip(found, texts, untaught.annotate(texts), strict=True):
        kept = [it for it in own.entities if it.span.label in new.span_types]
        added = [it for it in ruled.entities if it.span.label not in old.span_types]
        entities = sorted(kept + added, key=lambda it: it.span)
        spans = [it.span for it in entities]
        relations = [
            *(it for it in own.relations if it.types in new.links),
            *(it for it in untaught.relate(text, spans) if it.types not in old.links),
        ]
        kept_links = relations_among(relations, spans)
        amended.append(replace(own, entities=entities, relations=kept_links, is_sure=False))
    return amended
