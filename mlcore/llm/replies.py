"""Checks what the model says of a report. Whatever cannot be checked is an abstention."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlcore.annotation import Annotation, Finding, agreeing
from mlcore.errors import Refusal
from mlcore.llm.questions import ANSWERS
from mlcore.llm.server import Failure
from mlcore.scheme import YES_AND_NO, Label, Scheme, Value, key_from, propagate
from mlcore.text import Range

_AROUND_A_QUOTATION = " \t\n\"'“”‘’«».…"


@dataclass(frozen=True)
class Reply:
    """The model's answers to one report. It abstains on a label that is neither answered nor left empty."""

    annotation: Annotation = field(default_factory=Annotation)
    # By label: where its quotations lie in the report.
    evidence: Mapping[str, list[Range]] = field(default_factory=dict)
    failure: Failure | None = None
    # Labels whose answer was none of theirs, or whose quotation is not in the report.
    unfounded: tuple[str, ...] = ()


class _Claim(NamedTuple):
    state: str
    words: Range | None
    details: dict[str, Value]


def read_reply(scheme: Scheme, labels: Sequence[Label], text: str, given: Mapping[str, Any]) -> Reply:
    if (entries := _entries(given)) is None:
        return Reply(failure=Failure.INVALID)
    names = {key_from(it.title): it for it in labels} | {key_from(it.key): it for it in labels}
    names |= {it.key: it for it in labels}
    claims: dict[str, list[_Claim | None]] = defaultdict(list)
    for entry in entries:
        if label := names.get(str(entry["label"])) or names.get(key_from(str(entry["label"]))):
            claims[label.key].append(_claim(scheme, label, text, entry))
    if entries and not claims and not any(locate(it.get("quote"), text) for it in entries):
        # It has not read the report, so its silence on the labels means nothing.
        return Reply(failure=Failure.INVALID)
    states = {label.key: _state(label, claims[label.key]) for label in labels if label.key in claims}
    unfounded = tuple(key for key, state in states.items() if state is None)
    stated = {label.key: label.default for label in labels if label.default and label.key not in claims}
    stated |= {key: state for key, state in states.items() if state}
    for above in (parent for key in unfounded for parent in scheme.ancestors(key)):
        # Its silence would answer for the label under it.
        if stated.get(above.key) not in above.assertions:
            stated.pop(above.key, None)
    founded = {key: [it for it in claims[key] if it] for key, state in states.items() if state}
    empty = frozenset(label.key for label in labels if not label.default and label.key not in claims)
    findings = _findings(scheme, stated, founded) if any(label.details for label in labels) else None
    evidence = {key: sorted({it.words for it in own if it.words}) for key, own in founded.items()}
    said = Annotation(stated, left_empty=empty, findings=findings)
    return Reply(said, {key: ranges for key, ranges in evidence.items() if ranges}, unfounded=unfounded)


def _entries(given: Mapping[str, Any]) -> list[Mapping[str, Any]] | None:
    """Also where the model has put each under its label, or has given its only one alone."""
    entries = given.get(ANSWERS, [given] if "label" in given else given)
    if isinstance(entries, dict) and all(isinstance(it, dict) and "answer" in it for it in entries.values()):
        return [it | {"label": name} for name, it in entries.items()]
    is_listed = isinstance(entries, list) and all(isinstance(it, dict) and "label" in it for it in entries)
    return entries if is_listed else None


def _claim(scheme: Scheme, label: Label, text: str, entry: Mapping[str, Any]) -> _Claim | None:
    answer = str(entry.get("answer"))
    try:
        state = label.read(YES_AND_NO.get(answer.lower(), answer) if label.HAS_PRESENCE else answer)
    except Refusal:
        return None
    words = locate(entry.get("quote"), text)
    if words is None and label.asserts(state):
        return None
    details: dict[str, Value] = {}
    given = entry["details"] if isinstance(entry.get("details"), dict) else {}
    for key in (key for key in label.details if given.get(key) is not None):
        with suppress(Refusal):
            details |= scheme.detail_types[key].read(given[key])
    return _Claim(state, words, details)


def _state(label: Label, claims: Sequence[_Claim | None]) -> str | None:
    state = label.sum_up({it.state for it in claims if it})
    if not (state and label.accepts(state)):
        return None
    # A denial does not outweigh a finding that may only have been misquoted.
    return state if label.asserts(state) or None not in claims else None


def _findings(
    scheme: Scheme, stated: Mapping[str, str], claims: Mapping[str, list[_Claim]]
) -> tuple[Finding, ...]:
    found: list[Finding] = []
    for key, label in scheme.detailed.items():
        for state, words, details in claims.get(key, ()):
            # Small models repeat themselves.
            if (
                words
                and state in label.assertions
                and (it := Finding(key, state, (words,), details)) not in found
            ):
                found.append(it)
    return agreeing(scheme, propagate(scheme, stated), found)


def locate(quotation: object, text: str) -> Range | None:
    """Where these whole words stand in the text, whatever their case and the spaces between them."""
    words = quotation.strip(_AROUND_A_QUOTATION) if isinstance(quotation, str) else ""
    if not any(map(str.isalnum, words)) or len(words) > 2 * len(text):
        return None
    pattern = r"\s+".join(map(re.escape, words.split()))
    found = re.search(rf"(?<![^\W\d_]){pattern}(?![^\W\d_])", text, re.IGNORECASE)
    return found.span() if found else None
