"""The entities that a reader or an adjudicator starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from annotator.models import Reading
from annotator.selectors.reading import consensus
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
    diff = consensus.diff(given)
    if diff.agreed.spans is None:
        return None
    known, names = {entity.span: entity for entity in suggested}, [it.reader.username for it in given]
    return [
        Shown(known.get(span, Entity(span)), only_by=tuple(compress(names, diff.spans.get(span, ()))))
        for span in sorted([*diff.agreed.spans, *diff.spans])
        if span.label in scheme.span_types
    ]
