"""The entities and relations that a page starts from: suggested, a reader's own, or those of a dispute."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter
from typing import Any

from annotator.models import Reading
from annotator.selectors.reading import consensus
from annotator.selectors.reading.suggested_marks import Suggested
from mlcore.annotation import Annotation, Entity, Relation, Span, allowed_relations, relations_json
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Shown:
    """An entity as the page first draws it."""

    entity: Entity
    suggested: bool = False
    # In a dispute: the readers who marked it, where others did not.
    only_by: tuple[str, ...] = ()
    # In a dispute about its state: each reader with theirs.
    states: tuple[tuple[str, str], ...] = ()

    @property
    def is_disputed(self) -> bool:
        return bool(self.only_by or self.states)


@dataclass(frozen=True)
class ShownRelation:
    relation: Relation
    suggested: bool = False
    only_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Marks:
    entities: list[Shown]
    # None: relations are not asked for.
    relations: list[ShownRelation] | None

    @property
    def spans(self) -> list[Span]:
        return [it.entity.span for it in self.entities]

    @property
    def linked(self) -> list[tuple[ShownRelation, dict[str, Any]]]:
        """Each relation with its JSON, which names an entity by its place."""
        shown = sorted(self.relations or (), key=attrgetter("relation"))
        return list(zip(shown, relations_json((it.relation for it in shown), self.spans), strict=True))


def of_suggestion(scheme: Scheme, suggested: Suggested) -> Marks:
    relations = [ShownRelation(it, suggested=True) for it in suggested.relations]
    return Marks(
        [Shown(it, suggested=True) for it in suggested.entities], relations if scheme.relations else None
    )


def of_gold(scheme: Scheme, gold: Annotation) -> Marks:
    spans = [span for span in gold.spans or () if span.label in scheme.span_types]
    relations = allowed_relations(scheme, gold.relations or (), spans)
    return Marks([Shown(Entity(span, span.state)) for span in spans], list(map(ShownRelation, relations)))


def of_readers(scheme: Scheme, given: Sequence[Reading], suggested: Suggested) -> Marks | None:
    """None where they did not look for entities."""
    diff, names = consensus.diff(given), [it.reader.username for it in given]
    if diff.agreed.spans is None:
        return None
    candidates = {it.span: it.candidates for it in suggested.entities}
    spans = [it for it in sorted([*diff.agreed.spans, *diff.spans]) if it.label in scheme.span_types]

    def shown(span: Span) -> Shown:
        said = zip(names, diff.states.get(span, ()), strict=False)
        states = tuple((name, state) for name, state in said if state)
        entity = Entity(span, states[0][1] if states else span.state, candidates=candidates.get(span, ()))
        return Shown(entity, only_by=tuple(compress(names, diff.spans.get(span, ()))), states=states)

    if diff.agreed.relations is None or not scheme.relations:
        return Marks(list(map(shown, spans)), None)
    # Where they differ only on an end's code, their link is neither agreed nor disputed.
    linked = (it for reading in given for it in reading.annotation.relations or ())
    relations = allowed_relations(scheme, (it for it in linked if it.label in diff.relation_types), spans)
    return Marks(
        list(map(shown, spans)),
        [ShownRelation(it, only_by=tuple(compress(names, diff.relations.get(it, ())))) for it in relations],
    )
