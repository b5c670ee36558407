"""Scores in a page: figures as text, and the tables that every kind of evaluation shares."""

from dataclasses import dataclass
from typing import Any

from django import template

from annotator.models import Round
from annotator.services import scores
from mlcore.evaluation import Estimate, Evaluation, Figure
from mlcore.evaluation.sample import is_positive
from mlcore.evaluation.scores import AVERAGES, StateScores
from mlcore.evaluation.wording import interval, signed, value
from mlcore.scheme import Label

register = template.Library()
register.filter("score", value)
register.filter("interval", interval)
register.filter("signed", signed)

SOURCES = {"rules": "Rules", "last": "Earlier model", "new": "This round's model"}
SECTIONS = [
    ("Scores", "evaluation"),
    ("Learning curve", "evaluation-curve"),
    ("Evaluation set", "evaluation-set"),
    ("Cross-validation", "evaluation-folds"),
    ("Sites", "evaluation-sites"),
    ("Automatic labels", "evaluation-audit"),
    ("Suggested terms", "evaluation-terms"),
]


@dataclass(frozen=True)
class StateRow:
    label: Label
    scores: StateScores
    source: str


@register.inclusion_tag("evaluation/_round_scores.html")
def round_scores(round_: Round) -> dict[str, Any]:
    return {"round": round_, "scores": scores.of_round(round_)}


@register.inclusion_tag("evaluation/_sections.html", takes_context=True)
def evaluation_sections(context: template.RequestContext) -> dict[str, Any]:
    return {"sections": SECTIONS, "request": context["request"]}


@register.simple_tag
def state_rows(evaluation: Evaluation, round_: Round, every_state: bool = False) -> list[StateRow]:
    """The states that the headline counts, or all that occur."""
    labels, sources = round_.scheme.by_key, dict(round_.summary["sources"])
    return [
        StateRow(labels[row.label], row, SOURCES[sources.get(row.label, "rules")])
        for row in evaluation.states
        if (row.examples + row.predicted if every_state else is_positive(labels[row.label], row.state))
    ]


@register.simple_tag
def average_rows(evaluation: Evaluation) -> list[tuple[str, list[Figure]]]:
    groups = evaluation.overall, evaluation.most_frequent
    return [(title, [getattr(group, name) for group in groups]) for name, title in AVERAGES.items()]


@register.filter
def tone(difference: Estimate | None) -> str:
    """A class for a difference: coloured only when its interval leaves out zero."""
    if difference and difference.low > 0:
        return "good"
    return "bad" if difference and difference.high < 0 else ""


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"
