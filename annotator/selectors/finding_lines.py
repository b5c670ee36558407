"""Findings as the archive's pages word them."""

from typing import NamedTuple

from mlcore.annotation import Finding
from mlcore.scheme import UNCERTAIN, Scheme


class FindingLine(NamedTuple):
    title: str
    state: str
    described: str
    # The titles of the details that its author was not asked for.
    not_asked: list[str]


def line(scheme: Scheme, finding: Finding) -> FindingLine:
    """Its label must have details in the scheme."""
    label = scheme.detailed[finding.label]
    return FindingLine(
        label.title,
        finding.state,
        finding.described(scheme) if finding.details or finding.state == UNCERTAIN else "",
        [scheme.detail_types[key].title.lower() for key in label.details if not finding.was_asked(key)],
    )
