"""The labels, the spans, the findings and the split that a file gives its reports."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from mlcore.annotation import Annotation, Rationales
from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.gold_findings import lists_findings, with_findings
from mlcore.formats.gold_rationales import holds_rationales, rationales_in
from mlcore.formats.table import Cells, Row, cell_text
from mlcore.records import TEST, TRAIN
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, YES_AND_NO, Scheme, propagate

_SPLITS = {"test": TEST, "testing": TEST} | dict.fromkeys(
    ("", "train", "training", "dev", "development", "val", "valid", "validation"), TRAIN
)
_NUMBERS: dict[float | None, str] = {1.0: PRESENT, 0.0: ABSENT}
_WITH_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?[Ee][-+]?\d\d?")
_STATES = {PRESENT, ABSENT, UNCERTAIN, UNMENTIONED}
_ANSWER_NAMES = {"label", "cats", "class", "classes", "tags", "annotation", "annotations", "entities", "ents"}
# What R, pandas and spreadsheets write for an empty cell.
BLANKS = {"", "na", "n/a", "#n/a", "nan", "<na>", "null"}


def as_number(cell: str) -> float | None:
    """A spreadsheet may have saved it with a decimal comma, or a minus sign of its own."""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in BLANKS)


def label_names(scheme: Scheme | None) -> dict[str, str]:
    """Each label's key, by its folded title and key. Keys come last, to win over another label's title."""
    labels = scheme.labels if scheme else ()
    return {fold(it.title): it.key for it in labels} | {fold(it.key): it.key for it in labels}


def from_classes(names: Iterable[str]) -> dict[str, str]:
    """`effusion` says that it is present, and `effusion:absent` gives another state."""
    parts = (name.partition(":") for name in names)
    return {key: state or PRESENT for key, _, state in parts}


def class_names(cell: Any) -> list[str]:
    """In a table, doccano writes several classes as `a#b`."""
    names = cell if isinstance(cell, list) else cell_text(cell).split("#")
    return [name.strip() for name in names if isinstance(name, str) and name.strip().lower() not in BLANKS]


def unread_answers(columns: Iterable[str], rows: list[Row]) -> list[str]:
    """Of columns that give no gold, those that are named as answers or hold states."""

    def seems_so(column: str) -> bool:
        values = {cell_text(cells.get(column)).lower() for _, cells in rows[:200]} - BLANKS - {"[]", "{}"}
        are_states = values <= _STATES or set(map(as_number, values)) <= {1, 0, -1}
        return bool(values) and (fold(column) in _ANSWER_NAMES or are_states)

    return [column for column in columns if is_name(column) and seems_so(column)]


class GoldColumns:
    """A table's `labels`, `spans`, `relations`, `findings`, `split` and classes, and labels' own columns."""

    def __init__(self, columns: Iterable[str], scheme: Scheme | None, rows: Iterable[Row] = ()) -> None:
        self._scheme = scheme
        labels = scheme.labels if scheme else ()
        self._keys, self._numbers = label_names(scheme), scheme.numbers if scheme else {}
        self._exact = {pair: pair for label in labels for pair in product([label.key], label.states)}
        self._split = self._nested = self._classes = self._left_empty = self.spans = self.findings = ""
        self._remark: Callable[[str], None] | None = None
        self._rationales = self.relations = ""
        self._flat: list[tuple[str, str]] = []
        for column in columns:
            if key := self._key(column.removeprefix("labels.").removesuffix(" (2)")):
                self._flat.append((column, key))
            elif fold(column) == "split":
                self._split = column
            elif fold(column) == "labels":
                self._nested = column
            elif column == "left_empty":
                self._left_empty = column
            elif fold(column) == "spans":
                self.spans = column
            elif fold(column) == "relations":
                self.relations = column
            elif fold(column) == "findings" and any(lists_findings(it.get(column)) for _, it in rows):
                self.findings = column
            elif fold(column) == "rationales" and any(holds_rationales(it.get(column)) for _, it in rows):
                self._rationales = column
            elif fold(column) in ("label", "cats") and self._names_labels(column, rows):
                self._classes = column
        if not (self.spans or (scheme and scheme.relations)):
            # A hospital may have such a column of its own.
            self.relations = ""
        flat = (column for column, _ in self._flat)
        self._own = {
            self._nested,
            self._classes,
            self._left_empty,
            self._rationales,
            self.spans,
            self.relations,
            self.findings,
        }
        self.names = {self._split, *self._own, *flat} - {""}

    def pass_over_unknown_labels(self, remark: Callable[[str], None]) -> None:
        """A labeller may have been asked more than this scheme asks, or it may ask for entities alone."""
        self._remark = remark

    def _is_wanted(self, name: object) -> bool:
        if self._remark and not self._key(str(name)):
            shown = f" '{name}'" if is_name(str(name)) else " of a long name"
            self._remark(f"The scheme has no label{shown}, so its answers are left out.")
            return False
        return True

    def _names_labels(self, column: str, rows: Iterable[Row]) -> bool:
        """A hospital may have a `label` column of its own."""
        return any(
            self._key(name) for _, cells in rows for name in from_classes(class_names(cells.get(column)))
        )

    def holding_gold(self, rows: list[Row]) -> set[str]:
        """Of the columns with such names, those that do hold states or splits, and not a hospital's notes."""

        def values(column: str) -> set[str]:
            return {cell_text(cells.get(column)) for _, cells in rows} - {""}

        names = set(self._own)
        if all(value.lower() in _SPLITS for value in values(self._split)):
            names.add(self._split)
        for column, key in self._flat:
            states = {self._state(key, value) for value in values(column)} - {""}
            if all(self._is_answer(key, state) for state in states):
                names.add(column)
        return names

    def _is_answer(self, key: str, state: str) -> bool:
        try:
            return (
                bool(self._numbers[key].read(state)) if key in self._numbers else (key, state) in self._exact
            )
        except Refusal:
            return False

    def split(self, cells: Cells) -> str:
        split = cell_text(cells.get(self._split)).lower()
        if split not in _SPLITS:
            raise Refusal("the split is neither 'train' nor 'test'. Write one of those, or leave it empty.")
        return _SPLITS[split]

    def annotation(self, cells: Cells, raw: str, stored: str) -> Annotation:
        """The row's labels and findings. Offsets count in `raw`, and are moved to the stored text."""
        labels, cell = self.labels(cells) or {}, cells.get(self.findings)
        said = Annotation(labels)
        if not is_blank(cell) and self._scheme and self._scheme.detailed:
            if self._remark and isinstance(cell, list):
                cell = [it for it in cell if not isinstance(it, dict) or self._is_wanted(it.get("label"))]
            said = with_findings(self._scheme, labels, cell, raw, stored)
        if self._scheme and (empty := cells.get(self._left_empty)):
            named = empty if isinstance(empty, list) else [it.strip() for it in cell_text(empty).split(";")]
            keys = (self._key(str(name)) for name in named)
            unanswered = self._scheme.unanswered(propagate(self._scheme, said.labels))
            return replace(said, left_empty=frozenset(key for key in keys if key and key in unanswered))
        return said

    def rationales(self, cells: Cells, said: Annotation, raw: str, stored: str) -> Rationales:
        """The words that show the row's labels, with offsets as for findings."""
        # Only what people marked is learned from.
        if self._scheme is None or self._remark or is_blank(cell := cells.get(self._rationales)):
            return {}
        return rationales_in(self._scheme, said.labels, cell, raw, stored)

    def labels(self, cells: Cells) -> dict[str, str] | None:
        """The labels that the row assesses, or None if it assesses none."""
        nested = cells.get(self._nested) or {}
        if isinstance(nested, str):
            with suppress(ValueError, RecursionError):
                nested = json.loads(nested)
        if not isinstance(nested, dict):
            raise Refusal(
                '\'labels\' must give each label a state, as in {"effusion": "present"}. '
                "In a table, give each label a column of its own."
            )
        if self._classes:
            nested = from_classes(class_names(cells.get(self._classes))) | nested
        if not self._flat:
            # Goldread's own spelling needs no more checks, and its rows then share their strings.
            with suppress(KeyError, TypeError):
                return dict(map(self._exact.__getitem__, nested.items())) or None
        given = [(self._key(name) or name, cell) for name, cell in nested.items() if self._is_wanted(name)]
        given += [(key, cells.get(column)) for column, key in self._flat]
        labels: dict[str, str] = {}
        for key, cell in given:
            if (state := self._state(key, cell)) and labels.setdefault(key, state) != state:
                raise Refusal(f"'{key}' is given twice, with different states. Keep one.")
        if not labels or self._scheme is None:
            return labels or None
        for key, state in labels.items():
            is_minus_one = state.startswith(("-", "−")) and as_number(state) == -1
            if is_minus_one and (key, state) not in self._exact and key not in self._numbers:
                raise Refusal(f"'{key}' is -1. If that means uncertain, choose the format CheXpert.")
        return self._scheme.check_labels(labels)

    def _key(self, name: str) -> str | None:
        return name if self._scheme and name in self._scheme.by_key else self._keys.get(fold(name))

    def _state(self, key: str, cell: Any) -> str:
        state = cell_text(cell)
        label = self._scheme.by_key.get(key) if self._scheme else None
        if label is None or not state or state in label.states:
            return state
        if same := next((known for known in label.states if known.casefold() == state.casefold()), None):
            return same
        if state.lower() in BLANKS:
            return ""
        if key in self._numbers and _WITH_EXPONENT.fullmatch(state):
            return f"{as_number(state):f}"
        if label.HAS_PRESENCE and (said := YES_AND_NO.get(state.lower()) or _NUMBERS.get(as_number(state))):
            return said
        # The scheme's refusal quotes the state, and a shifted column can put a report here.
        return state if is_name(state) and (" " not in state or key in self._numbers) else "…"
