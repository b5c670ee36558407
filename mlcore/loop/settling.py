"""Which labels have settled. Light enough for the web process, and blind to the evaluation set."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, TypedDict

from mlcore.loop.stopping import LEAST_READINGS

# A settled label has this many examples and this cross-validated F1. Of the reports that may have it, at
# most these shares are in doubt, and have changed their answer over the latest readings.
_EXAMPLES, _F1, _DOUBTED, _CHANGED = 15, 0.85, 0.15, 0.05
# Fewer reports than this are as good as none, once this many have been read for the label.
_A_HANDFUL, _SEARCHED = 5, 200


class LabelFigures(TypedDict):
    """One label after one round. Ready for JSON."""

    # Training gold that assesses it, and that has it.
    read: int
    examples: int
    # Cross-validated. None: neither the readers nor the model found it there.
    f1: float | None
    # Unread reports; those in which the model finds it; those on which it is not confident.
    unread: int
    found: int
    doubted: int
    # Of the unread reports in which this model or the last finds it, the share on which they differ.
    # None: the last model is not comparable.
    changed: float | None
    has_terms: bool


class LabelStatus(StrEnum):
    """Those that need the admin come first."""

    ADD_TERMS = "add_terms"
    READ_MORE = "read_more"
    TOO_RARE = "too_rare"
    SETTLED = "settled"


class Standing(NamedTuple):
    """A label's status, with the reason and what to do."""

    status: LabelStatus
    advice: str
    # The rounds' `changed`, summed over the latest readings. None: there have been too few.
    changed: float | None


def with_unseen(figures: LabelFigures, unseen: int) -> LabelFigures:
    """Estimate the counts for an archive with this many more unread reports than the round held."""
    scale = 1 + unseen / max(figures["unread"], 1)
    return figures | {
        "unread": figures["unread"] + unseen,
        "found": round(figures["found"] * scale),
        "doubted": round(figures["doubted"] * scale),
    }


def standing(rounds: Sequence[LabelFigures]) -> Standing:
    """Judge a label by its figures in each round, oldest first."""
    changed = _changed_lately(rounds) if rounds[-1]["unread"] else 0.0
    return Standing(*_judged(rounds[-1], changed), changed)


def _changed_lately(rounds: Sequence[LabelFigures]) -> float | None:
    """A round without new readings says nothing, and neither does the first under an edited scheme."""
    readings, changed = 0, 0.0
    for now, before in pairwise(reversed(rounds)):
        if now["changed"] is not None and now["read"] > before["read"]:
            readings, changed = readings + now["read"] - before["read"], changed + now["changed"]
            if readings >= LEAST_READINGS:
                return min(changed, 1.0)
    return None


def _judged(now: LabelFigures, changed: float | None) -> tuple[LabelStatus, str]:
    if now["examples"] < _EXAMPLES:
        return _with_few_examples(now)
    if now["doubted"] > _DOUBTED * (now["found"] + now["examples"]):
        return LabelStatus.READ_MORE, "The model is still unsure of many reports."
    if changed is None:
        return LabelStatus.READ_MORE, f"It takes {LEAST_READINGS} more readings at most to tell."
    if changed > _CHANGED:
        return LabelStatus.READ_MORE, "The latest readings still changed its answers."
    if now["f1"] is None:
        return LabelStatus.READ_MORE, "Too few of its examples could be checked."
    if now["f1"] < _F1:
        advice = "Readings change it little, yet it is often wrong. Add terms, or sharpen its definition."
        return LabelStatus.ADD_TERMS, advice
    return LabelStatus.SETTLED, "More reading is unlikely to improve it."


def _with_few_examples(now: LabelFigures) -> tuple[LabelStatus, str]:
    is_searched = now["read"] >= _SEARCHED or not now["unread"]
    if not is_searched or max(now["found"], now["doubted"]) >= _A_HANDFUL:
        return LabelStatus.READ_MORE, f"It has fewer than {_EXAMPLES} examples."
    if now["examples"] < _A_HANDFUL and now["unread"] and not now["has_terms"]:
        return LabelStatus.ADD_TERMS, "Rounds cannot find it. Give it the words that reports use for it."
    advice = "Few examples, and hardly any more in sight. Import reports that have it, or widen the label."
    return LabelStatus.TOO_RARE, advice
