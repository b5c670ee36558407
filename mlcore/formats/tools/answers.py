"""What the tools' files share: labels named as classes, and several people's answers for one report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import ROLES
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table

# A key of Goldread's exports. Without it, no span could mean that nobody looked.
LOOKED = "spans_were_marked"


@dataclass
class ToolAnswers:
    labels: dict[str, str] = field(default_factory=dict)
    spans: list[dict[str, Any]] | None = None
    # The labels that come from tick boxes, where leaving a box empty is an answer too.
    ticked: set[str] = field(default_factory=set)
    # False for someone who was shown no boxes.
    has_boxes: bool = True

    def cells(self) -> Cells:
        return {"labels": self.labels, "spans": self.spans}


def as_classes(labels: Mapping[str, str]) -> list[str]:
    return [f"{key}:{state}" for key, state in labels.items()]


def agreed(everyone: Sequence[ToolAnswers], source: Source, place: str) -> ToolAnswers:
    """What those who answered agree on. The rest is not gold, since nobody has settled it."""
    labels = {key: state for answers in everyone for key, state in answers.labels.items()}
    ticked = {key for answers in everyone for key in answers.ticked}
    disputed = [
        key
        for key, state in labels.items()
        if any(
            it.labels.get(key, None if key in ticked and it.has_boxes else state) != state for it in everyone
        )
    ]
    marked = [answers.spans for answers in everyone if answers.spans is not None]
    differ = len({frozenset(map(_identity, spans)) for spans in marked}) > 1
    if source.options.gold and (differences := disputed + ["the spans"] * differ):
        source.remarks.append(
            f"{place}: its annotations differ, so no gold is taken for {', '.join(differences)}."
        )
    kept = {key: state for key, state in labels.items() if key not in disputed}
    return ToolAnswers(kept, marked[0] if marked and not differ else None)


def _identity(span: dict[str, Any]) -> str:
    return repr((span["label"], sorted(map(tuple, span["ranges"])), span.get("code") or ""))


def converted(table: Table, rows: list[Row]) -> Table:
    columns = dict.fromkeys(column for _, cells in rows for column in cells)
    return Table(table.name, list(columns), rows, table.unit, nested=True)


def carried(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of an exported record that a tool passes through as they are."""
    return {key: fields[key] for key in (*ROLES, "split", "meta") if key in fields}


@contextmanager
def shape_checked(place: str, tool: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise Refusal(
            f"{place}: this is not laid out as {tool} writes it. Export it again, or choose another format."
        ) from None
