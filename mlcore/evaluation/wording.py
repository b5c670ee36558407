"""Figures as text, the same in a page, a model card, a data sheet and a terminal."""

from dataclasses import asdict
from typing import Any

from mlcore.evaluation.agreement import Agreement
from mlcore.evaluation.entity_scores import EntityEvaluation, MatchScores
from mlcore.evaluation.finding_scores import FindingEvaluation
from mlcore.evaluation.intervals import Estimate
from mlcore.evaluation.scores import Evaluation
from mlcore.scheme import Scheme

TOO_FEW = "too few"
AVERAGES = {
    "micro_f1": "Micro F1",
    "micro_precision": "Micro precision",
    "micro_recall": "Micro recall",
    "macro_f1": "Macro F1",
    "positive_f1": "Positive F1",
    "negative_f1": "Negative F1",
    "weighted_f1": "Weighted F1",
}
CODE_TITLES = {"codes": "Of a report", "links": "Of an entity found exactly"}


def value(estimate: Estimate | None, digits: str = ".3f") -> str:
    return f"{estimate.value:z{digits}}" if estimate else TOO_FEW


def signed(estimate: Estimate | None) -> str:
    return f"{estimate.value:+z.3f}" if estimate else TOO_FEW


def interval(estimate: Estimate | None, digits: str = ".3f") -> str:
    return f"{estimate.low:z{digits}} to {estimate.high:z{digits}}" if estimate else ""


def in_full(estimate: Estimate | None, digits: str = ".3f") -> str:
    """`digits` is a format, such as ".2f" or ".0%"."""
    return f"{value(estimate, digits)} ({interval(estimate, digits)})" if estimate else TOO_FEW


def percent(share: float) -> str:
    """With a digit more for a rare finding, which must not look like none."""
    if 0 < share < 0.00005:
        return "under 0.01%"
    return f"{share:.2%}" if 0 < share < 0.00995 else f"{share:.1%}"


def share(estimate: Estimate | None) -> str:
    if estimate is None:
        return TOO_FEW
    return f"{percent(estimate.value)} ({percent(estimate.low)} to {percent(estimate.high)})"


def difference(estimate: Estimate | None) -> str:
    return f"{signed(estimate)} ({interval(estimate)})" if estimate else TOO_FEW


def points(gap: Estimate | None) -> str:
    """A difference between two shares."""
    if gap is None:
        return TOO_FEW
    return f"{gap.value * 100:+z.0f} points ({gap.low * 100:+z.0f} to {gap.high * 100:+z.0f})"


def coefficient(agreement: Agreement) -> str:
    if agreement.value is None:
        return TOO_FEW
    if agreement.interval is None:
        return f"{agreement.method} {agreement.value:.2f} (no difference)"
    return f"{agreement.method} {in_full(Estimate(agreement.value, *agreement.interval), '.2f')}"


def seconds(time: float | None) -> str:
    return "not timed" if time is None else f"{time:,.1f} s"


def caveat(evaluation: Evaluation) -> str:
    if not evaluation.absent_includes_silence:
        return ""
    return (
        "This gold never says 'unmentioned', so its 'absent' also stands for silence. "
        "Do not quote negative F1, weighted F1 or the figures on 'absent'."
    )


def abstentions(evaluation: Evaluation) -> str:
    return " ".join(
        f"The voter {voter} abstained on {share:.0%} of the gold's answers. Examples there count as missed."
        for voter, share in evaluation.abstentions
    )


def detail_rows(
    evaluation: FindingEvaluation, scheme: Scheme, *, by_report: bool = False
) -> list[tuple[str, MatchScores]]:
    """A title for each label's findings, each of its details and each number, where any occurs."""
    rows = []
    for key, scores in evaluation.labels.items():
        title = scheme.by_key[key].title
        rows.append((f"{title}: findings", scores.findings))
        for name, both in scores.details.items():
            detail = scheme.detail_types[name].title
            rows.append((f"{title}: {detail}", both.by_report if by_report else both.by_finding))
    rows += [(scheme.by_key[key].title, scores) for key, scores in evaluation.numbers.items()]
    return [(title, scores) for title, scores in rows if scores.examples or scores.predicted] or rows


def entity_state_rows(evaluation: EntityEvaluation) -> list[tuple[str, MatchScores]]:
    if evaluation.states is None:
        return []
    by_state = evaluation.states.by_state.items()
    return [("All states", evaluation.states.overall), *((state.capitalize(), it) for state, it in by_state)]


def as_json(scores: Any) -> dict[str, Any]:
    """Any kind of evaluation. What only further voters fill is left out without them."""
    optional = "further", "abstentions"
    return asdict(
        scores, dict_factory=lambda pairs: {key: it for key, it in pairs if it or key not in optional}
    )
