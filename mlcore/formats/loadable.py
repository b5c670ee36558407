"""JSON Lines that Hugging Face `datasets` can load.

It takes the columns and their types from the first 10 MB, and fails on a later record with any other.
"""

import re
import shutil
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from mlcore.formats.layout import Layout
from mlcore.formats.limits import MB
from mlcore.formats.writing import json_line

KEPT_IN_ORDER = 5 * MB
_PLAIN = (str, float, int)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")

# What has been seen at a place in the records: the types, and the same for each key and for a list's items.
Seen = dict[Any, Any]


def write_loadable(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: Layout) -> int:
    """In order, but for the few late records that show something new: those move up to the first 10 MB."""
    seen: Seen = {}
    count = size = 0
    with TemporaryFile(buffering=MB, dir=layout.scratch) as rest:
        for fields in objects:
            file = out if _note(fields, seen) or size < KEPT_IN_ORDER else rest
            size += file.write(json_line(fields))
            count += 1
        rest.seek(0)
        shutil.copyfileobj(rest, out)
    return count


def _note(value: Any, seen: Seen) -> bool:
    """Add the value's shape to what has been seen, and say whether any of it was new."""
    # A text that looks like a date is typed as one.
    kind = "date" if type(value) is str and _DATE.match(value) else type(value)
    is_new = kind not in seen
    inner = seen.setdefault(kind, {})
    if kind is dict:
        for key, item in value.items():
            known = inner.get(key) or inner.setdefault(key, {})
            # Most values are a label's state or its probability, and this saves a call for each.
            if type(item) not in _PLAIN or type(item) not in known:
                is_new |= _note(item, known)
    elif kind is list:
        for item in value:
            is_new |= _note(item, inner)
    return is_new
