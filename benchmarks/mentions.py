"""The public sets of mentions with their states, in a half to tune on and a half to score."""

import hashlib
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(row: Row) -> bool:
    """All the mentions of a sentence fall in the same half."""
    return hashlib.sha256(row["text"].encode()).digest()[0] % 2 == 1
