"""doccano's JSONL and CSV. What `label` holds depends on the project, and offsets count UTF-16 units."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles
from mlcore.formats.gold import class_names, from_classes
from mlcore.formats.offsets import from_utf16, to_utf16
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table
from mlcore.formats.tools.answers import (
    LINKED,
    LOOKED,
    ToolAnswers,
    agreed,
    as_classes,
    carried,
    converted,
    shape_checked,
)
from mlcore.formats.writing import write_jsonl

# Its early releases wrote `annotations`, each with its `user`.
_ANSWER_KEYS = ("label", "labels", "entities", "cats", "annotations")
_OWN_KEYS = {*_ANSWER_KEYS, "relations", "Comments", "annotation_approver", LOOKED, LINKED}
_BLANK: dict[str, Any] = {"site": "", "patient": "", "date": "", "meta": {}}


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    if not table.nested:
        return {"id", "text", "label", "Comments"} <= columns or table.columns == ["id", "data", "label"]
    if columns.isdisjoint({"text", "data"}) or columns.isdisjoint(_ANSWER_KEYS):
        return False
    if not columns.isdisjoint({"Comments", "annotation_approver"}):
        return True
    # Other files have lists of classes too, but doccano numbers its rows.
    if any(isinstance(it.get("id"), int) and isinstance(it.get("label"), list) for _, it in table.rows):
        return True
    items = (item for _, cells in table.rows for item in _items(cells))
    return any(_is_span(item) or (isinstance(item, dict) and "user" in item) for item in items)


def _items(cells: Cells) -> list[Any]:
    return [item for key in _ANSWER_KEYS if isinstance(cells.get(key), list) for item in cells[key]]


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return "start_offset" in item
    return isinstance(item, list) and [type(part) for part in item] == [int, int, str]


def convert(table: Table, source: Source) -> Table:
    lines: list[Row] = [
        (n, it if table.nested else it | {"label": class_names(it.get("label"))}) for n, it in table.rows
    ]
    # In a project that classifies, an empty `label` says nothing about spans.
    classifies = not table.nested or any(_class(it) is not None for _, cells in lines for it in _items(cells))
    span_keys = ("entities",) if classifies else ("entities", "label", "labels", "annotations")
    rows = []
    for number, cells in lines:
        data = {key: cell for key, cell in cells.items() if key not in _OWN_KEYS}
        # In 2021 it called the text so.
        if "text" not in data and "data" in data:
            data["text"] = data.pop("data")
        # Its own row number gives way to the hospital's id.
        if isinstance(data.get("id"), int) and "id" in find_roles(list(data.keys() - {"id"}), source.options):
            del data["id"]
        if source.options.gold:
            marks = any(isinstance(cells.get(key), list) for key in span_keys)
            with shape_checked(table.place(number), "doccano"):
                everyone = [_answers(it, data.get("text") or "", marks) for it in _by_user(cells, table.name)]
                if cells.get("relations") or cells.get(LINKED, cells.get("relations") == []):
                    for answers in everyone:
                        answers.relations = list(map(_relation, cells["relations"]))
                answers = agreed(everyone, source, table.place(number))
            if cells.get(LOOKED) is False:
                answers.spans = answers.spans or None
            data |= answers.cells()
        rows.append((number, data))
    return converted(table, rows)


def _class(item: Any) -> Any:
    if isinstance(item, dict) and not _is_span(item):
        return item.get("label")
    return item if isinstance(item, str) else None


def _by_user(cells: Cells, name: str) -> list[list[Any]]:
    users: dict[Any, list[Any]] = {}
    for item in _items(cells):
        if isinstance(item, dict) and isinstance(item.get("label"), int):
            raise Refusal(
                f"{name} gives each label as doccano's own number, and not by its name. "
                "Export it as JSONL with text labels, or read it without gold."
            )
        users.setdefault(item.get("user") if isinstance(item, dict) else None, []).append(item)
    return list(users.values()) or [[]]


def _answers(items: list[Any], text: str, marks_spans: bool) -> ToolAnswers:
    labels = from_classes(name for item in items if (name := _class(item)))
    answers = ToolAnswers(labels, ticked=set(labels))
    if marks_spans:
        moved, marks = from_utf16(text), (_mark(item) for item in items if _class(item) is None)
        answers.spans = [
            {"id": id_, "label": label, "ranges": [(moved(a), moved(b))]} for a, b, label, id_ in marks
        ]
    return answers


def _mark(item: Any) -> Any:
    if isinstance(item, dict):
        return item["start_offset"], item["end_offset"], item["label"], item.get("id")
    return *item, None


def _relation(item: Cells) -> dict[str, Any]:
    return {"label": item["type"], "from": item["from_id"], "to": item["to_id"]}


def agreed_by_members(files: Sequence[tuple[Table, Source]]) -> Iterator[tuple[Table, Source]]:
    """The converted files, with each row's answers replaced by what all who have that text agree on."""

    def key(cells: Cells, table: Table, source: Source) -> str:
        roles = find_roles(table.columns, source.options)
        return repr([cells.get(roles.get(role, "")) for role in ("id", "text")])

    answered = [it for it in files if any(cells["labels"] or cells["spans"] for _, cells in it[0].rows)]
    if len(files) < 2 or not answered:
        yield from files
        return
    # A member who never worked, such as the admin, gets a file of empty answers all the same.
    everyone: dict[str, list[ToolAnswers]] = {}
    for table, source in answered:
        classifies = any(cells["labels"] for _, cells in table.rows)
        for _, cells in table.rows:
            answers = ToolAnswers(
                cells["labels"], cells["spans"], set(cells["labels"]), classifies, cells["relations"]
            )
            everyone.setdefault(key(cells, table, source), []).append(answers)
    settled: dict[str, Cells] = {}
    for table, source in files:
        rows = []
        for number, cells in table.rows:
            if (text := key(cells, table, source)) not in settled:
                with shape_checked(table.place(number), "doccano"):
                    settled[text] = agreed(everyone.get(text, []), source, table.place(number)).cells()
            rows.append((number, cells | settled[text]))
        yield replace(table, rows=rows), source


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    """For sequence labelling or classification, or for intents and slots if the scheme has both kinds.

    With relations it is for sequence labelling that has them switched on.
    """
    has_both = layout.relations or (layout.labels and layout.span_types)
    classes, marks = ("cats", "entities") if has_both else ("label", "label")

    blank = {key: cell for key, cell in _BLANK.items() if key in layout.keys}
    has_answers = "labels" in layout.keys
    # Some of its releases look a link's ends up among the entities of all lines.
    ids = count(1)

    def line(fields: dict[str, Any]) -> dict[str, Any]:
        # Every line has every key, since its importer turns a missing one into NaN and fails on that.
        written = carried(blank | fields)
        if not has_answers:
            return written
        if layout.labels:
            written[classes] = as_classes(fields.get("labels", {}))
        if layout.span_types:
            moved, spans = to_utf16(fields["text"]), fields.get("spans", [])
            triples = [(moved(it["ranges"][0][0]), moved(it["ranges"][-1][1]), it["label"]) for it in spans]
            written |= (
                _linked(fields, triples, ids) if layout.relations else {marks: list(dict.fromkeys(triples))}
            )
            written[LOOKED] = "spans" in fields
        return written | {"Comments": []} | ({} if layout.by_people else {"source": "automatic"})

    return write_jsonl(map(line, objects), out)


def _linked(
    fields: dict[str, Any], triples: list[tuple[int, int, str]], ids: Iterator[int]
) -> dict[str, Any]:
    """Spans that differ only in their codes or gaps are one entity there."""
    numbers = {triple: next(ids) for triple in dict.fromkeys(triples)}
    ends = {span.get("id"): numbers[it] for span, it in zip(fields.get("spans", []), triples, strict=True)}
    links = dict.fromkeys(
        (ends[it["from"]], ends[it["to"]], it["label"]) for it in fields.get("relations", [])
    )
    return {
        "entities": [
            {"id": number, "label": label, "start_offset": start, "end_offset": end}
            for (start, end, label), number in numbers.items()
        ],
        "relations": [
            {"id": next(ids), "from_id": source, "to_id": target, "type": label}
            for source, target, label in links
            if source != target
        ],
        LINKED: "relations" in fields,
    }
