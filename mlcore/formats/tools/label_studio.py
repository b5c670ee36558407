"""Label Studio's JSON export: a list of tasks, each with its `data` and its `annotations`."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.gold import from_classes, label_names
from mlcore.formats.gold_spans import QUOTED
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.formats.tools.answers import LOOKED, ToolAnswers, agreed, carried, converted, shape_checked
from mlcore.formats.writing import json_line
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED

# A relation of this name joins the pieces of a discontinuous span.
_CONTINUES = "continues"
_SPAN_CONTROL = {"from_name": "spans", "to_name": "text", "type": "labels"}
# What a taxonomy's branches are called when they give a state.
_STATE_NAMES = {
    name: state
    for state, names in {
        PRESENT: "present yes positive affirmed",
        ABSENT: "absent no negative negated notpresent notseen ruledout",
        UNCERTAIN: "uncertain possible probable suspected equivocal",
        UNMENTIONED: "unmentioned notmentioned",
    }.items()
    for name in names.split()
}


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
            tasks.append((number, dict(task["data"]), (task.get("meta") or {}).get(LOOKED), everyone))
    has_spans = any(answers.spans for *_, everyone in tasks for answers in everyone)
    rows = []
    for number, data, looked, everyone in tasks:
        for answers in everyone if (has_spans if looked is None else looked) else ():
            answers.spans = answers.spans or []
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
        results = annotation.get("result") or []
        for place, item in enumerate(results):
            value = item.get("value", {})
            if item["type"] == "labels":
                regions.setdefault(item.get("id", place), []).extend(_spans(item))
            elif "start" not in value and (found := self._labels(item.get("from_name", ""), value)):
                labels |= found
                ticked |= found.keys() - {item.get("from_name")}
            elif item["type"] != "relation":
                self.unknown.add(item["from_name"])
        links = {it["from_id"]: it["to_id"] for it in results if _CONTINUES in (it.get("labels") or [])}
        for first in [region for region in links if region not in links.values()]:
            piece = first
            while (piece := links.pop(piece, None)) in regions and piece != first:
                more = regions.pop(piece)[0]
                for span in regions[first]:
                    span["ranges"] += more["ranges"]
                    span[QUOTED] = span[QUOTED] and more[QUOTED] and f"{span[QUOTED]} {more[QUOTED]}"
        return ToolAnswers(labels, [span for spans in regions.values() for span in spans] or None, ticked)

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
        states = [_STATE_NAMES[fold(node)] for node in path if fold(node) in _STATE_NAMES]
        self.unknown.update(f"{name}/{node}" for node in below if fold(node) not in _STATE_NAMES)
        return f"{name}:{states[-1]}" if states else name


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
            task["meta"] = {LOOKED: "spans" in fields}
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
            words = {"start": start, "end": end, "text": fields["text"][start:end], "labels": [span["label"]]}
            notes = {"meta": {"text": [f"code {span['code']}"]}} if span.get("code") else {}
            yield {"id": region, **_SPAN_CONTROL, "value": words} | notes
            if piece:
                link = {"from_id": f"s{number}p{piece - 1}", "to_id": region, "direction": "right"}
                yield link | {"type": "relation", "labels": [_CONTINUES]}
