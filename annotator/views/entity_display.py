"""Puts entities, relations and their types as the pages and their scripts show them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from annotator.models import Project
from annotator.selectors.reading import codes
from annotator.selectors.reading.starting_marks import Marks
from mlcore.annotation import Relation, Span
from mlcore.scheme import Keyed, Scheme, SpanType

DIGITS = "1234567890"
# Those that no other action has.
LETTERS = "QEYUIOHLV"
LINK_KEY = "L"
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
    letters = LETTERS.replace(LINK_KEY, "") if scheme.relations else LETTERS
    keys = chain(digits, letters, (f"Shift {letter}" for letter in LETTERS), repeat(""))
    starts = [kind.title[:TAG_LENGTH].strip() for kind in scheme.spans]
    uses = Counter(starts)
    return [
        TypeButton(kind, start if uses[start] == 1 else f"{start}{number + 1}", number % HUES, next(keys))
        for number, (kind, start) in enumerate(zip(scheme.spans, starts, strict=True))
    ]


def for_script(project: Project, scheme: Scheme, marks: Marks) -> dict[str, Any]:
    """The context of a template that has entities and links drawn on a report."""
    titles = codes.titles(project, scheme, marks.spans)
    entities = [
        it.entity.as_json()
        | {"title": titles.get(it.entity.span, ""), "by": it.only_by, "states": it.states}
        | {"status": _status(it.is_disputed, it.suggested)}
        for it in marks.entities
    ]
    links = [
        fields | {"by": it.only_by, "status": _status(bool(it.only_by), it.suggested)}
        for it, fields in marks.linked
    ]
    disputed = (entities, "entity", "entities"), (links, "link", "links")
    return {
        "entities": json.dumps(entities),
        "types": type_buttons(scheme),
        "links": "" if marks.relations is None else json.dumps(links),
        "relation_types": scheme.relations,
        "disputed_marks": [
            f"{count} {one if count == 1 else many}"
            for listed, one, many in disputed
            if (count := sum(it["status"] == "disputed" for it in listed))
        ],
    }


def _status(is_disputed: bool, is_suggested: bool) -> str:
    return "disputed" if is_disputed else "suggested" if is_suggested else "marked"


@dataclass(frozen=True)
class Line:
    type_title: str
    words: str
    code: str = ""
    state: str = ""


def lines(scheme: Scheme, text: str, marks: Iterable[Span | Relation]) -> list[Line]:
    """Render each with parts/entity.html."""

    def words(span: Span) -> str:
        return " … ".join(text[start:end] for start, end in span.ranges)

    def line(mark: Span | Relation) -> Line:
        kinds: Mapping[str, Keyed] = scheme.span_types if isinstance(mark, Span) else scheme.relation_types
        title = kinds[mark.label].title if mark.label in kinds else mark.label
        if isinstance(mark, Span):
            return Line(title, words(mark), mark.code, mark.state)
        return Line(title, f"{words(mark.source)} → {words(mark.target)}")

    return list(map(line, marks))
