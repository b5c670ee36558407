"""Findings while a report is being read, and which of them a later mention tells again."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mlcore.rules.findings.rows import LEVELS, PLACE
from mlcore.scheme import CHANGE, DEGREE, PRESENT, PRIOR_SIZE, SIDE, SIZE, ZONE
from mlcore.text import Range

# An impression may round a size.
_ROUNDING = 0.1


class Given(NamedTuple):
    value: str | tuple[float, ...]
    evidence: tuple[Range, ...]
    use: str = ""


@dataclass(slots=True, eq=False)
class Draft:
    label: str
    state: str
    ranges: list[Range]
    details: dict[str, Given]
    section: str | None
    # The start of the last sentence that told it.
    told: int
    is_plural: bool = False
    # The drafts of one noun.
    siblings: list["Draft"] = field(default_factory=list)

    def size(self, key: str = SIZE) -> float | None:
        given = self.details.get(key)
        return max(given.value) if given and isinstance(given.value, tuple) else None

    @property
    def change(self) -> Given | None:
        """As worded or, failing that, as its two sizes show."""
        if CHANGE in self.details:
            return self.details[CHANGE]
        now, before = self.size(), self.size(PRIOR_SIZE)
        if now is None or before is None:
            return None
        change = "larger" if now > before else "smaller" if now < before else "stable"
        return Given(change, tuple(sorted(self.details[SIZE].evidence + self.details[PRIOR_SIZE].evidence)))

    def absorb(self, other: "Draft", *, is_summary: bool = False, corrects: bool = False) -> None:
        """Take in another telling. A summary of several findings says nothing of one's place or size."""
        self.ranges += other.ranges
        self.told = other.told
        self.state = PRESENT if PRESENT in (self.state, other.state) else self.state
        for key, given in other.details.items():
            known = self.details.get(key)
            if known and known.value == given.value:
                self.details[key] = known._replace(evidence=known.evidence + given.evidence)
            elif corrects or not (
                known or (is_summary and (key in (SIZE, PRIOR_SIZE) or given.value == "both"))
            ):
                self.details[key] = given


def likeness(known: Draft, new: Draft, *, clashes_allowed: int = 0) -> int | None:
    """How much two tellings agree. None if they cannot be of one finding."""
    score = clashes = 0
    for key in (known.details.keys() & new.details.keys()) - {CHANGE}:
        first, second = known.details[key].value, new.details[key].value
        if first == second:
            score += 4 if key == SIZE else 2 if key in PLACE else 1
        elif key in (SIZE, PRIOR_SIZE) and isinstance(first, tuple) and isinstance(second, tuple):
            is_close = _is_within(first, second) or _is_within(second, first)
            score += (4 if max(first) == max(second) else 2) * (is_close and key == SIZE)
            clashes += not is_close
        elif key == SIDE:
            clashes += "both" not in (first, second)
        elif key == ZONE:
            clashes += {first, second} not in (
                {"lower", LEVELS[0]},
                {"upper", LEVELS[1]},
                {"upper", "lingula"},
            )
        elif key != DEGREE:
            clashes += known.size() is None or known.size() != new.size()
    if (before := known.change) and (now := new.change):
        score += before.value == now.value
        # A millimetre's difference is often called stable.
        is_inferred = CHANGE not in known.details and score >= 4
        clashes += before.value != now.value and not is_inferred
    return score if clashes <= clashes_allowed else None


def _is_within(size: tuple[float, ...], axes: tuple[float, ...]) -> bool:
    """Whether a size may be the other rounded, or the mean or one of its axes."""
    return abs(max(size) - max(axes)) <= _ROUNDING * max(axes) or (
        len(size) == 1 and min(axes) <= size[0] <= max(axes)
    )
