"""Findings while a report is being read, and which of them a later mention tells again."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from mlcore.rules.findings.rows import LEVELS, PLACE
from mlcore.scheme import ABSENT, CHANGE, DEGREE, PRESENT, PRIOR_SIZE, SIDE, SIZE, ZONE
from mlcore.text import Range

# An impression may round a size.
_ROUNDING = 0.1
_OPPOSITE = {"left": "right", "right": "left"}
_OVERLAPPING_ZONES = ({"lower", "base"}, {"upper", "apex"}, {"upper", "lingula"})
# What it is worth that two tellings agree on a detail. Any other is worth 1.
_WORTH = {SIZE: 4, SIDE: 2, ZONE: 2}
# A mention is compared with no more findings than this, which keeps a long text linear.
_REMEMBERED = 60
# The use of a value that was said of several findings at once. What is said of one alone outweighs it.
_SHARED = "shared"


class Given(NamedTuple):
    value: str | tuple[float, ...]
    evidence: tuple[Range, ...]
    use: str = ""


Details = dict[str, Given]


@dataclass(slots=True, eq=False)
class Draft:
    label: str
    # Absent if it has resolved.
    state: str
    ranges: list[Range]
    details: Details
    section: str | None
    # The start of the last sentence that told of it alone.
    told: int
    is_plural: bool = False
    # A later section has told of it alone.
    is_retold: bool = False

    def value(self, key: str) -> str | tuple[float, ...] | None:
        return self.details[key].value if key in self.details else None

    def size(self, key: str = SIZE) -> float | None:
        return max(axes) if isinstance(axes := self.value(key), tuple) else None

    @property
    def change(self) -> Given | None:
        """As worded or, failing that, as its two sizes show."""
        worded, now, before = self.details.get(CHANGE), self.size(), self.size(PRIOR_SIZE)
        if now is None or before is None or (worded and worded.use != _SHARED):
            return worded
        change = "larger" if now > before else "smaller" if now < before else "stable"
        return Given(change, self.details[SIZE].evidence + self.details[PRIOR_SIZE].evidence)

    def absorb(self, other: "Draft", *, corrects: bool = False) -> None:
        """Take in another telling of the same finding."""
        self.ranges += other.ranges
        self.told = other.told
        self.is_retold |= other.section != self.section
        self.state = PRESENT if other.state == PRESENT else self.state
        for key, given in other.details.items():
            known = self.details.get(key)
            if known is None or known.use == _SHARED:
                self.details[key] = given
            elif known.value == given.value:
                self.details[key] = known._replace(evidence=known.evidence + given.evidence)
            elif corrects or (key == ZONE and known.value in LEVELS):
                self.details[key] = given

    def share_in(self, summary: "Draft") -> None:
        """Take in what is said of several findings at once: "Stable bilateral nodules"."""
        self.ranges += summary.ranges
        for key, given in summary.details.items():
            if key != PRIOR_SIZE and given.value != "both":
                self.details.setdefault(key, given._replace(use=_SHARED))


class Telling(NamedTuple):
    """How a mention is worded, and where it stands."""

    # "Another nodule", "the nodule".
    is_other: bool = False
    is_definite: bool = False
    corrects: bool = False
    is_planned: bool = False


class Drafts:
    """One report's findings so far."""

    def __init__(self, text: str) -> None:
        self.all: list[Draft] = []
        self._text = text

    def add(self, new: Draft, telling: Telling, siblings: list[Draft]) -> list[Draft]:
        """Add a draft, or give its words to those that it repeats. Return the ones that it is about.

        `siblings` came from the same noun, so it repeats none of them.
        """
        if telling.is_definite and SIZE in new.details and new.details[SIZE].use == "past":
            self._recall(new)
        scored = [
            (score, known)
            for known in self.all[-_REMEMBERED:]
            if known.label == new.label
            and (known.state == ABSENT) == (new.state == ABSENT)
            and known not in siblings
            and (score := self._repeats(known, new, telling)) is not None
        ]
        if not scored:
            self.all.append(new)
            return [new]
        if len(scored) > 1 and SIZE not in new.details and (new.is_plural or new.value(SIDE) == "both"):
            for _, known in scored:
                known.share_in(new)
            return [known for _, known in scored]
        best = max(score for score, _ in scored)
        equals = [known for score, known in scored if score == best]
        # An impression goes through its findings in order. Otherwise the last one is meant.
        known = next((it for it in equals if it.section != new.section and not it.is_retold), equals[-1])
        if known.value(SIDE) == "both" and new.value(SIDE) in _OPPOSITE:
            self._narrow(known, new)
        known.absorb(new, corrects=telling.corrects)
        return [known]

    def _recall(self, new: Draft) -> None:
        """After a size in the present tense, "the nodule was 6 mm" gives an earlier one."""
        sizes = [
            it.details[SIZE] for it in self.all[-_REMEMBERED:] if it.label == new.label and SIZE in it.details
        ]
        if sizes and all(it.use != "past" and it.value != new.value(SIZE) for it in sizes):
            new.details.setdefault(PRIOR_SIZE, new.details.pop(SIZE))

    def _narrow(self, known: Draft, new: Draft) -> None:
        """What is on both sides is now described on one."""
        added = new.details.keys() - known.details.keys()
        if added & {DEGREE, CHANGE} and SIZE not in added:
            # "Bilateral effusions. The left effusion is large." There is still the right one.
            other = known.details[SIDE]._replace(value=_OPPOSITE[str(new.value(SIDE))])
            self.all.append(replace(known, ranges=[*known.ranges], details=known.details | {SIDE: other}))
        if added & {DEGREE, CHANGE, SIZE}:
            del known.details[SIDE]

    def _repeats(self, known: Draft, new: Draft, telling: Telling) -> int | None:
        """How surely `new` tells `known` again. None if it does not."""
        score, clashes = _likeness(known, new)
        if telling.corrects and known.told != new.told and not telling.is_other:
            return score - clashes if clashes < 2 else None
        if clashes:
            return None
        if telling.is_planned or not known.details:
            return score
        are_sized = SIZE in known.details and SIZE in new.details
        if known.section != new.section:
            is_taken = known.is_retold and (telling.is_other or (are_sized and known.told == new.told))
            return None if is_taken else score
        if telling.is_other or (are_sized and known.told == new.told):
            return None
        # Where a report has no headings, its impression is a paragraph.
        is_apart = new.section is None and "\n\n" in self._text[known.told : new.told]
        if telling.is_definite or is_apart:
            return score
        if are_sized:
            return score if new.section is None and score > _WORTH[SIZE] else None
        # After one measured nodule, "a new nodule" and "scattered nodules on the left" are others.
        is_other = new.value(CHANGE) == "new" or (new.is_plural and not known.is_plural and bool(new.details))
        return None if is_other and SIZE in known.details and known.value(CHANGE) != "new" else score


