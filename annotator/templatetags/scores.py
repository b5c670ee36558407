"""Scores in a page: figures as text, the tables that every kind of evaluation shares, and the curve."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.urls import reverse

from annotator.models import Project, Round
from annotator.selectors import label_standing, provenance
from annotator.selectors.axes import ticks
from annotator.selectors.evaluation import (
    entity_scores,
    finding_scores,
    label_scores,
    learning_curve,
    score_rows,
)
from annotator.selectors.evaluation.learning_curve import Point
from annotator.selectors.evaluation.score_rows import StateRow
from mlcore.evaluation import (
    EntityScores,
    Estimate,
    MatchScores,
    wording,
)
from mlcore.scheme import Scheme

register = template.Library()
register.filter("score", wording.value)
register.filter("share", wording.percent)
for name in ("interval", "signed", "in_full", "difference", "points", "seconds", "caveat", "abstentions"):
    register.filter(getattr(wording, name))
for name in (
    "state_rows",
    "average_rows",
    "type_rows",
    "relation_rows",
    "code_rows",
    "detail_rows",
    "label_sources",
):
    register.simple_tag(getattr(score_rows, name))
register.simple_tag(wording.entity_state_rows)
register.filter("titled_scheme", provenance.titled_scheme)

# Title, route, and the parts that a scheme needs for it. Without labels, Scores shows what there is.
SECTIONS = [
    ("Scores", "evaluation", []),
    ("Details", "evaluation-findings", ["values", "labels or spans"]),
    ("Entities", "evaluation-entities", ["labels", "spans"]),
    ("Relations", "evaluation-relations", ["relations"]),
    ("Learning curve", "evaluation-curve", []),
    ("Evaluation set", "evaluation-set", []),
    ("Cross-validation", "evaluation-folds", ["labels or spans"]),
    ("Sites", "evaluation-sites", ["labels or spans"]),
    ("Automatic labels", "evaluation-audit", ["labels or spans"]),
    ("Suggested terms", "evaluation-terms", ["labels"]),
]
# By an average's title: its name in a diagnostic study.
IN_THE_CLINIC = {"Micro precision": "Positive predictive value", "Micro recall": "Sensitivity"}
# Each point is scored afresh, and the overview must stay quick.
OVERVIEW_POINTS = 6
WIDTH, HEIGHT = 1000, 340
LEFT, RIGHT, TOP, BOTTOM = 50, 975, 12, 295


@register.inclusion_tag("evaluation/_round_scores.html")
def round_scores(round_: Round) -> dict[str, Any]:
    return {
        "round": round_,
        "scores": label_scores.of_round(round_) if round_.scheme.classified.labels else None,
        "entities": entity_scores.of_round(round_) if round_.scheme.spans else None,
        "relations": entity_scores.relations(round_) if round_.scheme.relations else None,
        "findings": finding_scores.of_round(round_) if round_.scheme.has_values else None,
    }


@register.inclusion_tag("evaluation/_overview.html")
def headline_scores(project: Project) -> dict[str, Any]:
    """The current round's main figures, each with the page that explains it, and the learning curve."""
    if (round_ := project.current_round) is None:
        return {}
    round_.project, figures = project, []
    shown: dict[str, Any] = {"project": project}
    if round_.scheme.classified.labels and (labels := label_scores.of_round(round_).evaluation):
        figures.append(("Labels, micro F1", "evaluation", labels.overall.micro_f1))
        shown |= {"averages": labels.overall, "standings": label_standing.of_project(project)}
    if round_.scheme.detailed and (found := finding_scores.of_round(round_).evaluation) and found.overall:
        figures.append(("Details, F1", "evaluation-findings", found.overall.overall.by_finding.f1))
    if round_.scheme.spans and (entities := entity_scores.of_round(round_).evaluation):
        figures.append(("Entities, exact F1", "evaluation-entities", entities.overall.exact.f1))
        if entities.states:
            figures.append(("Entities' states, right", "evaluation-entities", entities.states.overall.recall))
        if entities.codes:
            figures.append(("Codes of a report, F1", "evaluation-entities", entities.codes.f1))
    if round_.scheme.relations and (relations := entity_scores.relations(round_).evaluation):
        figures.append(("Relations, F1", "evaluation-relations", relations.overall.from_text.f1))
    if figures and round_.number > 1:
        curve, measure = learning_curve.main(project, most=OVERVIEW_POINTS)
        shown |= {"curve": curve, "measure": measure}
    return shown | {"figures": figures}


