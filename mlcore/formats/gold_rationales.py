"""The words that a file marks as showing its reports' labels."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from mlcore.annotation import Rationales, moved_rationales, read_rationales
from mlcore.errors import Refusal
from mlcore.formats.offsets import ranges_to_stored
from mlcore.scheme import Scheme, propagate


def holds_rationales(cell: Any) -> bool:
    """A column of that name may as well hold somebody's reasons in prose."""
    given = _parsed(cell)
    lists = [it for it in given.values() if isinstance(it, list)] if isinstance(given, dict) else []
    return any(not isinstance(item, str) for each in lists for item in each)


def rationales_in(scheme: Scheme, labels: Mapping[str, str], cell: Any, raw: str, stored: str) -> Rationales:
    """Offsets count in `raw`, and are moved to the stored text."""
    if not isinstance(given := _parsed(cell), dict):
        raise Refusal(
            "'rationales' must give labels their ranges, as in {\"effusion\": [[6, 14]]}. "
            "Correct it, or read the file without gold."
        )
    rationales = read_rationales(scheme, raw, given, propagate(scheme, labels))
    return moved_rationales(rationales, ranges_to_stored(raw, stored))


def _parsed(cell: Any) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if isinstance(cell, str) else cell
    return cell
