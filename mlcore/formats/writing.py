"""Records as JSON Lines, also in an order that Hugging Face `datasets` can load."""

import re
import shutil
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import msgspec

from mlcore.annotation import Annotation, codes_json, with_ids
from mlcore.formats.limits import MB
from mlcore.formats.options import ExportLayout
from mlcore.records import Record
from mlcore.scheme import Scheme

_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # numpy's
# JSON allows these in a string, but many programs take them for the end of a line.
_LINE_BREAKS = {it.encode(): b"\\u%04x" % ord(it) for it in "\x85\u2028\u2029"}
KEPT_IN_ORDER = 5 * MB
_PLAIN = (str, float, int, bool)
# In these parts of a prediction, each label's value always has the same shape.
_BY_LABEL = ("evidence", "probabilities")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# What has been seen at a place in the records: the types, and the same for each key and for a list's items.
Seen = dict[Any, Any]


def record_json(
    record: Record, annotation: Annotation | None = None, scheme: Scheme | None = None
) -> dict[str, Any]:
    """A record as a line of JSONL holds it, with `annotation` in place of its own if one is given.

    With the `scheme`, the answers to its number labels are numbers, and spans have ids if it has relations.
    """
    fields: dict[str, Any] = {"id": record.id, "text": record.text} | record.columns()
    if said := annotation or record.annotation:
        fields |= said.as_json()
        if scheme:
            fields["labels"] = scheme.exported(said.labels)
        if annotation is None and record.labels is None:
            del fields["labels"]
        if said.spans is not None:
            fields["codes"] = codes_json(said.spans)
            if scheme and scheme.relations:
                fields["spans"] = with_ids(fields["spans"])
    return fields


def json_line(fields: dict[str, Any]) -> bytes:
    # With a space after each comma and colon, as `json.dumps` writes it.
    line = msgspec.json.format(_ENCODER.encode(fields), indent=0)
    if not line.isascii():
        for character, escape in _LINE_BREAKS.items():
            line = line.replace(character, escape)
    return line + b"\n"


def write_jsonl(objects: Iterable[dict[str, Any]], out: BinaryIO) -> int:
    """Write one object a line in UTF-8, and return how many there were."""
    count = 0
    for fields in objects:
        out.write(json_line(fields))
        count += 1
    return count


def write_loadable(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    """In order, but for the few late records that show something new: those move up.

    Hugging Face `datasets` takes the columns and their types from the first 10 MB, and fails on any other.
    """
    seen: Seen = {}
    count = size = 0
    with TemporaryFile(buffering=MB, dir=layout.scratch) as rest:
        for fields in objects:
            file = out if _note_record(fields, seen) or size < KEPT_IN_ORDER else rest
            size += file.write(json_line(fields))
            count += 1
        rest.seek(0)
        shutil.copyfileobj(rest, out, MB)
    return count


def _note_record(fields: dict[str, Any], seen: Seen) -> bool:
    is_new = False
    for key, value in fields.items():
        known = seen.get(key) or seen.setdefault(key, {})
        if key in _BY_LABEL and dict in known and value.keys() <= known[dict].keys():
            continue
        if type(value) not in _PLAIN or type(value) not in known:
            is_new |= _note(value, known)
    return is_new


def _note(value: Any, seen: Seen) -> bool:
    """Add the value's shape to what has been seen, and say whether any of it was new."""
    # A text that looks like a date is typed as one.
    kind = "date" if type(value) is str and _DATE.match(value) else type(value)
    is_new = kind not in seen
    inner = seen.setdefault(kind, {})
    if kind is dict:
        # Most hold only states or numbers, under keys that have had such values before.
        plain = inner.get(_PLAIN) or inner.setdefault(_PLAIN, set())
        if plain.issuperset(zip(value, map(type, value.values()), strict=True)):
            return is_new
        for key, item in value.items():
            if (key, type(item)) not in plain:
                is_new |= _note(item, known := inner.setdefault(key, {}))
                if type(item) in _PLAIN and type(item) in known:
                    plain.add((key, type(item)))
    elif kind is list:
        for item in value:
            is_new |= _note(item, inner)
    return is_new
