"""doccano's JSONL. What `label` holds depends on the kind of project, and offsets count UTF-16 units."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from mlcore.formats.columns import find_roles
from mlcore.formats.layout import Layout
from mlcore.formats.offsets import from_utf16, to_utf16
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.formats.tools.answers import Answers, as_classes, carried, converted, from_classes, shape_checked
from mlcore.formats.writing import write_jsonl

_ANSWER_KEYS = ("label", "labels", "entities", "cats")
_OWN_KEYS = {*_ANSWER_KEYS, "relations", "Comments"}


def recognises(table: Table) -> bool:
    if "text" not in table.columns or set(table.columns).isdisjoint(_ANSWER_KEYS):
        return False
    return "Comments" in table.columns or any(_is_span(it) for _, cells in table.rows for it in _items(cells))


def _items(cells: Cells) -> list[Any]:
    return [item for key in _ANSWER_KEYS if isinstance(cells.get(key), list) for item in cells[key]]


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return "start_offset" in item
    return isinstance(item, list) and [type(part) for part in item] == [int, int, str]


def convert(table: Table, source: Source) -> Table:
    lines = list(table.rows)
    # In a project that classifies, an empty `label` says nothing about spans.
    classifies = any(isinstance(item, str) for _, cells in lines for item in _items(cells))
    span_keys = ("entities",) if classifies else ("entities", "label", "labels")
    rows = []
    for number, cells in lines:
        data = {key: cell for key, cell in cells.items() if key not in _OWN_KEYS}
        # Its own row number gives way to the hospital's id.
        if isinstance(data.get("id"), int) and "id" in find_roles(list(data.keys() - {"id"}), source.options):
            del data["id"]
        with shape_checked(table.place(number), "doccano"):
            answers = Answers(from_classes(item for item in _items(cells) if isinstance(item, str)))
            if source.options.gold and any(isinstance(cells.get(key), list) for key in span_keys):
                marks = [_triple(item) for item in _items(cells) if not isinstance(item, str)]
                moved = from_utf16(cells.get("text") or "")
                answers.spans = [{"label": label, "ranges": [(moved(a), moved(b))]} for a, b, label in marks]
        rows.append((number, data | answers.cells()))
    if source.options.gold and any(cells.get("relations") for _, cells in lines):
        source.remarks.append(f"{table.name}: its relations are left out.")
    return converted(table, rows)


def _triple(item: Any) -> Any:
    return (item["start_offset"], item["end_offset"], item["label"]) if isinstance(item, dict) else item


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: Layout) -> int:
    """For sequence labelling or classification, or for intents and slots if the scheme has both kinds."""
    has_both = layout.scheme.labels and layout.scheme.spans
    classes, marks = ("cats", "entities") if has_both else ("label", "label")

    def line(fields: dict[str, Any]) -> dict[str, Any]:
        written = carried(fields)
        if layout.scheme.labels and "labels" in fields:
            written[classes] = as_classes(fields["labels"])
        if layout.scheme.spans and "spans" in fields:
            moved = to_utf16(fields["text"])
            extents = ((it["ranges"][0][0], it["ranges"][-1][1], it["label"]) for it in fields["spans"])
            written[marks] = list(dict.fromkeys((moved(a), moved(b), label) for a, b, label in extents))
        if written.keys().isdisjoint(_ANSWER_KEYS):
            return written
        return written | {"Comments": []} | ({} if layout.by_people else {"source": "automatic"})

    return write_jsonl(map(line, objects), out)
