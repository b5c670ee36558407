"""Answers a number label with its current value."""

from collections.abc import Iterable
from typing import NamedTuple

from mlcore.rules.findings.values import Scan, Stated
from mlcore.rules.findings.wording import Wording
from mlcore.text import Range

_LONGEST_LEAD = 12
# "Is now 55%" outranks "is 55%", which outranks "was 55%" and "is over 55%".
_RANKS = {"now": 1, "past": -1, "bound": -2}


class Scanned(NamedTuple):
    """A sentence that counts, or a piece of a very long one."""

    range: Range
    sentence: Range
    section: str | None
    scan: Scan | None
    # It is part of an addendum.
    corrects: bool = False


def current_value(key: str, scanned: Iterable[Scanned], wording: Wording) -> tuple[Scanned, Stated] | None:
    """Of equals, the first in a report and the last among its corrections."""
    found = [
        (each, value)
        for each in scanned
        if each.scan
        for value in each.scan.stated
        if value.key == key and not _is_earlier(value, each.scan, wording)
    ]
    corrections = [each for each in reversed(found) if each[0].corrects]
    return max(corrections or found, key=lambda each: _RANKS.get(each[1].use, 0), default=None)


def _is_earlier(value: Stated, scan: Scan, wording: Wording) -> bool:
    """Whether it is an earlier study's, as in "on the prior study the LVEF was 35%"."""
    if value.use in ("earlier", "now"):
        return value.use == "earlier"
    start = max(value.start - _LONGEST_LEAD, 0)
    is_earlier = False
    for _, _, marks in wording.marks.find_longest(scan.words[start : value.start]):
        if "earlier" in marks:
            is_earlier = True
        elif "turn" in marks or ")" in marks or ("," in marks and value.use != "past"):
            is_earlier = False
    return is_earlier and not any(
        it.key == value.key and start <= it.start < value.start for it in scan.stated
    )
