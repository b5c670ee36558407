"""Scores in a page: figures as text, and the tables that every kind of evaluation shares."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.urls import reverse

from annotator.models import Project, Round
from annotator.selectors.evaluation import entity_scores, scores, titles
from annotator.selectors.export import markdown
from annotator.selectors.learning import origins
from mlcore.evaluation import (
    EntityEvaluation,
    EntityScores,
    Estimate,
    Evaluation,
    Figure,
    MatchScores,
    StateScores,
    wording,
)
from mlcore.scheme import Label

register = template.Library()
register.filter("score", wording.value)
for name in ("interval", "signed", "in_full", "difference", "points", "seconds", "caveat", "abstentions"):
    register.filter(getattr(wording, name))
register.filter("markdown_text", markdown.escape)
register.filter("titled_scheme", titles.scheme_for)

SOURCES = {"rules": "Rules", "last": "Earlier model", "new": "This round's model"}
# Title, route, and the parts that a scheme needs for it. Without labels, Scores shows the entities.
SECTIONS = [
    ("Scores", "evaluation", []),
    ("Entities", "evaluation-entities", ["labels", "spans"]),
    ("Learning curve", "evaluation-curve", []),
    ("Evaluation set", "evaluation-set", []),
    ("Cross-validation", "evaluation-folds", ["labels"]),
    ("Sites", "evaluation-sites", ["labels"]),
    ("Automatic labels", "evaluation-audit", ["labels"]),
    ("Suggested terms", "evaluation-terms", ["labels"]),
]


@dataclass(frozen=True)
class StateRow:
    label: Label
    scores: StateScores
    source: str


@register.inclusion_tag("evaluation/_round_scores.html")
def round_scores(round_: Round) -> dict[str, Any]:
    return {
        "round": round_,
        "scores": scores.of_round(round_) if round_.scheme.labels else None,
        "entities": entity_scores.of_round(round_) if round_.scheme.spans else None,
    }


@register.inclusion_tag("evaluation/_overview.html")
def headline_scores(project: Project) -> dict[str, Any]:
    """The current round's main figures, each with the page that explains it."""
    if (round_ := project.current_round) is None:
        return {}
    round_.project, figures = project, []
    if round_.scheme.labels and (labels := scores.of_round(round_).evaluation):
        figures.append(("Labels, micro F1", "evaluation", labels.overall.micro_f1))
    if round_.scheme.spans and (entities := entity_scores.of_round(round_).evaluation):
        figures.append(("Entities, exact F1", "evaluation-entities", entities.overall.exact.f1))
        if entities.codes:
            figures.append(("Codes of a report, F1", "evaluation-entities", entities.codes.f1))
    return {"project": project, "figures": figures}


@register.inclusion_tag("evaluation/_sections.html", takes_context=True)
def evaluation_sections(context: template.RequestContext) -> dict[str, Any]:
    request = context["request"]
    scheme = (context.get("round") or request.project).scheme
    links = [
        (title, reverse(route, args=[request.project.name]))
        for title, route, needs in SECTIONS
        if all(getattr(scheme, part) for part in needs)
    ]
    here = max((address for _, address in links if request.path.startswith(address)), key=len)
    return {"links": links, "here": here}


@register.simple_tag
def state_rows(evaluation: Evaluation, round_: Round, every_state: bool = False) -> list[StateRow]:
    """The states that the headline counts, or all that occur."""
    sourced = label_sources(round_)
    labels, sources = {it.key: it for it, _ in sourced}, {it.key: source for it, source in sourced}
    return [
        StateRow(labels[row.label], row, sources[row.label])
        for row in evaluation.states
        if (row.examples + row.predicted if every_state else row.state in labels[row.label].positives)
    ]


@register.simple_tag
def average_rows(evaluation: Evaluation) -> list[tuple[str, list[Figure]]]:
    groups = evaluation.overall, evaluation.most_frequent
    return [(title, [getattr(group, name) for group in groups]) for name, title in wording.AVERAGES.items()]


@register.simple_tag
def type_rows(evaluation: EntityEvaluation, round_: Round) -> list[tuple[str, EntityScores]]:
    rows = [(kind.title, evaluation.types[kind.key]) for kind in titles.scheme_for(round_).spans]
    return [("All types", evaluation.overall), *rows] if len(rows) > 1 else rows


@register.simple_tag
def code_rows(evaluation: EntityEvaluation) -> list[tuple[str, MatchScores]]:
    return [(title, getattr(evaluation, name)) for name, title in wording.CODE_TITLES.items()]


@register.filter
def matched(both: EntityScores, lenient: bool) -> MatchScores:
    return both.lenient if lenient else both.exact


@register.filter
def tone(difference: Estimate | None) -> str:
    """A class for a difference: coloured only when its interval leaves out zero."""
    if difference and difference.low > 0:
        return "good"
    return "bad" if difference and difference.high < 0 else ""


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.simple_tag
def label_sources(round_: Round) -> list[tuple[Label, str]]:
    sources = dict(round_.summary["sources"])
    names, labels = SOURCES, titles.scheme_for(round_).labels
    if round_.summary.get("pinned"):
        origin = origins.of_round(round_).round
        names = SOURCES | {"new": f"Model of round {origin.number}"}
        # The rules answer a label whose states have changed since.
        known = {(it.key, it.states) for it in origin.scheme.labels}
        sources = {it.key: sources.get(it.key, "rules") for it in labels if (it.key, it.states) in known}
    return [(label, names[sources.get(label.key, "rules")]) for label in labels]


@register.filter
def too_few(rows: list[StateRow]) -> list[StateRow]:
    return [row for row in rows if row.scores.f1.model is None]
