"""What became of each record of an import."""

from collections import defaultdict
from dataclasses import dataclass, field

from annotator.models import Batch

IDS_SHOWN = 10


@dataclass
class Imported:
    """Each record counts in one of the first five."""

    added: int = 0
    known: int = 0
    corrected: int = 0
    cancelled: int = 0
    withdrawn: int = 0
    gold: int = 0
    evaluation: int = 0
    # Ids of the known reports whose record is older than the stored text.
    outdated: list[str] = field(default_factory=list)
    # Ids of the known reports whose record differs in a column that only a correction replaces.
    differing: list[str] = field(default_factory=list)
    # Ids of the stored reports whose record names a patient who has withdrawn.
    of_withdrawn: list[str] = field(default_factory=list)
    # Ids of the stored reports that changed, by what changed.
    changed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # None if no report was added or changed.
    batch: Batch | None = field(default=None, compare=False)
    # A labeller's name, the reports that its file answers, and for how many of them that is news.
    suggested: tuple[str, int, int] | None = None

    @property
    def records(self) -> int:
        return self.added + self.known + self.corrected + self.cancelled + self.withdrawn

    def counts(self) -> str:
        rare = {
            "Corrected": self.corrected,
            "Left out as older than the stored text": len(self.outdated),
            "Left out as cancelled by their sender": self.cancelled,
            "Left out as their patients have withdrawn": self.withdrawn,
        }
        taken = f"Gold taken: {self.gold:,}."
        if self.suggested:
            taken = "Reports with suggestions from {}: {:,}, of which new or changed: {:,}.".format(
                *self.suggested
            )
        return (
            f"Reports added: {self.added:,}. Already there: {self.known - len(self.outdated):,}. "
            f"{taken} Set aside for evaluation: {self.evaluation:,}."
        ) + "".join(f" {name}: {count:,}." for name, count in rare.items() if count)

    def stored_reports(self) -> list[str]:
        """Lines that name the stored reports that changed, and those that differ from the file."""
        named = self.changed | {
            "newer than the file's": self.outdated,
            "whose further columns differ, and stay as this is no correction": self.differing,
            "to exclude, as the file gives them to a patient who has withdrawn": self.of_withdrawn,
        }
        return [f"Stored reports {which}: {_listed(ids)}." for which, ids in named.items() if ids]

    def __str__(self) -> str:
        return "\n".join([self.counts(), *self.stored_reports()])


def _listed(ids: list[str]) -> str:
    more = len(ids) - IDS_SHOWN
    return ", ".join(ids[:IDS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
