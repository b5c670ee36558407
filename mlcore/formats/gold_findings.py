"""The findings that a file gives its reports."""

import json
import re
from collections.abc import Mapping
from typing import Any

from mlcore.annotation import Annotation, carried_over, implied_labels, read_findings
from mlcore.errors import Refusal
from mlcore.formats.limits import LONGEST_CELL
from mlcore.formats.offsets import ranges_to_stored
from mlcore.scheme import PRESENT, UNCERTAIN, Scheme, propagate

_OPENS_AS_LIST = re.compile(r"\s*\[\s*[{\]]")
_SHAPE = (
    '\'findings\' must be a list such as [{"label": "nodule", "details": {"size": 6}}]. '
    "Correct it, or read the file without gold."
)


def lists_findings(cell: Any) -> bool:
    """A column of that name more often holds a section of the report."""
    if isinstance(cell, str):
        return bool(_OPENS_AS_LIST.match(cell))
    items = cell if isinstance(cell, list) else [cell]
    return all(isinstance(it, dict) and not it.keys().isdisjoint({"label", "details"}) for it in items[:1])


def with_findings(scheme: Scheme, labels: Mapping[str, str], cell: Any, raw: str, stored: str) -> Annotation:
    """A row's labels with what its findings imply, and the findings, whose offsets count in `raw`."""
    findings = read_findings(scheme, raw, _listed(cell), labels)
    implied = implied_labels(findings)
    for key, state in implied.items():
        is_weaker = state == UNCERTAIN and labels.get(key) == PRESENT
        if is_weaker and propagate(scheme, {**labels, key: state})[key] != PRESENT:
            raise Refusal(f"'{key}' is present, but its findings are uncertain. Change one of them.")
    if not labels:
        # Findings alone are all that there is, so they also answer the labels that have none.
        raised = propagate(scheme, implied)
        implied |= {
            key: it.default for key, it in scheme.detailed.items() if it.default and key not in raised
        }
    if raw != stored:
        moved = ranges_to_stored(raw, stored)
        findings = tuple(it.moved(moved) for it in findings)
    labels = {**implied, **labels}
    return Annotation(labels, findings=carried_over(scheme, propagate(scheme, labels), findings, scheme))


def _listed(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        cut = f"Excel has cut 'findings' off at {LONGEST_CELL:,} characters. Use JSONL or CSV instead."
        raise Refusal(cut if len(cell) == LONGEST_CELL else _SHAPE) from None
