from dataclasses import dataclass
from pathlib import Path

from mlcore.scheme import Scheme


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
