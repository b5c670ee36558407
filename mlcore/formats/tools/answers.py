"""What the tools' files share: labels named as classes, and several people's answers for one report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import ROLES
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table

# A key of Goldread's exports. Without it, no span could mean that nobody looked.
LOOKED = "spans_were_marked"
LINKED = "relations_were_marked"


@dataclass
class ToolAnswers:
    labels: dict[str, str] = field(default_factory=dict)
    spans: list[dict[str, Any]] | None = None
    # The labels that come from tick boxes, where leaving a box empty is an answer too.
    ticked: set[str] = field(default_factory=set)
    # False for someone who was shown no boxes.
    has_boxes: bool = True
    # As records hold them. They name spans by their "id".
    relations: list[dict[str, Any]] | None = None

    def cells(self) -> Cells:
        return {"labels": self.labels, "spans": self.spans, "relations": self.relations}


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
    marks, unsettled = _agreed_marks([answers for answers in everyone if answers.spans is not None])
    if source.options.gold and (differences := disputed + unsettled):
        source.remarks.append(
            f"{place}: its annotations differ, so no gold is taken for {', '.join(differences)}."
        )
    kept = {key: state for key, state in labels.items() if key not in disputed}
    return replace(marks, labels=kept)


def _agreed_marks(everyone: Sequence[ToolAnswers]) -> tuple[ToolAnswers, list[str]]:
    """Their spans and relations, and words for what they differ on."""
    if len(everyone) < 2:
        return ToolAnswers(
            spans=everyone[0].spans, relations=everyone[0].relations
        ) if everyone else ToolAnswers(), []
    if len({frozenset(map(_identity, answers.spans or ())) for answers in everyone}) > 1:
        return ToolAnswers(), ["the spans"]
    linked = [answers for answers in everyone if answers.relations is not None]
    first, links_differ = (linked or everyone)[0], len(set(map(_links, linked))) > 1
    states: dict[str, set[str]] = {}
    for span in (span for answers in everyone for span in answers.spans or () if span.get("state")):
        states.setdefault(_identity(span), set()).add(span["state"])
    settled = {identity: min(said) for identity, said in states.items() if len(said) == 1}
    spans = [span | {"state": settled.get(_identity(span))} for span in first.spans or ()]
    unsettled = ["the relations"] * links_differ + ["some spans' states"] * (len(settled) < len(states))
    return ToolAnswers(spans=spans, relations=None if links_differ else first.relations), unsettled


def _links(answers: ToolAnswers) -> frozenset[str]:
    ends = {span.get("id"): _identity(span) for span in answers.spans or ()}
    return frozenset(
        repr((it["label"], ends.get(it["from"]), ends.get(it["to"]))) for it in answers.relations or ()
    )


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
