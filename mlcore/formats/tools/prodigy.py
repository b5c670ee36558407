"""Prodigy's JSONL. A text may fill several lines. Gold is what was accepted, and each "no" to a question."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles
from mlcore.formats.gold import from_classes
from mlcore.formats.gold_spans import QUOTED
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.formats.tally import LeftOut
from mlcore.formats.tools.answers import ToolAnswers, agreed, as_classes, carried, converted, shape_checked
from mlcore.formats.writing import write_jsonl
from mlcore.scheme import ABSENT, PRESENT
from mlcore.text import TOKEN

_ANSWER_KEYS = {"answer", "spans", "label", "accept", "relations", "flagged"}
_OWN_KEYS = _ANSWER_KEYS | {"tokens", "options", "config", "meta"}
_MARKING_VIEWS = ("ner_manual", "spans_manual", "relations")
# Here the spans are the tool's own highlights, or one of several that each get a yes or a no.
_SHOWING_VIEWS = ("classification", "choice", "text", "ner", "spans")


def recognises(table: Table) -> bool:
    if not {"_input_hash", "_task_hash", "_view_id"}.isdisjoint(table.columns):
        return True
    return any(
        "text" in line and line.get("answer") in ("accept", "reject", "ignore") for _, line in table.rows
    )


def convert(table: Table, source: Source) -> Table:
    reports: dict[str, tuple[int, Cells, dict[Any, ToolAnswers]]] = {}
    for number, line in table.rows:
        with shape_checked(table.place(number), "Prodigy"):
            own = {
                key: cell for key, cell in line.items() if key not in _OWN_KEYS and not key.startswith("_")
            }
            data = (line.get("meta") or {}) | own
            columns = [*find_roles(list(data), source.options).values(), *source.options.text_columns]
            identity = repr([data.get(column) for column in columns])
            first, _, people = reports.setdefault(identity, (number, data, {}))
            if first != number:
                source.tally.leave_out(LeftOut.ANSWERS, table.place(number))
            answer = line.get("answer")
            if source.options.gold and (answer == "accept" or (answer == "reject" and _is_question(line))):
                _check_ends(line, table.place(number), source)
                person = line.get("_annotator_id") or line.get("_session_id")
                _add(line, people.setdefault(person, ToolAnswers()))
    rows = []
    for number, data, people in reports.values():
        with shape_checked(table.place(number), "Prodigy"):
            rows.append((number, data | agreed(list(people.values()), source, table.place(number)).cells()))
    return converted(table, rows)


def _check_ends(line: Cells, place: str, source: Source) -> None:
    links = line.get("relations") if source.scheme is None or source.scheme.relations else None
    for number, link in enumerate(links or [], 1):
        if not all((link.get(end) or {}).get("label") for end in ("head_span", "child_span")):
            raise Refusal(
                f"{place}: relation {number} ends at a word that is no entity. "
                "In Prodigy, give that word a span label, or remove the relation."
            )


def _is_question(line: Cells) -> bool:
    """Whether the line asks yes or no of one label. Elsewhere, a rejection says that the text is unusable."""
    view = line.get("_view_id")
    is_plain = view is None and not any(map(line.get, ("spans", "tokens", "options")))
    return bool(line.get("label")) and (view == "classification" or is_plain)


def _add(line: Cells, answers: ToolAnswers) -> None:
    view = line.get("_view_id")
    if line["answer"] == "reject":
        # Denying one state, such as `effusion:uncertain`, does not tell which of the others holds.
        answers.labels |= {key: ABSENT for key, it in from_classes([line["label"]]).items() if it == PRESENT}
        return
    offered = [str(option["id"]) for option in line.get("options") or []]
    answers.labels |= {name: ABSENT for name in offered if ":" not in name}
    answers.labels |= from_classes(map(str, line.get("accept") or []))
    if view in ("classification", None) and line.get("label"):
        answers.labels |= from_classes([line["label"]])
    if view in _MARKING_VIEWS or (view not in _SHOWING_VIEWS and line.keys() & {"spans", "tokens"}):
        answers.spans = [*(answers.spans or []), *map(_span, line.get("spans") or [])]
        if view == "relations" or line.get("relations") is not None:
            answers.relations = [*(answers.relations or []), *_relations(line)]


def _relations(line: Cells) -> Iterator[dict[str, Any]]:
    """A link repeats its spans. One that was drawn in Prodigy does so without Goldread's pieces."""
    spans = line.get("spans") or []
    ids = {_span_id(it | {"ranges": None}): _span_id(it) for it in spans}
    ids |= {it: it for it in map(_span_id, spans)}
    for item in line.get("relations") or []:
        head, child = _span_id(item["head_span"]), _span_id(item["child_span"])
        yield {"label": item["label"], "from": ids.get(head, head), "to": ids.get(child, child)}


