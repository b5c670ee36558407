"""Checks the findings that a file or a reader sends."""

import re
from collections.abc import Mapping
from typing import Any

from mlcore.annotation.findings import Finding, joined_ranges, short_of_all, sorted_findings
from mlcore.errors import Refusal
from mlcore.scheme import AXES, PRESENT, SIZE, UNCERTAIN, Label, Scheme, Value, spelling
from mlcore.text import Ranges

MOST_FINDINGS = 200
_OFFSET = re.compile(r"\d{1,9}(?:\.0)?")


def read_findings(
    scheme: Scheme, text: str, given: object, labels: Mapping[str, str] | None = None
) -> tuple[Finding, ...]:
    """Findings from JSON that a user sent, in the scheme's spelling and units. Refuses one by its place.

    One without a state is as its label is in `labels`, or else present. None may contradict those labels.
    """
    if not isinstance(given, list | tuple):
        raise Refusal("'findings' must be a list. Give an empty one if the report has none.")
    if len(given) > MOST_FINDINGS:
        raise Refusal(f"A report may have at most {MOST_FINDINGS} findings. Merge some.")
    findings = []
    for number, fields in enumerate(given, 1):
        try:
            findings.append(_read(scheme, text, fields, labels or {}))
        except Refusal as refusal:
            raise Refusal(f"Finding {number}: {refusal}") from None
    return sorted_findings(findings)


def _read(scheme: Scheme, text: str, fields: object, labels: Mapping[str, str]) -> Finding:
    if not isinstance(fields, Mapping) or not isinstance(fields.get("label"), str):
        raise Refusal("It names no label. Give it a 'label' and its 'details'.")
    label = scheme.detailed.get(spelling(fields["label"], scheme.detailed))
    if label is None:
        remedy = f"Use one of: {', '.join(scheme.detailed)}" if scheme.detailed else "Give a label details"
        raise Refusal(f"The scheme has no label '{fields['label'][:100]}' with details. {remedy}.")
    details, asked = _read_details(scheme, label, fields.get("details") or {}), fields.get("asked")
    evidence = fields.get("evidence") or {}
    if not isinstance(evidence, Mapping) or not isinstance(asked, list | None):
        raise Refusal("Its 'evidence' or 'asked' is not as Goldread writes it. Leave them out.")
    return Finding(
        label.key,
        _read_state(label, fields.get("state"), labels.get(label.key)),
        read_ranges(text, fields.get("ranges") or ()),
        details,
        None if asked is None else short_of_all(label, frozenset([*map(str, asked), *details])),
        {key: read_ranges(text, evidence[key]) for key in details if evidence.get(key)},
    )


def _read_state(label: Label, given: object, of_label: str | None) -> str:
    state = str(given or (UNCERTAIN if of_label == UNCERTAIN else PRESENT)).strip().lower()
    state = label.aliases.get(state, state)
    if state not in (PRESENT, UNCERTAIN):
        raise Refusal("Its state must be present or uncertain. Leave out what the report denies.")
    if of_label not in (None, PRESENT, state):
        raise Refusal(f"It is {state}, but '{label.key}' is {of_label}. Change the label, or the finding.")
    return state


def _read_details(scheme: Scheme, label: Label, given: object) -> dict[str, Value]:
    if not isinstance(given, Mapping):
        raise Refusal('Its details must be named, as in {"side": "left"}. Correct them.')
    keys = (*label.details, AXES) if SIZE in label.details else label.details
    filled = {spelling(str(key), keys): it for key, it in given.items() if it not in (None, "", [])}
    if unknown := [key for key in filled if key not in keys]:
        raise Refusal(f"'{label.key}' has no detail '{unknown[0][:100]}'. Use one of: {', '.join(keys)}.")
    details: dict[str, Value] = {}
    for key in filter(filled.__contains__, keys):
        detail = scheme.detail_types[SIZE if key == AXES else key]
        try:
            read = detail.read(filled[key])
        except Refusal as refusal:
            raise Refusal(f"'{key}': {refusal}") from None
        if key == AXES and details.get(SIZE, read[SIZE]) != read[SIZE]:
            raise Refusal("Its size is not the largest of its axes. Correct one, or leave it out.")
        details |= read
    return details


def read_ranges(text: str, given: object) -> Ranges:
    def is_range(pair: Any) -> bool:
        is_pair = isinstance(pair, list | tuple) and len(pair) == 2
        # A data frame may have written them as 5.0, or as text.
        is_whole = is_pair and all(_OFFSET.fullmatch(str(edge)) for edge in pair)
        return is_whole and float(pair[0]) < float(pair[1]) <= len(text)

    if not isinstance(given, list | tuple) or not all(map(is_range, given)):
        raise Refusal(
            f"Its ranges are not within the report. Give pairs from 0 to {len(text)}, counted in code points."
        )
    return joined_ranges((int(float(start)), int(float(end))) for start, end in given)
