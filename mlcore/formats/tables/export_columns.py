"""Exported records as the columns of a table, with one for each label."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from mlcore.formats.columns import ROLES, fold
from mlcore.formats.options import ExportLayout
from mlcore.scheme import AXES, Label

Fields = dict[str, Any]


class Holds(Enum):
    TEXT = auto()
    STATE = auto()
    DATE = auto()
    COUNT = auto()
    NUMBER = auto()
    YES_OR_NO = auto()
    NAMES = auto()
    NUMBERS = auto()
    SPANS = auto()
    RELATIONS = auto()


class Column(NamedTuple):
    name: str
    value: Callable[[Fields], Any]
    holds: Holds


_KNOWN = {
    name: holds
    for holds, names in {
        Holds.DATE: "date first_date last_date later_date due",
        Holds.COUNT: "reports undated finding scheme_version",
        Holds.NUMBER: "weight interval",
        Holds.YES_OR_NO: "held_out unfamiliar",
        Holds.NAMES: "codes readers left_empty",
        Holds.SPANS: "spans",
        Holds.RELATIONS: "relations",
    }.items()
    for name in names.split()
}
_OF_TYPES = {
    frozenset([bool]): Holds.YES_OR_NO,
    frozenset([int]): Holds.COUNT,
    frozenset([float]): Holds.NUMBER,
    frozenset([int, float]): Holds.NUMBER,
}


def columns_of(layout: ExportLayout) -> list[Column]:
    return list({column.name: column for column in _columns(layout)}.values())


def _columns(layout: ExportLayout) -> Iterator[Column]:
    own = {fold(name) for name in (*ROLES, *layout.keys)}
    lacking = {"spans", "codes", "spans_source"} if not layout.span_types else set()
    lacking |= set() if layout.relations else {"relations"}
    for name in layout.keys:
        if name == "labels":
            for it in layout.labels:
                heading = f"labels.{it.key}" if fold(it.key) in own else it.key
                yield Column(heading, partial(_inner, "labels", it.key), _answers(it))
        elif name == "probabilities":
            for it in layout.labels:
                yield Column(f"probability.{it.key}", partial(_probability, it.key), Holds.NUMBER)
        elif name.startswith("voters."):
            for it in layout.labels:
                yield Column(f"{name}.{it.key}", partial(_vote, name.partition(".")[2], it.key), _answers(it))
        elif name == "sources":
            for it in layout.labels:
                yield Column(f"sources.{it.key}", partial(_inner, "sources", it.key), Holds.STATE)
        elif name == "meta":
            taken = own | {fold(it.key) for it in layout.labels}
            for key in layout.meta_keys:
                holds = _OF_TYPES.get(layout.meta_types.get(key, frozenset()), Holds.TEXT)
                yield Column(
                    f"meta.{key}" if fold(key) in taken else key, partial(_inner, "meta", key), holds
                )
        elif name not in lacking:
            yield Column(name, partial(_outer, name), _holds(name, layout))


def _answers(label: Label) -> Holds:
    return Holds.STATE if label.states else Holds.NUMBER


def _holds(name: str, layout: ExportLayout) -> Holds:
    # In a table of findings, the details come after the words.
    if "words" not in layout.keys[: layout.keys.index(name)]:
        return _KNOWN.get(name, Holds.TEXT)
    detail = layout.scheme.detail_types.get(name.removeprefix("details."))
    return Holds.NUMBERS if name == AXES else Holds.NUMBER if detail and detail.is_number else Holds.TEXT


def _outer(name: str, fields: Fields) -> Any:
    value = fields.get(name)
    return [entry["code"] for entry in value] if name == "codes" and value else value


def _inner(name: str, key: str, fields: Fields) -> Any:
    return fields.get(name, {}).get(key)


def _vote(voter: str, key: str, fields: Fields) -> Any:
    return _inner(voter, key, fields.get("voters", {}))


def _probability(key: str, fields: Fields) -> Any:
    """Of the state that the label's own column gives."""
    return fields.get("probabilities", {}).get(key, {}).get(fields["labels"].get(key))
