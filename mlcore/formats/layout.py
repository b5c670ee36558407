from dataclasses import dataclass
from pathlib import Path

from mlcore.scheme import Label, Scheme


@dataclass(frozen=True)
class Layout:
    """What a writer must know before it has seen the records."""

    scheme: Scheme
    # The keys that the records may have, in the order of a table's columns.
    keys: tuple[str, ...]
    meta_keys: tuple[str, ...] = ()
    # False for a model's or the rules' labels, which another tool must not take for finished work.
    by_people: bool = False
    # For a workbook's temporary files, which hold patient data.
    scratch: Path | None = None
    # What earlier versions of the scheme had, and the records still have answers for.
    removed_labels: tuple[Label, ...] = ()
    removed_span_types: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[Label, ...]:
        return (*self.scheme.labels, *self.removed_labels)

    @property
    def span_types(self) -> tuple[str, ...]:
        return (*self.scheme.span_types, *self.removed_span_types)
