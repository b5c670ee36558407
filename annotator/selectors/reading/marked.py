"""The entities that readers mark: which may be stored, and on which the readers of a report agree."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from annotator.models import QueueItem, Reading
from annotator.models.schemes import scheme_of
from mlcore.annotation import Span, spans_from_json
from mlcore.errors import Refusal
from mlcore.scheme import Scheme

LONGEST_CODE = 200


def is_asked(scheme: Scheme, item: QueueItem) -> bool:
    return bool(scheme.spans) and not item.only_labels


def check(scheme: Scheme, text: str, spans: Iterable[Span]) -> None:
    for number, span in enumerate(spans, 1):
        if fault := _fault(scheme, text, span):
            raise Refusal(f"Entity {number} {fault}")


def _fault(scheme: Scheme, text: str, span: Span) -> str | None:
    edges = [edge for stretch in span.ranges for edge in stretch]
    if span.label not in scheme.span_types:
        return f"has the unknown type {span.label!r}. Use one of: {', '.join(scheme.span_types)}."
    if not edges or min(edges) < 0 or max(edges) > len(text):
        return f"is not within the report. Give it ranges from 0 to {len(text)}, counted in code points."
    if any(before >= after for before, after in pairwise(edges)):
        return "has ranges that are empty, touch or are out of order. Sort them, and join those that touch."
    # Any other code will do: gold may use some that the terminology lacks.
    if len(span.code) > LONGEST_CODE or not span.code.isprintable():
        return f"has a code that is not plain text of up to {LONGEST_CODE} characters. Choose another."
    return None


def shared_types(readings: Sequence[Reading]) -> set[str]:
    """The types that all these readers looked for: the scheme may have changed between them."""
    if any(reading.spans is None for reading in readings):
        return set()
    return set.intersection(*(set(scheme_of(reading.version_id).span_types) for reading in readings))


def markers(readings: Sequence[Reading]) -> dict[Span, list[Reading]]:
    """Each entity of a shared type, with the readings that have it."""
    types = shared_types(readings)
    found: dict[Span, list[Reading]] = {}
    for reading in readings:
        for span in spans_from_json(reading.spans) or ():
            if span.label in types:
                found.setdefault(span, []).append(reading)
    return found


def disputed(readings: Sequence[Reading]) -> list[Span]:
    return sorted(span for span, having in markers(readings).items() if len(having) < len(readings))
