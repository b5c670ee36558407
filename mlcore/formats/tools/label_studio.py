"""Label Studio's JSON export: a list of tasks, each with its `data` and its `annotations`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.gold import from_classes, label_names
from mlcore.formats.gold_relations import EITHER_WAY
from mlcore.formats.gold_spans import QUOTED, STATE_NAMES
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.formats.tools.answers import (
    LINKED,
    LOOKED,
    ToolAnswers,
    agreed,
    carried,
    converted,
    shape_checked,
)
from mlcore.formats.writing import json_line

# A relation of this name joins the pieces of a discontinuous span.
_CONTINUES = "continues"
_LATER_PIECE = re.compile(r"(s\d+p)([1-9]\d{0,5})")
_SPAN_CONTROL = {"from_name": "spans", "to_name": "text", "type": "labels"}
_STATE_CONTROL = {"from_name": "span_state", "to_name": "text", "type": "choices"}


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    if {"annotation_id", "annotator"} <= columns:
        return True
    is_task = columns <= {"id", "data", "meta"} or not columns.isdisjoint(
        {"annotations", "completions", "predictions"}
    )
    return is_task and any(isinstance(task.get("data"), dict) for _, task in table.rows)


def convert(table: Table, source: Source) -> Table:
    reader, tasks = _Reader(source), []
    for number, task in table.rows:
        with shape_checked(table.place(number), "Label Studio"):
            if "annotation_id" in task:
                raise Refusal(
                    f"{table.name} is Label Studio's JSON-MIN, which mixes a task's data with its answers. "
                    "Export the project as JSON."
                )
            everyone = [reader.answers(it) for it in _finished(task)] if source.options.gold else []
            tasks.append((number, dict(task["data"]), dict(task.get("meta") or {}), everyone))
    has_spans = any(answers.spans for *_, everyone in tasks for answers in everyone)
    has_links = any(answers.relations for *_, everyone in tasks for answers in everyone)
    rows = []
    for number, data, meta, everyone in tasks:
        for answers in everyone:
            if answers.relations or meta.get(LOOKED, has_spans):
                answers.spans = answers.spans or []
            if meta.get(LINKED, has_links):
                answers.relations = answers.relations or []
        with shape_checked(table.place(number), "Label Studio"):
            rows.append((number, data | agreed(everyone, source, table.place(number)).cells()))
    if reader.unknown:
        names = ", ".join(filter(is_name, sorted(reader.unknown)))
        source.remarks.append(
            f"{table.name}: these controls give no label of the scheme, and are left out: {names}."
        )
    return converted(table, rows)


def _finished(task: Cells) -> list[Cells]:
    # Before release 1.0 they were called completions.
    given = task.get("annotations") or task.get("completions") or []
    annotations = [it for it in given if not it.get("was_cancelled") and not it.get("skipped")]
    return [it for it in annotations if it.get("ground_truth")] or annotations


class _Reader:
    def __init__(self, source: Source) -> None:
        self._scheme, self._keys = source.scheme, label_names(source.scheme)
        self.unknown: set[str] = set()

    def answers(self, annotation: Cells) -> ToolAnswers:
        labels: dict[str, str] = {}
        ticked: set[str] = set()
        regions: dict[Any, list[dict[str, Any]]] = {}
        states: dict[Any, str] = {}
        results = annotation.get("result") or []
        for place, item in enumerate(results):
            value = item.get("value", {})
            if item["type"] == "labels":
                regions.setdefault(item.get("id", place), []).extend(_spans(item))
            elif "start" not in value and (found := self._labels(item.get("from_name", ""), value)):
                labels |= found
                ticked |= found.keys() - {item.get("from_name")}
            elif "start" in value and (state := STATE_NAMES.get(fold("/".join(value.get("choices") or [])))):
                states[item.get("id")] = state
            elif item["type"] != "relation":
                self.unknown.add(item["from_name"])
        links = [it for it in results if it["type"] == "relation"]
        starts = _join_pieces(regions, {it["from_id"]: it["to_id"] for it in links if self._continues(it)})
        relations = [each for it in links if not self._continues(it) for each in _relations(it, starts)]
        spans = [
            # A link names a region, which may have several types.
            span | {"id": None if place else region, "state": states.get(region)}
            for region, marked in regions.items()
            for place, span in enumerate(marked)
        ]
        return ToolAnswers(labels, spans or None, ticked, relations=relations or None)

    def _continues(self, link: Cells) -> bool:
        """Goldread's own pieces are known by their ids: a project that lacks the name may have dropped it."""
        names, piece = link.get("labels") or [], _LATER_PIECE.fullmatch(link["to_id"])
        if piece and link["from_id"] == f"{piece[1]}{int(piece[2]) - 1}" and names in ([], [_CONTINUES]):
            return True
        return _CONTINUES in names and not (self._scheme and _CONTINUES in self._scheme.relation_types)

    def _labels(self, control: str, value: Cells) -> dict[str, str]:
        """Either the control is a label and its choice a state, or its choices are labels."""
        if value.get("number") is not None and fold(control) in self._keys:
            return {control: value["number"]}
        paths = [[choice] for choice in value.get("choices") or []] or value.get("taxonomy", [])
        if len(paths) == 1 and (self._scheme is None or fold(control) in self._keys):
            is_state = len(paths[0]) == 1 or not any(fold(node) in self._keys for node in paths[0])
            if is_state:
                return {control: paths[0][-1]}
        labels = from_classes(map(self._class_at, paths))
        if known := {name: state for name, state in labels.items() if fold(name) in self._keys}:
            self.unknown.update(f"{control}/{name}" for name in labels.keys() - known.keys())
        return known

    def _class_at(self, path: list[str]) -> str:
        """A taxonomy may have the state above its label, or the state or option below it."""
        places = [place for place, node in enumerate(path) if fold(node) in self._keys]
        if not places or self._scheme is None or ":" in path[-1]:
            return path[-1]
        name, below = path[places[-1]], path[places[-1] + 1 :]
        if below and not self._scheme.by_key[self._keys[fold(name)]].HAS_PRESENCE:
            return f"{name}:{below[0]}"
        states = [STATE_NAMES[fold(node)] for node in path if fold(node) in STATE_NAMES]
        self.unknown.update(f"{name}/{node}" for node in below if fold(node) not in STATE_NAMES)
        return f"{name}:{states[-1]}" if states else name


