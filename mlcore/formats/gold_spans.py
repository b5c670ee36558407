"""The entities that a file gives its reports."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from mlcore.annotation import SPAN_STATES, Span
from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.gold import is_blank
from mlcore.formats.limits import LONGEST_CELL, LONGEST_CODE
from mlcore.formats.offsets import countings, to_stored
from mlcore.formats.table import cell_text, normalised
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Scheme

# The key under which a tool's reader gives a span's words, to check its offsets against.
QUOTED = "\0quoted"
_SHAPE = (
    '\'spans\' must be a list such as [{"label": "finding", "ranges": [[28, 36]]}]. '
    "Correct it, or read the file without gold."
)

# What other tools' projects call the states.
STATE_NAMES = {
    name: state
    for state, names in {
        PRESENT: "present yes positive affirmed",
        ABSENT: "absent no negative negated notpresent notseen ruledout",
        UNCERTAIN: "uncertain possible probable suspected equivocal",
        UNMENTIONED: "unmentioned notmentioned",
    }.items()
    for name in names.split()
}

Ranges = list[tuple[int, int]]


@dataclass
class Marked:
    spans: tuple[Span, ...] | None = None
    # A sentence about each span that was mended or left out.
    faults: list[str] = field(default_factory=list)
    # For relations to name. None: that span was left out.
    by_id: dict[str, Span | None] = field(default_factory=dict)
    shared_ids: set[str] = field(default_factory=set)

    def name(self, span_id: Any, span: Span | None) -> None:
        if name := cell_text(span_id):
            mention = span and span.mention
            if self.by_id.setdefault(name, mention) != mention:
                self.shared_ids.add(name)


class SpanReader:
    def __init__(self, scheme: Scheme | None) -> None:
        self._scheme = scheme
        kinds = scheme.spans if scheme else ()
        self._keys = {fold(kind.title): kind.key for kind in kinds}
        self._keys |= {fold(kind.key): kind.key for kind in kinds}

    def read(self, cell: Any, raw: str, stored: str) -> Marked:
        """The spans of a cell, whose offsets count in `raw`, on the stored text."""
        if (cell := objects_in(cell, "spans", _SHAPE)) is None:
            return Marked()
        moved, counted, marked = to_stored(raw, stored), _counting(cell, raw), Marked()
        states: dict[Span, set[str]] = {}
        for number, item in enumerate(cell, 1):
            label, given = self._type(item.get("label")), _ranges(item, counted)
            ranges, fault = _placed(item, given, raw, moved)
            span = Span(tuple(ranges), label, _code(item.get("code"))) if ranges else None
            marked.name(item.get("id"), span)
            if span:
                state = STATE_NAMES.get(fold(named := cell_text(item.get("state"))))
                said = states.setdefault(span, set())
                said.update([state] if state in SPAN_STATES else ())
                if len(said) > 1:
                    fault = "repeats another span with another state, so it gets none"
                elif named and state not in SPAN_STATES:
                    fault = f"gets no state, as its own is none of {', '.join(SPAN_STATES)}"
            if fault:
                marked.faults.append(f"span {number} {fault}")
        # With every span left out, an empty list would claim that the report has none.
        if states or not cell:
            marked.spans = tuple(
                sorted(it.in_state(*said) if len(said) == 1 else it for it, said in states.items())
            )
        return marked

    def _type(self, label: Any) -> str:
        if not isinstance(label, str) or not (name := cell_text(label)):
            raise Refusal(_SHAPE)
        if self._scheme is None or name in self._scheme.span_types:
            return name
        if key := self._keys.get(fold(name)):
            return key
        raise Refusal(
            f"the scheme has no span type '{name if is_name(name) else '…'}'. "
            f"Add it to the scheme, or use one of: {', '.join(self._scheme.span_types)}."
        )


def objects_in(cell: Any, column: str, shape: str) -> list[dict[str, Any]] | None:
    """A cell's list, which a table holds as JSON. None if blank. `shape` refuses anything else."""
    if is_blank(cell):
        return None
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    if isinstance(cell, str) and len(cell) == LONGEST_CELL:
        raise Refusal(
            f"Excel has cut '{column}' off at {LONGEST_CELL:,} characters. Use JSONL or CSV instead."
        )
    if not isinstance(cell, list) or not all(isinstance(item, dict) for item in cell):
        raise Refusal(shape)
    return cell


def _placed(item: dict[str, Any], given: Ranges, raw: str, moved: Callable[[int], int]) -> tuple[Ranges, str]:
    """A span's ranges in the stored text, or none; and what was wrong with it."""
    if not _is_as_quoted(item, given, raw):
        return [], f"is left out, as {_shown(given)} is not where its words stand"
    given = sorted(given)
    possible = all(0 <= start <= end <= len(raw) for start, end in given)
    ranges = _joined([(moved(start), moved(end)) for start, end in given]) if possible else []
    if not ranges:
        return [], f"is left out, as {_shown(given)} marks no words of the text"
    is_mended = len(ranges) < len(given) and _is_untidy(given)
    return ranges, f"has empty or overlapping ranges, {_shown(given)}, now joined" if is_mended else ""


def _counting(items: list[dict[str, Any]], raw: str) -> Callable[[int], int]:
    """The way of counting under which the most spans stand on their quoted words."""

    def misses(counted: Callable[[int], int]) -> int:
        return sum(not _is_as_quoted(item, _ranges(item, counted), raw) for item in items if QUOTED in item)

    return min(countings(raw), key=misses) if misses(int) else int


def _is_as_quoted(item: dict[str, Any], ranges: Ranges, raw: str) -> bool:
    def letters(words: str) -> str:
        # Label Studio quotes a line break as a backslash and an n.
        return "".join(normalised(words).replace("\\n", "").split())

    quoted = item.get(QUOTED)
    return not quoted or letters(str(quoted)) == letters("".join(raw[start:end] for start, end in ranges))


def _ranges(item: dict[str, Any], counted: Callable[[int], int]) -> Ranges:
    try:
        pairs = item["ranges"] if "ranges" in item else [(item["start"], item["end"])]
        return [(counted(_offset(start)), counted(_offset(end))) for start, end in pairs]
    except (KeyError, TypeError, ValueError):
        raise Refusal(_SHAPE) from None


def _offset(number: Any) -> int:
    return number if type(number) is int else int(cell_text(number))


def _joined(ranges: Ranges) -> Ranges:
    joined: Ranges = []
    for start, end in ranges:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif start < end:
            joined.append((start, end))
    return joined


def _is_untidy(ranges: Ranges) -> bool:
    return any(start == end for start, end in ranges) or any(a[1] > b[0] for a, b in pairwise(ranges))


def _shown(ranges: Ranges) -> str:
    return json.dumps(ranges[:10])


def _code(cell: Any) -> str:
    code = cell_text(cell)
    if isinstance(cell, dict | list | bool) or len(code) > LONGEST_CODE:
        raise Refusal(
            f"a span's code must be one text of up to {LONGEST_CODE} characters. "
            "For several codes, repeat the span."
        )
    return code
