"""The entities that a reader or an adjudicator starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.models import Reading
from annotator.selectors.reading import marked
from mlcore.annotation import Entity
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Shown:
    entity: Entity
    suggested: bool = False
    # In a dispute: the readers who marked it, where others did not.
    only_by: tuple[str, ...] = ()


def starting(
    scheme: Scheme, suggested: Sequence[Entity], disputed: Sequence[Reading], saved: Reading | None
) -> list[Shown] | None:
    """None where the readings that this one follows did not look for entities."""
    given = [saved] if saved else disputed
    if not given:
        return [Shown(entity, suggested=True) for entity in suggested]
    if not marked.shared_types(given):
        return None
    known = {entity.span: entity for entity in suggested}
    return [
        Shown(
            known.get(span, Entity(span)),
            only_by=tuple(it.reader.username for it in having) if len(having) < len(given) else (),
        )
        for span, having in sorted(marked.markers(given).items())
        if span.label in scheme.span_types
    ]