def _likeness(known: Draft, new: Draft) -> tuple[int, int]:
    """How much two tellings agree, and in how many details they cannot both hold."""
    score = clashes = 0
    for key in (known.details.keys() & new.details.keys()) - {CHANGE}:
        first, second = known.details[key].value, new.details[key].value
        if first == second:
            score += _WORTH.get(key, 1)
        elif key in (SIZE, PRIOR_SIZE) and isinstance(first, tuple) and isinstance(second, tuple):
            if max(first) == max(second):
                score += _WORTH.get(key, 1)
            elif are_close(first, second):
                score += _WORTH.get(key, 1) // 2
            else:
                clashes += 1
        elif key in PLACE:
            clashes += "both" not in (first, second) and {first, second} not in _OVERLAPPING_ZONES
        elif key != DEGREE and known.details[key].use != _SHARED:
            clashes += known.size() is None or known.size() != new.size()
    if (before := known.change) and (now := new.change):
        # A millimetre's difference is often called stable.
        may_yield = before.use == _SHARED or (CHANGE not in known.details and score >= _WORTH[SIZE])
        score += before.value == now.value
        clashes += before.value != now.value and not may_yield
    return score, clashes


def are_close(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    """Whether one size may be the other rounded, or the mean or one of its axes."""
    fewer, more = sorted([first, second], key=len)
    is_rounded = abs(max(first) - max(second)) <= _ROUNDING * max(*first, *second)
    return is_rounded or (len(fewer) == 1 and min(more) <= fewer[0] <= max(more))
