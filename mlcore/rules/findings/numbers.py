"""Answers a number label with its current value."""

from collections.abc import Iterable

from mlcore.rules.findings.pieces import Piece
from mlcore.rules.findings.stated import Scan, Stated
from mlcore.rules.findings.wording import Wording

_LONGEST_LEAD = 12
# "Is now 55%" outranks "is 55%", which outranks "was 55%" and "is over 55%".
_RANKS = {"now": 1, "past": -1, "bound": -2}


def current_value(
    key: str, scans: Iterable[tuple[Piece, Scan]], wording: Wording
) -> tuple[Piece, Stated] | None:
    """Of equals, the first in a report and the last among its corrections."""
    found = [
        (piece, value)
        for piece, scan in scans
        for value in scan.stated
        if value.key == key and not _is_earlier(value, scan, wording)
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
