"""JSON and JSON Lines. People give each the other's suffix, so the content decides."""

import json
import math
import re
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import find_roles
from mlcore.formats.table import Row, Source, Table, storable

_UNSTORABLE_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_FIRST_OBJECT_ON_ONE_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")

# Keys that mark another tool's file, whose labels or text a plain reading would lose.
_OTHER_TOOLS = {
    "a FHIR file": {"resourceType"},
    "a Label Studio export": {"data", "annotations"},
    "a Prodigy export": {"_input_hash", "_task_hash"},
    "a doccano export": {"text", "Comments", "label"},
    "a doccano export with relations": {"text", "Comments", "entities"},
}


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# NaN and Infinity are not JSON, and no database takes them. pandas writes them for empty cells.
_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def opens_as_json(source: Source) -> bool:
    return bool(_OPENING.match(source.text))


def read_json(source: Source) -> Table:
    if not source.text.strip() or _FIRST_OBJECT_ON_ONE_LINE.match(source.text):
        return _read_lines(source)
    document = _parse(source.text, source.name, 1)
    if isinstance(document, dict):
        document = _unwrap(document, source)
    if not isinstance(document, list):
        raise Refusal(f'{source.name} holds no records. Write a list such as [{{"text": "..."}}].')
    return _table(source, list(enumerate(document, 1)), "record")


def read_jsonl(source: Source) -> Table:
    is_one_document = re.match(r"\s*(\[|\{\s*[\r\n])", source.text)
    return read_json(source) if is_one_document else _read_lines(source)


def _read_lines(source: Source) -> Table:
    # Not str.splitlines, which also splits at a U+2028 inside a report.
    lines = source.text.split("\n" if "\n" in source.text else "\r")
    values = [
        (number, _parse(content, source.name, number))
        for number, line in enumerate(lines, 1)
        if (content := line.strip().removeprefix("\ufeff"))
    ]
    if len(values) == 1 and isinstance(only := values[0][1], dict) and _unwrap(only, source) != [only]:
        return read_json(source)
    return _table(source, values, "line")


def _unwrap(document: dict[str, Any], source: Source) -> list[Any]:
    """The records of an envelope such as {"count": 2, "reports": [...]}, or else the one record."""
    _refuse_other_tools(document, source)
    lists = [value for value in document.values() if isinstance(value, list) and value]
    lists = [value for value in lists if isinstance(value[0], dict)]
    text = document.get(find_roles(list(document), source.options).get("text", ""))
    return lists[0] if len(lists) == 1 and not isinstance(text, str) else [document]


def _table(source: Source, values: list[tuple[int, Any]], unit: str) -> Table:
    keys: dict[str, Any] = {}
    rows: list[Row] = []
    for number, value in values:
        cells = {"text": value} if isinstance(value, str) else value
        if not isinstance(cells, dict):
            raise Refusal(
                f'{source.name}, {unit} {number}: this is not a record. Write each as {{"text": "..."}}.'
            )
        keys.update(cells)
        rows.append((number, cells))
    _refuse_other_tools(keys, source)
    return Table(source.name, list(keys), rows, unit, nested=True)


def _refuse_other_tools(keys: dict[str, Any], source: Source) -> None:
    for kind, marks in _OTHER_TOOLS.items():
        if marks <= keys.keys():
            raise Refusal(
                f"{source.name} is {kind}, which Goldread does not read. "
                "Save the reports as CSV or JSON Lines, with an 'id' and a 'text' each."
            )


def _parse(content: str, name: str, first_line: int) -> Any:
    try:
        value = _DECODER.decode(content)
        return _scrub(value) if _UNSTORABLE_ESCAPE.search(content) else value
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{name}, line {first_line + error.lineno - 1}: the JSON is broken or cut off "
            f"({error.msg.removesuffix(' at')} at character {error.colno}). Correct or remove that record."
        ) from None
    except (RecursionError, ValueError):
        raise Refusal(
            f"{name}, line {first_line}: a value is nested too deeply, or a number is too long. Remove it."
        ) from None


def _scrub(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _scrub(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrub(item) for item in value]
    return storable(value) if isinstance(value, str) else value
