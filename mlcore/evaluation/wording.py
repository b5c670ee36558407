"""Figures as text, the same in a page, a model card and a terminal."""

from mlcore.evaluation.intervals import Estimate

TOO_FEW = "too few"
ABSENT_INCLUDES_SILENCE = (
    "This gold never says 'unmentioned', so its 'absent' also stands for silence. "
    "Do not quote negative F1, weighted F1 or the figures on 'absent'."
)


def value(estimate: Estimate | None) -> str:
    return f"{estimate.value:.3f}" if estimate else TOO_FEW


def signed(estimate: Estimate | None) -> str:
    return f"{estimate.value:+z.3f}" if estimate else TOO_FEW


def interval(estimate: Estimate | None) -> str:
    return f"{estimate.low:z.3f} to {estimate.high:z.3f}" if estimate else ""


def in_full(estimate: Estimate | None, is_difference: bool = False) -> str:
    shown = signed(estimate) if is_difference else value(estimate)
    return f"{shown} ({interval(estimate)})" if estimate else shown
