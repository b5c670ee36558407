"""JSON and JSON Lines. People give each the other's suffix, so the content decides."""

import json
import math
import re
from collections.abc import Iterable
from itertools import chain, islice, starmap
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles
from mlcore.formats.limits import DEEPEST_NESTING
from mlcore.formats.source import Source, storable
from mlcore.formats.table import ROWS_A_BLOCK, Row, Table

_UNSTORABLE_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_FIRST_OBJECT_ON_ONE_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# NaN and Infinity are not JSON, and no database takes them. pandas writes them for empty cells.
_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def opens_as_json(source: Source) -> bool:
    return bool(_OPENING.match(source.start))


def read_json(source: Source) -> Table:
    if not source.start.strip() or _FIRST_OBJECT_ON_ONE_LINE.match(source.start):
        return _read_lines(source)
    document = _parse(source.text, source.name, 1)
    if isinstance(document, dict):
        document = _unwrap(document, source)
    if not isinstance(document, list):
        raise Refusal(f'{source.name} holds no records. Write a list such as [{{"text": "..."}}].')
    return _table(source, enumerate(document, 1), "record")


def read_jsonl(source: Source) -> Table:
    is_one_document = re.match(r"\s*(\[|\{\s*[\r\n])", source.start)
    return read_json(source) if is_one_document else _read_lines(source)


def _read_lines(source: Source) -> Table:
    # Not str.splitlines, which also splits at a U+2028 inside a report.
    lines = source.lines("\n" if "\n" in source.start else "")
    values = (
        (number, _parse(content, source.name, number))
        for number, line in enumerate(lines, 1)
        if (content := line.strip().removeprefix("\ufeff"))
    )
    first = list(islice(values, 2))
    if (
        len(first) == 1
        and isinstance(only := first[0][1], dict)
        and (inner := _unwrap(only, source)) != [only]
    ):
        return _table(source, enumerate(inner, 1), "record")
    return _table(source, chain(first, values), "line")


def _unwrap(document: dict[str, Any], source: Source) -> list[Any]:
    """The records of an envelope such as {"count": 2, "reports": [...]}, or else the one record."""
    if "resourceType" in document or any(isinstance(document.get(key), dict) for key in ("data", "labels")):
        return [document]
    lists = [value for value in document.values() if isinstance(value, list) and value]
    lists = [value for value in lists if isinstance(value[0], dict)]
    text = document.get(find_roles(list(document), source.options).get("text", ""))
    return lists[0] if len(lists) == 1 and not isinstance(text, str) else [document]


def _table(source: Source, values: Iterable[tuple[int, Any]], unit: str) -> Table:
    def row(number: int, value: Any) -> Row:
        cells = {"text": value} if isinstance(value, str) else value
        if not isinstance(cells, dict):
            raise Refusal(
                f'{source.name}, {unit} {number}: this is not a record. Write each as {{"text": "..."}}.'
            )
        return number, cells

    rows = starmap(row, values)
    first = list(islice(rows, ROWS_A_BLOCK))
    columns = dict.fromkeys(chain.from_iterable(cells for _, cells in first))
    return Table(source.name, list(columns), chain(first, rows), unit, nested=True)


def _parse(content: str, name: str, first_line: int) -> Any:
    try:
        value = _DECODER.decode(content)
        if content.count("[") + content.count("{") > DEEPEST_NESTING and _is_too_deep(value):
            raise RecursionError
        return _scrub(value) if "\\u" in content and _UNSTORABLE_ESCAPE.search(content) else value
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{name}, line {first_line + error.lineno - 1}: the JSON is broken or cut off "
            f"({error.msg.removesuffix(' at')} at character {error.colno}). Correct or remove that record."
        ) from None
    except (RecursionError, ValueError):
        raise Refusal(
            f"{name}, line {first_line}: a value is nested too deeply (over {DEEPEST_NESTING} levels), "
            "or a number is too long. Remove it."
        ) from None


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(DEEPEST_NESTING):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return False
    return True


def _scrub(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _scrub(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrub(item) for item in value]
    return storable(value) if isinstance(value, str) else value
