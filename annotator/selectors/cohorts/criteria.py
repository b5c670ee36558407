"""A search's conditions as a tree: read from JSON, checked against the scheme, and told in words."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias

from annotator.selectors.conditions import Condition, Wanted, details_under
from annotator.selectors.prevalence.archive import DATE, MONTH, SITE, YEAR
from annotator.selectors.words import phrases
from annotator.storage import storable
from mlcore.errors import Refusal
from mlcore.scheme import Label, Quantity, Scheme, spelling

MOST_CONDITIONS, MOST_DEPTH, LONGEST_TEXT, LONGEST_JSON = 30, 4, 200, 8000
_ENDS = ("least", "most")
# By the key that tells what a part is: the others that it may have.
_KEYS = {
    **dict.fromkeys(("all", "any", "not", "words"), ()),
    "label": ("state", "details", *_ENDS),
    "column": ("is", "contains", *_ENDS),
}
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d{1,15})?")
_PERIOD = re.compile(r"\d{4}(?:-\d\d){0,2}")
_STARTS_WITH_DATE = re.compile(r"\d{4}-\d\d")


@dataclass(frozen=True)
class Group:
    needs_all: bool
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Words:
    query: str


@dataclass(frozen=True)
class Column:
    """With nothing but a name, it asks whether the column is given."""

    name: str
    equals: str = ""
    contains: str = ""
    # Numbers, or else years, months or days as ISO text.
    least: float | str | None = None
    most: float | str | None = None

    def admits(self, cell: str) -> bool | None:
        """None: the cell is empty, or is no number or date where one is asked for."""
        if self == Column(self.name):
            return bool(cell)
        if not cell:
            return None
        if self.equals:
            return cell.casefold() == self.equals.casefold()
        if self.contains:
            return self.contains.casefold() in cell.casefold()
        least, most = self.least, self.most
        if not (isinstance(least, str) or isinstance(most, str)):
            return Wanted("", least, most).admits(_number(cell)) if _NUMBER.fullmatch(cell) else None
        if self.name != YEAR and not _STARTS_WITH_DATE.match(cell):
            return None
        # A year or a month takes in all of its days.
        first, last = str(least or ""), str(most or "")
        return cell >= first[: len(cell)] and cell[: len(last)] <= last


Node: TypeAlias = Group | Not | Words | Column | Condition


def leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Group):
        yield from (leaf for part in node.parts for leaf in leaves(part))
    else:
        yield from leaves(node.part) if isinstance(node, Not) else [node]


def from_text(text: str) -> Any:
    if len(text) > LONGEST_JSON:
        raise _too_long()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal(
            'The criteria are not JSON. Write them like {"all": [{"label": "effusion"}]}.'
        ) from None


def as_text(given: Any) -> str:
    return json.dumps(given, ensure_ascii=False, separators=(",", ":"))


def _too_long() -> Refusal:
    return Refusal(f"The criteria take more than {LONGEST_JSON:,} characters. Use fewer or shorter ones.")


def asks_labels(given: Mapping[str, Any]) -> bool:
    """Of criteria that `read` takes."""
    parts = [*given.get("all", ()), *given.get("any", ()), *filter(None, [given.get("not")])]
    return "label" in given or any(map(asks_labels, parts))


def of_condition(condition: Condition) -> dict[str, Any]:
    def ends(wanted: Wanted) -> dict[str, float]:
        return {end: it for end in _ENDS if (it := getattr(wanted, end)) is not None}

    details = {key: wanted.option or ends(wanted) for key, wanted in condition.details.items()}
    given = {"label": condition.label, "state": condition.state, "details": details}
    return {key: it for key, it in given.items() if it} | ends(condition.number)


def read(given: Any, scheme: Scheme) -> Node:
    """Refuses what is malformed, too large, or not in the scheme."""
    reader = _Reader(scheme)
    node = reader.node(given, 1)
    storable.check(given, "A condition")
    if len(as_text(given)) > LONGEST_JSON:
        raise _too_long()
    return node


class _Reader:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme, self._count = scheme, 0

    def node(self, given: Any, depth: int) -> Node:
        kind = _kind(given)
        if kind == "not":
            if _kind(given[kind]) == "not":
                raise Refusal("Two 'not' in a row cancel out. Remove both.")
            return Not(self.node(given[kind], depth))
        if kind in ("all", "any"):
            if depth > MOST_DEPTH:
                raise Refusal(f"Groups go at most {MOST_DEPTH} deep. Take the innermost apart.")
            if not (isinstance(given[kind], list) and given[kind]):
                raise Refusal("A group needs a list of one condition or more. Add one, or remove the group.")
            return Group(kind == "all", tuple(self.node(it, depth + 1) for it in given[kind]))
        self._count += 1
        if self._count > MOST_CONDITIONS:
            raise Refusal(f"A search takes at most {MOST_CONDITIONS} conditions. Remove some.")
        try:
            if kind == "label":
                return self._label(given)
            return _column(given) if kind == "column" else _words(given)
        except Refusal as refusal:
            raise Refusal(f"Condition {self._count}: {refusal}") from None

    def _label(self, given: Mapping[str, Any]) -> Condition:
        scheme, key = self._scheme, _text(given, "label")
        if (label := scheme.by_key.get(spelling(key, scheme.by_key))) is None:
            raise Refusal(f"The scheme has no label '{key}', or no longer has it. Choose another.")
        if isinstance(label, Quantity):
            if given.keys() & {"state", "details"}:
                raise Refusal(
                    f"{label.title} is a number, with no state or details. Give a range, or nothing."
                )
            return Condition(label.key, number=_range(given, label))
        if given.keys() & {*_ENDS}:
            raise Refusal(f"{label.title} is not a number. Choose a state, or give the range of a detail.")
        state, details = (
            label.read(_text(given, "state")) if "state" in given else "",
            given.get("details", {}),
        )
        if not isinstance(details, dict):
            raise Refusal('Write the details like {"side": "left", "size": {"least": 6}}.')
        if details and state not in ("", *label.assertions):
            raise Refusal("Only what is present or uncertain has details. Choose another state.")
        return Condition(
            label.key, state, details={it: self._detail(label, details, it) for it in sorted(details)}
        )

    def _detail(self, label: Label, details: Mapping[str, Any], key: str) -> Wanted:
        if key not in details_under(self._scheme, label.key):
            raise Refusal(f"{label.title} has no detail '{key[:40]}', or no longer has it. Remove that part.")
        detail, wanted = self._scheme.detail_types[key], details[key]
        if not detail.is_number:
            return Wanted(str(detail.read(_text(details, key))[key]))
        if not (isinstance(wanted, dict) and wanted.keys() <= {*_ENDS}):
            raise Refusal(f'{detail.title} is a number. Give its range like {{"least": 6, "most": 8}}.')
        return _range(wanted, detail)


def _kind(given: Any) -> str:
    kinds = [it for it in _KEYS if it in given] if isinstance(given, dict) else []
    if len(kinds) != 1:
        raise Refusal(f"Each part of the criteria is an object with exactly one of: {', '.join(_KEYS)}.")
    if others := given.keys() - {*kinds, *_KEYS[kinds[0]]}:
        allowed = ", ".join(_KEYS[kinds[0]]) or "nothing else"
        raise Refusal(
            f"'{storable.mended(min(others)[:40])}' does not go with '{kinds[0]}', which takes: {allowed}."
        )
    return kinds[0]


def _text(given: Mapping[str, Any], key: str) -> str:
    value = given[key]
    if not (type(value) in (str, int, float) and 0 < len(text := str(value).strip()) <= LONGEST_TEXT):
        raise Refusal(f"Fill in '{key}', with up to {LONGEST_TEXT} characters, or remove the condition.")
    storable.check(text, f"'{key}'")
    return text


def _range(given: Mapping[str, Any], quantity: Quantity) -> Wanted:
    least, most = (quantity.number(given[end]) if end in given else None for end in _ENDS)
    _check_order(least, most)
    return Wanted("", least, most)


def _check_order(least: Any, most: Any) -> None:
    if (
        least is not None
        and most is not None
        and (least[: len(most)] if isinstance(least, str) else least) > most
    ):
        raise Refusal("The range starts after it ends. Swap the two.")


def _words(given: Mapping[str, Any]) -> Words:
    if not phrases(query := _text(given, "words")):
        raise Refusal("Give a word between the quotes, or remove the condition.")
    return Words(query)


def _column(given: Mapping[str, Any]) -> Column:
    name = spelling(_text(given, "column"), (SITE, DATE, YEAR, MONTH))
    tests = {key: _text(given, key) for key in _KEYS["column"] if key in given}
    if len(tests) > 1 and not tests.keys() <= {*_ENDS}:
        raise Refusal("A column takes 'is', 'contains' or a range. Make a condition of each.")
    ends = [tests.get(end) for end in _ENDS]
    is_time = name in (DATE, YEAR, MONTH) or any(it and _STARTS_WITH_DATE.match(it) for it in ends)
    least, most = (it if it is None else _period(it) if is_time else Quantity().number(it) for it in ends)
    _check_order(least, most)
    if name == DATE and "is" in tests:
        return Column(name, least=_period(tests["is"]), most=tests["is"])
    return Column(name, tests.get("is", ""), tests.get("contains", ""), least, most)


def _period(text: str) -> str:
    with suppress(ValueError):
        if _PERIOD.fullmatch(text) and date.fromisoformat(f"{text}-01-01"[:10]):
            return text
    raise Refusal(f"“{text[:40]}” is not a date. Write it like 2024-03-18, 2024-03 or 2024.")


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def told(node: Node, scheme: Scheme, *, is_inner: bool = False) -> str:
    """As one sentence, without its full stop."""
    match node:
        case Group(needs_all, parts) if len(parts) > 1:
            joined = (" AND " if needs_all else " OR ").join(told(it, scheme, is_inner=True) for it in parts)
            return f"({joined})" if is_inner else joined
        case Group(_, parts):
            return told(parts[0], scheme, is_inner=is_inner)
        case Not(part):
            return f"NOT {told(part, scheme, is_inner=True)}"
        case Words(query):
            return f"the text has {' and '.join(f'“{it}”' for it in phrases(query))}"
        case Column(name, equals, contains, least, most):
            test = f"contains “{contains}”" if contains else f"is “{equals}”" if equals else ""
            return f"{name} {test or f'is {_span(least, most, Quantity())}'}"
    return _told_label(node, scheme)


def _told_label(asked: Condition, scheme: Scheme) -> str:
    label = scheme.by_key[asked.label]
    if isinstance(label, Quantity):
        return f"{label.title} is {_span(*asked.number[1:], label)}"
    details = [
        f"{kind.title.lower()} {kind.shown({key: it.option}) or _span(*it[1:], kind)}"
        for key, it in asked.details.items()
        for kind in [scheme.detail_types[key]]
    ]
    state = asked.state or " or ".join(label.assertions)
    return f"{label.title} is {state}{', with ' if details else ''}{' and '.join(details)}"


def _span(least: float | str | None, most: float | str | None, quantity: Quantity) -> str:
    first, last = (quantity.written(it) if isinstance(it, int | float) else it for it in (least, most))
    if first and last:
        return f"from {first} to {last}"
    above, below = ("from", "up to") if isinstance(least or most, str) else ("at least", "at most")
    return f"{above} {first}" if first else f"{below} {last}" if last else "given"
