"""Puts entities and their types as the pages and their scripts show them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from annotator.models import Project
from annotator.selectors.reading import codes
from annotator.selectors.reading.tasks import Shown
from mlcore.annotation import Span
from mlcore.scheme import Scheme, SpanType

DIGITS = "1234567890"
# Those that no other action has.
LETTERS = "QEYUIOHLV"
HUES = 10
TAG_LENGTH = 3


@dataclass(frozen=True)
class TypeButton:
    kind: SpanType
    # What stands under its entities in the text where the title is too long.
    tag: str
    hue: int
    # Empty once the keys have run out.
    key: str


def type_buttons(scheme: Scheme) -> list[TypeButton]:
    digits = "" if scheme.labels else DIGITS
    keys = chain(digits, LETTERS, (f"Shift {letter}" for letter in LETTERS), repeat(""))
    starts = [kind.title[:TAG_LENGTH].strip() for kind in scheme.spans]
    uses = Counter(starts)
    return [
        TypeButton(kind, start if uses[start] == 1 else f"{start}{number + 1}", number % HUES, next(keys))
        for number, (kind, start) in enumerate(zip(scheme.spans, starts, strict=True))
    ]


def for_script(project: Project, scheme: Scheme, shown: Sequence[Shown]) -> dict[str, Any]:
    """The context of a template that has entities drawn on a report."""
    titles = codes.titles(project, scheme, (it.entity.span for it in shown))
    entities = [
        it.entity.as_json()
        | {
            "title": titles.get(it.entity.span, ""),
            "status": "disputed" if it.only_by else "suggested" if it.suggested else "marked",
            "by": it.only_by,
        }
        for it in shown
    ]
    return {"entities": json.dumps(entities), "types": type_buttons(scheme)}


@dataclass(frozen=True)
class Line:
    type_title: str
    words: str
    code: str


def lines(scheme: Scheme, text: str, spans: Iterable[Span]) -> list[Line]:
    """Render each with parts/entity.html."""
    types = scheme.span_types
    return [
        Line(
            types[span.label].title if span.label in types else span.label,
            " … ".join(text[start:end] for start, end in span.ranges),
            span.code,
        )
        for span in sorted(spans)
    ]
