"""Everything that one reader, file or voter says about a report."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mlcore.annotation.spans import Span

# The names of the two voters that every round has.
MODEL, RULES = "model", "rules"


@dataclass(frozen=True, slots=True)
class Annotation:
    labels: Mapping[str, str] = field(default_factory=dict)
    # Sorted, with no repeats. None: nobody looked for entities. Empty: there are none.
    spans: tuple[Span, ...] | None = None
    # Keys that were asked and have no state in `labels`, such as a choice that is left empty.
    left_empty: frozenset[str] = frozenset()

    def covers(self, key: str) -> bool:
        """Whether it answers this label, if only by leaving it empty."""
        return key in self.labels or key in self.left_empty
