"""Whether rounds have stopped helping. Light enough for the web process, and blind to the evaluation set."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

# The verdict rests on the latest rounds that together bring this many readings, and on two rounds at least.
LEAST_READINGS = 100
# Rounds have stopped helping when this many readings change under this share of the archive's findings...
_PER_READINGS, _SETTLED = 50, 0.02
# ...and the models still put right, on balance, fewer answers than this for each reading.
_WORTH_A_READING = 0.05


class Movement(TypedDict):
    """What a round's new gold did to the model, measured against the round before. Ready for JSON."""

    # Gold reports that the last model had not seen.
    readings: int
    # Of the unread reports' answers that either model calls positive, the share that changed.
    changed: float
    # On the new gold that was cross-validated: answers that only the new model gets right, and only the last.
    fixed: int
    broken: int
    # On all the gold that was picked at random, out of fold: wrong answers, and answers.
    random_errors: int
    random_answers: int


def stopped_helping(movements: Sequence[Movement | Mapping[str, float] | None]) -> bool:
    """Judge the rounds' movements, oldest first. A None starts the count afresh."""
    readings = changed = gained = rounds = 0.0
    for movement in reversed(movements):
        if movement is None:
            return False
        if not movement["readings"]:
            continue
        rounds += 1
        readings += movement["readings"]
        changed += movement["changed"]
        gained += movement["fixed"] - movement["broken"]
        if rounds >= 2 and readings >= LEAST_READINGS:
            return changed / readings < _SETTLED / _PER_READINGS and gained / readings < _WORTH_A_READING
    return False
