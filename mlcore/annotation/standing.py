"""What stands of a labeller's answers to one report, after later answers and edits of the scheme."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from mlcore.annotation.annotation import Annotation
from mlcore.annotation.findings import Finding, sorted_findings, under, with_asked
from mlcore.scheme import Label, Quantity, Scheme


class Said(NamedTuple):
    """An annotation that replaces the earlier answers to the labels `asked`, even where it abstains."""

    annotation: Annotation
    asked: Collection[str]
    seen: Scheme


def as_it_stands(scheme: Scheme, history: Iterable[Said]) -> Annotation:
    """`history` is oldest first. An answer that `scheme` no longer allows is an abstention."""
    labels: dict[str, str] = {}
    left_empty: set[str] = set()
    findings: list[Finding] | None = None
    for key, (said, _, seen) in {key: it for it in history for key in it.asked}.items():
        label, then = scheme.by_key.get(key), seen.by_key[key]
        if label is None or not (label is then or _means_the_same(label, then)):
            continue
        if state := said.labels.get(key):
            if label is then or label.accepts(state := label.aliases.get(state, state)):
                labels[key] = state
        elif key in said.left_empty:
            left_empty.add(key)
        if label.details and said.findings is not None:
            own = under(scheme, with_asked((it for it in said.findings if it.label == key), seen))
            findings = [*(findings or ()), *(_still_valid(it, scheme, seen) for it in own)]
    return Annotation(
        labels, None, frozenset(left_empty), None if findings is None else sorted_findings(findings)
    )


def _means_the_same(now: Label, then: Label) -> bool:
    return (now.HAS_PRESENCE, bool(now.states), _unit(now)) == (
        then.HAS_PRESENCE,
        bool(then.states),
        _unit(then),
    )


def _unit(asked: object) -> str:
    return asked.unit if isinstance(asked, Quantity) else ""


def _still_valid(finding: Finding, scheme: Scheme, seen: Scheme) -> Finding:
    def is_valid(key: str) -> bool:
        now, value = scheme.detail_types[key], finding.details[key]
        return (
            value in now.options
            if isinstance(value, str)
            else now.is_number and now.unit == seen.detail_types[key].unit
        )

    return finding.only(filter(is_valid, finding.details.keys() & scheme.by_key[finding.label].details))
