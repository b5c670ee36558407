"""Puts a task's findings as the reading page's script takes them: every value as text."""

import json
import math
import re
from typing import Any

from annotator.selectors.reading.tasks import ReadingTask
from mlcore.annotation import Finding
from mlcore.scheme import Detail, Scheme, Value

# A detail stands out if the model is less sure of it than this.
SURE = 0.8


def for_script(task: ReadingTask) -> dict[str, Any]:
    """The context of reading/_findings.html."""
    scheme = task.version.scheme
    disputed = [
        {
            "label": it.label,
            "sides": [
                {
                    "reader": side.reader,
                    "state": side.state,
                    "version": side.finding and _row(scheme, side.finding),
                }
                for side in it.sides
            ],
        }
        for it in task.disputed_findings
    ]
    details = [
        (key, [_column(scheme.detail_types[detail]) for detail in scheme.by_key[key].details])
        for key in task.item.detailed(scheme)
    ]
    findings = [_row(scheme, it) for it in task.findings or ()]
    return {"findings": json.dumps(sorted(findings + disputed, key=_place)), "details": json.dumps(details)}


def _place(row: dict[str, Any]) -> float:
    versions = [side["version"] for side in row["sides"]] if "sides" in row else [row]
    return min((start for it in versions if it for start, _ in it["ranges"]), default=math.inf)


def in_field(detail: Detail, details: dict[str, Value]) -> str:
    """An option's key, or a number without its unit, which stands beside the field. Another unit stays."""
    if detail.is_number:
        return re.sub(rf" ?{re.escape(detail.unit.removesuffix('s'))}s?$", "", detail.shown(details))
    return str(details[detail.key])


def _row(scheme: Scheme, finding: Finding) -> dict[str, Any]:
    given = [
        scheme.detail_types[key] for key in scheme.by_key[finding.label].details if key in finding.details
    ]
    return {
        "label": finding.label,
        "state": finding.state,
        "ranges": finding.ranges,
        "details": {detail.key: in_field(detail, dict(finding.details)) for detail in given},
        "evidence": finding.evidence,
        "doubts": [key for key, probability in finding.probabilities.items() if probability < SURE],
    }


def _column(detail: Detail) -> dict[str, Any]:
    return detail.model_dump(include={"key", "title", "definition", "unit"}) | {
        "options": list(detail.options)
    }
