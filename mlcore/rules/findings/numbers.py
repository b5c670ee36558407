"""Answers a number label with its current value."""

from collections.abc import Iterable

from mlcore.rules.findings.values import Scan, Stated
from mlcore.rules.findings.wording import Wording
from mlcore.text import Range

_LONGEST_LEAD = 12


def current_value(
    key: str, text: str, scans: Iterable[tuple[Range, Scan]], wording: Wording, correction: int
) -> tuple[Range, Stated] | None:
    """The report's value and its sentence. One from `correction` on overrules those before it."""
    found = [
        (_rank(value, scan, wording), sentence, value)
        for sentence, scan in scans
        for value in scan.stated
        if value.key == key and not _is_earlier(value, scan, wording)
    ]
    corrected = [each for each in found if each[1][0] >= correction]
    # Of equals, the first in a report and the last among its corrections.
    best = max(corrected[::-1] or found, key=lambda each: each[0], default=None)
    return best and best[1:]


def _rank(value: Stated, scan: Scan, wording: Wording) -> int:
    return {"now": 2, "past": 0, "bound": -1}.get(value.use, 1)


def _is_earlier(value: Stated, scan: Scan, wording: Wording) -> bool:
    """Whether it is an earlier study's, as in "on the prior study the LVEF was 35%"."""
    if value.use in ("earlier", "now"):
        return value.use == "earlier"
    start = max(value.start - _LONGEST_LEAD, 0)
    is_earlier = False
    for first, end, marks in wording.marks.find_longest(scan.words[start : value.start]):
        if "earlier" in marks:
            is_earlier = True
        elif "turn" in marks or ")" in marks or ("," in marks and value.use != "past"):
            is_earlier = False
    has_rival = any(it.key == value.key and start <= it.start < value.start for it in scan.stated)
    return is_earlier and not has_rival
