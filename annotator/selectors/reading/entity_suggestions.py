"""The entities that are suggested for one report."""

import uuid
from functools import lru_cache

from annotator.models import Prediction, QueueItem, Report, SchemeVersion, Source
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import consensus
from mlcore.annotation import Entity, Span
from mlcore.rules import SpanRules
from mlcore.scheme import SpanType


@lru_cache(maxsize=8)
def _rules(version_id: uuid.UUID) -> SpanRules:
    return SpanRules(scheme_of(version_id))


def for_item(round_id: int | None, version: SchemeVersion, item: QueueItem) -> list[Entity]:
    """Gold that was imported, or that lacks a new type, is the start: no model would bring it all back."""
    report, types = item.report, version.scheme.span_types
    found = for_report(round_id, version, report)
    earlier = consensus.in_order(
        report.verdicts.filter(annotation__has_key="spans").exclude(item=item)
    ).last()
    if item.blind or earlier is None:
        return found
    looked_for = scheme_of(earlier.version_id).span_types
    if earlier.source != Source.IMPORT and types.keys() <= looked_for.keys():
        return found
    kept = [span for span in earlier.annotation.spans or () if span.label in types]
    states = _rules(version.pk).states(report.text, kept)
    return [*map(Entity, kept, states), *(it for it in found if it.span.label not in looked_for)]


def for_report(round_id: int | None, version: SchemeVersion, report: Report) -> list[Entity]:
    """The round's model's, else the rules'."""
    predictions = Prediction.objects.filter(round=round_id, report=report)
    prediction = predictions.values_list("entities", "round__version").first()
    if prediction is None or prediction[0] is None:
        return _rules(version.pk).find(report.text)
    types, trained_on = version.scheme.span_types, scheme_of(prediction[1]).span_types
    predicted = [it for it in map(Entity.from_json, prediction[0]) if it.span.label in types]
    # For a type added or edited since the round, the new rules know what the old model does not.
    changed = {key for key, kind in types.items() if _meaning(trained_on.get(key)) != _meaning(kind)}
    by_rules = _rules(version.pk).find(report.text) if changed else []
    return predicted + [
        it
        for it in by_rules
        if it.span.label in changed and not any(_rivals(it.span, other.span) for other in predicted)
    ]


def _meaning(kind: SpanType | None) -> dict[str, object] | None:
    return kind.model_dump(exclude={"title", "definition", "codes"}) if kind else None


def _rivals(one: Span, other: Span) -> bool:
    return one.label == other.label and one.extent[0] < other.extent[1] and other.extent[0] < one.extent[1]