def _join_pieces(regions: dict[Any, list[dict[str, Any]]], following: dict[Any, Any]) -> dict[Any, Any]:
    """Move each later piece into its span's first region. Returns that region for each."""
    starts = {}
    for first in [region for region in following if region not in following.values()]:
        piece = first
        while (piece := following.pop(piece, None)) in regions and piece != first:
            more, starts[piece] = regions.pop(piece)[0], first
            for span in regions[first]:
                span["ranges"] += more["ranges"]
                span[QUOTED] = span[QUOTED] and more[QUOTED] and f"{span[QUOTED]} {more[QUOTED]}"
    return starts


def _relations(link: Cells, starts: dict[Any, Any]) -> Iterator[dict[str, Any]]:
    ends = [starts.get(link[end], link[end]) for end in ("from_id", "to_id")]
    source, target = reversed(ends) if link.get("direction") == "left" else ends
    for label in link.get("labels") or [""]:
        relation = {"label": label, "from": source, "to": target}
        if link.get("direction") == "bi":
            yield relation | {"from": target, "to": source, EITHER_WAY: True}
            relation[EITHER_WAY] = True
        yield relation


def _spans(item: Cells) -> Iterator[dict[str, Any]]:
    value, notes = item["value"], (item.get("meta") or {}).get("text") or []
    code = next((note.removeprefix("code ") for note in notes if note.startswith("code ")), "")
    for label in value["labels"]:
        yield {
            "label": label,
            "ranges": [(value["start"], value["end"])],
            "code": code,
            QUOTED: value.get("text"),
        }


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    count = 0
    out.write(b"[")
    for count, fields in enumerate(objects, 1):
        task: dict[str, Any] = {"data": carried(fields)}
        if "labels" in fields or "spans" in fields:
            task["annotations" if layout.by_people else "predictions"] = [{"result": list(_results(fields))}]
            task["meta"] = {LOOKED: "spans" in fields} | (
                {LINKED: "relations" in fields} if layout.relations else {}
            )
        out.write((b"\n" if count == 1 else b",\n") + json_line(task).rstrip())
    out.write(b"\n]\n")
    return count


def _results(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for key, state in fields.get("labels", {}).items():
        control, value = ("choices", [state]) if isinstance(state, str) else ("number", state)
        yield {"from_name": key, "to_name": "text", "type": control, "value": {control: value}}
    for number, span in enumerate(fields.get("spans", [])):
        for piece, (start, end) in enumerate(span["ranges"]):
            region = f"s{number}p{piece}"
            words = {"start": start, "end": end, "text": fields["text"][start:end]}
            notes = {"meta": {"text": [f"code {span['code']}"]}} if span.get("code") else {}
            yield {"id": region, **_SPAN_CONTROL, "value": words | {"labels": [span["label"]]}} | notes
            if piece:
                yield _link(_CONTINUES, f"s{number}p{piece - 1}", region)
            elif span.get("state"):
                yield {"id": region, **_STATE_CONTROL, "value": words | {"choices": [span["state"]]}}
    regions = {span.get("id"): f"s{number}p0" for number, span in enumerate(fields.get("spans", []))}
    for relation in fields.get("relations", []):
        yield _link(relation["label"], regions[relation["from"]], regions[relation["to"]])


def _link(label: str, source: str, target: str) -> dict[str, Any]:
    return {"from_id": source, "to_id": target, "direction": "right", "type": "relation", "labels": [label]}