def _span_id(item: Cells) -> str:
    pieces = "".join(f",{start}-{end}" for start, end in item.get("ranges") or [])
    return f"{item['start']}-{item['end']}:{item.get('label') or ''}{pieces}"


def _span(item: Cells) -> dict[str, Any]:
    extent = item["start"], item["end"]
    span = {
        "id": _span_id(item),
        "label": item["label"],
        "code": item.get("code"),
        "state": item.get("state"),
    }
    # Goldread's pieces hold only as long as nobody has moved the span's ends.
    if (ranges := item.get("ranges")) and (ranges[0][0], ranges[-1][1]) == extent:
        return span | {"ranges": ranges}
    return span | {"ranges": [extent], QUOTED: item.get("text")}


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    pairs = (pair for label in layout.labels for pair in product([label], label.states))
    options = [{"id": f"{label.key}:{state}", "text": f"{label.title}: {state}"} for label, state in pairs]

    def line(fields: dict[str, Any]) -> dict[str, Any]:
        written = carried(fields)
        if fields.get("labels"):
            # A number has no options, and Prodigy drops an answer that is not one.
            numbers = as_classes({key: it for key, it in fields["labels"].items() if not isinstance(it, str)})
            offered = [*options, *({"id": it, "text": it} for it in numbers)]
            written |= {"options": offered, "accept": as_classes(fields["labels"]), "_view_id": "choice"}
        if "spans" in fields:
            written["spans"] = [_item(span) for span in fields["spans"]]
            written["_view_id"] = "blocks" if "accept" in written else "spans_manual"
        if "relations" in fields:
            written |= _linked(fields) | {"_view_id": "blocks" if "accept" in written else "relations"}
        return written | {"answer": "accept"} if layout.by_people else written

    return write_jsonl(map(line, objects), out)


def _item(span: dict[str, Any]) -> dict[str, Any]:
    ranges = span["ranges"]
    item = {"start": ranges[0][0], "end": ranges[-1][1], "label": span["label"]}
    if len(ranges) > 1:
        item["ranges"] = ranges
    return item | {key: span[key] for key in ("code", "state") if span.get(key)}


def _linked(fields: dict[str, Any]) -> dict[str, Any]:
    """Its links join tokens, so the tokens come too, cut wherever a span starts or ends."""
    text, items = fields["text"], {span["id"]: _item(span) for span in fields["spans"]}
    edges = {edge for token in TOKEN.finditer(text) for edge in token.span()}
    starts, ends = ({item[side] for item in items.values()} for side in ("start", "end"))
    stretches = pairwise(sorted({0, len(text), *edges, *starts, *ends}))
    kept = [(a, b) for a, b in stretches if text[a:b] != " " or a in starts or b in ends]
    first, last = ({stretch[side]: number for number, stretch in enumerate(kept)} for side in (0, 1))
    for item in items.values():
        item |= {"token_start": first[item["start"]], "token_end": last[item["end"]]}
    pairs = ((items[it["from"]], items[it["to"]], it["label"]) for it in fields["relations"])
    return {
        "tokens": [
            {"text": text[a:b], "start": a, "end": b, "id": number, "ws": b < len(text) and b not in first}
            for number, (a, b) in enumerate(kept)
        ],
        "spans": list(items.values()),
        "relations": [
            {"head": head["token_end"], "child": child["token_end"], "label": label}
            | {"head_span": head, "child_span": child}
            for head, child, label in pairs
        ],
    }
