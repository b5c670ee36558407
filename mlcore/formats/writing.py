"""Records as JSON Lines."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from mlcore.annotation import Annotation, codes_json
from mlcore.records import Record

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
# JSON allows these in a string, but many programs take them for the end of a line.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def record_json(record: Record, annotation: Annotation | None = None) -> dict[str, Any]:
    """A record as a line of JSONL holds it, with `annotation` in place of its own if one is given."""
    fields = {"id": record.id, "text": record.text} | record.columns()
    if said := annotation or record.annotation:
        fields |= said.as_json()
        if annotation is None and record.labels is None:
            del fields["labels"]
        if said.spans is not None:
            fields["codes"] = codes_json(said.spans)
    return fields


def json_line(fields: dict[str, Any]) -> bytes:
    line = _ENCODER.encode(fields)
    if not line.isascii():
        for character, escape in _LINE_BREAKS.items():
            line = line.replace(character, escape)
    return f"{line}\n".encode()


def write_jsonl(objects: Iterable[dict[str, Any]], out: BinaryIO) -> int:
    """Write one object a line in UTF-8, and return how many there were."""
    count = 0
    for fields in objects:
        out.write(json_line(fields))
        count += 1
    return count
