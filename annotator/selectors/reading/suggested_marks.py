"""The entities and relations that a round's model, or else the rules, suggest for one report."""

import uuid
from collections.abc import Set
from functools import lru_cache, reduce
from typing import NamedTuple

from annotator.models import GoldSource, Prediction, QueueItem, Report, SchemeVersion
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import consensus
from annotator.selectors.reading.suggestions import meaning
from mlcore.annotation import Annotation, Entity, Relation, Span, allowed_relations, relations_from_json
from mlcore.rules import RelationRules, SpanRules

# As in `Scheme.links`.
_Link = tuple[str, str, str]


class Suggested(NamedTuple):
    entities: list[Entity]
    relations: tuple[Relation, ...] = ()


@lru_cache(maxsize=8)
def _span_rules(version_id: uuid.UUID) -> SpanRules:
    return SpanRules(scheme_of(version_id))


@lru_cache(maxsize=8)
def _relation_rules(version_id: uuid.UUID) -> RelationRules:
    return RelationRules(scheme_of(version_id))


def for_item(round_id: int | None, version: SchemeVersion, item: QueueItem) -> Suggested:
    """Gold that was imported, or that lacks a new type, is the start: no model would bring it all back."""
    report, scheme = item.report, version.scheme
    found = for_report(round_id, version, report)
    markings = report.verdicts.filter(annotation__has_key="spans").exclude(item=item)
    if item.blind or not (newest_first := list(consensus.in_order(markings).reverse())):
        return found
    then = scheme_of(newest_first[0].version_id)
    linkings = (it for it in newest_first if it.annotation.relations is not None)
    linked = next((scheme_of(it.version_id).links for it in linkings), frozenset[_Link]())
    is_complete = scheme.span_types.keys() <= then.span_types.keys() and scheme.links <= linked
    if newest_first[0].source != GoldSource.IMPORT and is_complete:
        return found
    gold = reduce(Annotation.completed_by, (it.annotation for it in newest_first))
    kept = [span for span in gold.spans or () if span.label in scheme.span_types]
    states = _span_rules(version.pk).states(report.text, kept)
    entities = [Entity(span, span.state or state) for span, state in zip(kept, states, strict=True)]
    entities += [it for it in found.entities if it.span.label not in then.span_types]
    return _linked(version, report, entities, gold.relations or (), linked, set(kept))


def for_report(round_id: int | None, version: SchemeVersion, report: Report) -> Suggested:
    """For a type added or edited since the round, the new rules know what the old model does not."""
    predictions = Prediction.objects.filter(round=round_id, report=report)
    prediction = predictions.values_list("entities", "relations", "round__version").first()
    if prediction is None or prediction[0] is None:
        return _linked(version, report, _span_rules(version.pk).find(report.text), (), set(), set())
    scheme, then = version.scheme, scheme_of(prediction[2])
    stored = list(map(Entity.from_json, prediction[0]))
    predicted = [it for it in stored if it.span.label in scheme.span_types]
    changed = {it.key for it in scheme.spans if meaning(then.span_types.get(it.key)) != meaning(it)}
    added = [
        it
        for it in (_span_rules(version.pk).find(report.text) if changed else ())
        if it.span.label in changed and not any(_rivals(it.span, other.span) for other in predicted)
    ]
    relations = relations_from_json(prediction[1] or (), [it.span for it in stored])
    same = {it.key for it in scheme.relations if meaning(then.relation_types.get(it.key)) == meaning(it)}
    settled = {link for link in scheme.links if link[0] in same}
    return _linked(version, report, predicted + added, relations, settled, {it.span for it in predicted})


def _linked(
    version: SchemeVersion,
    report: Report,
    entities: list[Entity],
    known: tuple[Relation, ...],
    types: Set[_Link],
    between: set[Span],
) -> Suggested:
    """The `known` relations settle those `types`, `between` those spans. The rules add the rest."""
    scheme, spans, ends = version.scheme, [it.span for it in entities], {it.mention for it in between}
    relations = [it for it in known if it.types in types]
    if scheme.relations and not (types >= scheme.links and between.issuperset(spans)):
        by_rules = _relation_rules(version.pk).link(report.text, spans)
        relations += [it for it in by_rules if not (it.types in types and {it.source, it.target} <= ends)]
    return Suggested(entities, allowed_relations(scheme, relations, spans))


def _rivals(one: Span, other: Span) -> bool:
    return one.label == other.label and one.overlaps(other)
