"""The rows of a file that become no report, each under its reason."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class LeftOut(StrEnum):
    NO_TEXT = "for having no text"
    UNKNOWN = "for having no text, and an id that the project lacks"
    REPEAT = "as repeats of an earlier row"
    ALIKE = "as repeats of an earlier row, with no id to tell them apart"
    ANSWERS = "as further answers to an earlier row's report"
    SUPERSEDED = "for another edition of the same report"
    TRAINING = "as training or debugging messages"
    NO_REPORT = "for being no reports"
    FURNITURE = "as titles, totals or the header again"
    OTHER_SHEET = "in sheets that are not read"


@dataclass
class Tally:
    """A reader either gives a row on or notes it here, so the reports and these add up to the file."""

    counts: Counter[LeftOut] = field(default_factory=Counter)
    first_places: dict[LeftOut, str] = field(default_factory=dict)

    def leave_out(self, reason: LeftOut, place: str, count: int = 1) -> None:
        if count:
            self.counts[reason] += count
            self.first_places.setdefault(reason, place)

    def __str__(self) -> str:
        sentences = [
            f" Left out {reason}: {self.counts[reason]:,}, first {place}."
            for reason, place in self.first_places.items()
        ]
        if LeftOut.ALIKE in self.counts:
            sentences.append(" If each row is an examination of its own, give the file an id column.")
        return "".join(sentences)
