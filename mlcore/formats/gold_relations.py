"""The relations that a file gives its reports."""

from collections.abc import Iterator
from typing import Any

from mlcore.annotation import Relation, read_relations
from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.gold_spans import Marked, objects_in
from mlcore.formats.table import cell_text
from mlcore.scheme import Scheme

# The key under which a tool's reader says that a link has no direction.
EITHER_WAY = "\0either way"
_SHAPE = (
    '\'relations\' must be a list such as [{"label": "located_at", "from": "s1", "to": "s2"}], '
    "which names spans by their 'id'. Correct it, or read the file without gold."
)


class RelationReader:
    def __init__(self, scheme: Scheme | None) -> None:
        self._scheme, self._kinds = scheme, scheme.relations if scheme else ()
        self._keys = {fold(kind.title): kind.key for kind in self._kinds}
        self._keys |= {fold(kind.key): kind.key for kind in self._kinds}
        self._keys |= {kind.key: kind.key for kind in self._kinds}

    def read(self, cell: Any, marked: Marked) -> tuple[Relation, ...] | None:
        """The relations of a cell, between the spans of its row."""
        if (cell := objects_in(cell, "relations", _SHAPE)) is None:
            return None
        relations = read_relations(self._scheme, self._links(cell, marked), marked.by_id)
        return None if marked.spans is None else relations

    def _links(self, items: list[dict[str, Any]], marked: Marked) -> Iterator[tuple[str, str, str]]:
        for number, item in enumerate(items, 1):
            if any(isinstance(item.get(end), dict | list | bool | None) for end in ("from", "to")):
                raise Refusal(_SHAPE)
            ends = cell_text(item["from"]), cell_text(item["to"])
            if not marked.shared_ids.isdisjoint(ends):
                raise Refusal(f"relation {number} names an id that two spans have. Give each span its own.")
            source, target = (marked.by_id.get(end) for end in ends)
            name = cell_text(item.get("label"))
            key = self._keys.get(name) or self._keys.get(
                fold(name), name if is_name(name) or not name else "…"
            )
            if source and target:
                if not name and self._scheme:
                    key = self._only_type(number, source.label, target.label)
                if item.get(EITHER_WAY) and not self._allows(key, source.label, target.label):
                    ends = ends[1], ends[0]
            elif all(end in marked.by_id for end in ends):
                marked.faults.append(f"relation {number} is left out with its span")
            yield key, *ends

    def _allows(self, key: str, source_type: str, target_type: str) -> bool:
        return all(kind.joins(source_type, target_type) for kind in self._kinds if kind.key == key)

    def _only_type(self, number: int, first: str, second: str) -> str:
        """Label Studio's links have no type unless the project lists some."""
        fitting = [kind.key for kind in self._kinds if kind.joins(first, second) or kind.joins(second, first)]
        if len(fitting) != 1:
            choice = f", one of: {', '.join(fitting)}" if fitting else " that joins its spans"
            raise Refusal(f"relation {number} has no type. Give it a 'label'{choice}.")
        return fitting[0]
