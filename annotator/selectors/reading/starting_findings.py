"""The findings that a reading starts from: its author's own, the disputing readers', or suggested ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.models import Reading
from annotator.selectors.reading import consensus
from mlcore.annotation import Finding, aligned, under
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Side:
    """One reader's view of a disputed finding."""

    reader: str
    # None: they have no such finding.
    finding: Finding | None
    # Their answer to its label.
    state: str | None


@dataclass(frozen=True)
class DisputedFinding:
    label: str
    sides: list[Side]


def of_readers(
    scheme: Scheme, readings: Sequence[Reading]
) -> tuple[tuple[Finding, ...], list[DisputedFinding]] | None:
    """What those who looked for findings agree on, and what they dispute. None: nobody looked."""
    looked = [it for it in readings if it.annotation.findings is not None]
    if not looked:
        return None
    diff = consensus.diff(looked)
    disputed = [
        DisputedFinding(
            key,
            [
                Side(reading.reader.username, finding, reading.annotation.labels.get(key))
                for reading, finding in zip(looked, versions, strict=True)
            ],
        )
        for key, unshared in diff.findings.items()
        for versions in aligned([under(scheme, own) for own in unshared])
    ]
    return under(scheme, diff.agreed.findings or ()), disputed
