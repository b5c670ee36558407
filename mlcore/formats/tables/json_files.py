"""JSON and JSON Lines. People give each the other's suffix, so the content decides."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles
from mlcore.formats.limits import DEEPEST_NESTING
from mlcore.formats.source import Source, storable
from mlcore.formats.table import ROWS_A_BLOCK, Row, Table
from mlcore.formats.tables.json_stream import JsonStream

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
    return _table(source, enumerate(_records(source), 1), "record")


def _records(source: Source) -> Iterator[Any]:
    """A list of records, bare or in an envelope, is never held whole. A FHIR Bundle is one record."""
    stream = JsonStream(source.stretches(), _decode)
    try:
        if stream.peek() == "[":
            yield from stream.items()
        elif stream.peek() != "{":
            stream.value()
            raise Refusal(f'{source.name} holds no records. Write a list such as [{{"text": "..."}}].')
        elif (listed := _envelope_key({key: _outline(stream) for key in stream.names()}, source)) is None:
            yield _parse(source.text, source.name, 1)
        else:
            stream = JsonStream(source.stretches(), _decode)
            for key in stream.names():
                if key == listed and stream.peek() == "[":
                    yield from stream.items()
                else:
                    _outline(stream)
        stream.end()
    except json.JSONDecodeError as error:
        raise _refusal(error, source.name, 1) from None
    except (RecursionError, ValueError) as error:
        raise _refusal(error, source.name, stream.line) from None


def _outline(stream: JsonStream) -> Any:
    """The next value, but only the first item of a list."""
    if stream.peek() != "[":
        return stream.value()
    return [item for place, item in enumerate(stream.items()) if place == 0]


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
    if len(first) == 1 and isinstance(only := first[0][1], dict) and (key := _envelope_key(only, source)):
        return _table(source, enumerate(only[key], 1), "record")
    return _table(source, chain(first, values), "line")


def _envelope_key(document: dict[str, Any], source: Source) -> str | None:
    """Where an envelope such as {"count": 2, "reports": [...]} has its records. None: it is one record."""
    if "resourceType" in document or any(isinstance(document.get(key), dict) for key in ("data", "labels")):
        return None
    lists = [key for key, it in document.items() if isinstance(it, list) and it and isinstance(it[0], dict)]
    text = document.get(find_roles(list(document), source.options).get("text", ""))
    return lists[0] if len(lists) == 1 and not isinstance(text, str) else None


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
        return _checked(_DECODER.decode(content), content)
    except (RecursionError, ValueError) as error:
        raise _refusal(error, name, first_line) from None


def _decode(text: str, start: int) -> tuple[Any, int]:
    value, end = _DECODER.raw_decode(text, start)
    return _checked(value, text[start:end]), end


def _checked(value: Any, content: str) -> Any:
    if content.count("[") + content.count("{") > DEEPEST_NESTING and _is_too_deep(value):
        raise RecursionError
    return _scrub(value) if "\\u" in content and _UNSTORABLE_ESCAPE.search(content) else value


def _refusal(error: Exception, name: str, line: int) -> Refusal:
    """`line` is where the text that was parsed begins."""
    if isinstance(error, json.JSONDecodeError):
        return Refusal(
            f"{name}, line {line + error.lineno - 1}: the JSON is broken or cut off "
            f"({error.msg.removesuffix(' at')} at character {error.colno}). Correct or remove that record."
        )
    return Refusal(
        f"{name}, line {line}: a value is nested too deeply (over {DEEPEST_NESTING} levels), "
        "or a number is too long. Remove it."
    )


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