@register.inclusion_tag("evaluation/_sections.html", takes_context=True)
def evaluation_sections(context: template.RequestContext) -> dict[str, Any]:
    request = context["request"]
    scheme = (context.get("round") or request.project).scheme
    links = [
        (title, reverse(route, args=[request.project.name]))
        for title, route, needs in SECTIONS
        if _parts(scheme).issuperset(needs)
    ]
    here = max((address for _, address in links if request.path.startswith(address)), key=len)
    return {"links": links, "here": here}


def _parts(scheme: Scheme) -> set[str]:
    labels, spans = scheme.classified.labels, scheme.spans
    has = {"labels": labels, "spans": spans, "values": scheme.has_values, "labels or spans": labels or spans}
    has["relations"] = scheme.relations
    return {part for part, is_there in has.items() if is_there}


@register.filter
def matched(rows: list[tuple[str, EntityScores]], lenient: bool) -> list[tuple[str, MatchScores]]:
    return [(title, both.lenient if lenient else both.exact) for title, both in rows]


@register.filter
def tone(difference: Estimate | None) -> str:
    """A class for a difference: coloured only when its interval leaves out zero."""
    if difference and difference.low > 0:
        return "good"
    return "bad" if difference and difference.high < 0 else ""


@register.filter
def in_the_clinic(title: str) -> str:
    return IN_THE_CLINIC.get(title, "")


@register.filter
def of_100(share: Estimate) -> str:
    """Never rounded up to 100, which would say that nothing is wrong."""
    value, low, high = (min(round(it * 100), 99 + (it >= 1)) for it in (share.value, share.low, share.high))
    return f"{value} ({low} to {high})"


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def too_few(rows: list[StateRow]) -> list[StateRow]:
    return [row for row in rows if row.scores.f1.model is None]


@register.inclusion_tag("evaluation/_curve_chart.html")
def curve_chart(points: Sequence[Point], measure: str) -> dict[str, Any]:
    ordered = sorted(points, key=lambda point: point.readings)
    drawn = [(p.readings, p.f1.model, p.f1.rules) for p in ordered if p.f1.model and p.f1.rules]
    if not drawn:
        return {}
    across = ticks(0, max(drawn[-1][0], 10))
    lowest = min(min(model.low, rules.value) for _, model, rules in drawn)
    further = [(it.voter, it.estimate.value) for it in ordered[-1].f1.further if it.estimate]
    up = ticks(min(lowest, 0.95, *(f1 for _, f1 in further)), 1)

    def x(readings: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * readings / across[-1])

    def y(f1: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (f1 - up[0]) / (1 - up[0]))

    return {
        "measure": measure,
        "frame": {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "bottom": BOTTOM},
        "across": [(x(tick), round(tick)) for tick in across],
        "up": [(y(tick), tick) for tick in up],
        "series": [
            ("rules", [(x(readings), y(rules.value)) for readings, _, rules in drawn]),
            ("model", [(x(readings), y(model.value)) for readings, model, _ in drawn]),
        ],
        "further": _apart([(voter, y(f1)) for voter, f1 in further]),
        "band": [(x(readings), y(model.high)) for readings, model, _ in drawn]
        + [(x(readings), y(model.low)) for readings, model, _ in reversed(drawn)],
        "first": drawn[0],
        "last": drawn[-1],
    }


def _apart(lines: list[tuple[str, int]]) -> list[tuple[str, int, int]]:
    """Each name, the height of its line, and a height for the name at which it covers no other."""
    placed, free = [], 0
    for name, height in sorted(lines, key=lambda line: line[1]):
        placed.append((name, height, max(height, free)))
        free = placed[-1][2] + 14
    return placed
