"""A finished trial of a scheme change, as its page shows it."""

from typing import Any

from annotator.models import Report
from annotator.selectors.reading import backlog
from annotator.services import term_trials
from annotator.views import highlight
from annotator.views.access import ProjectRequest


def comparison(
    request: ProjectRequest, effects: list[dict[str, Any]], marks: list[dict[str, Any]]
) -> dict[str, Any]:
    wanted = {example["report"] for it in effects + marks for example in it["gained"] + it["lost"]}
    # Asked afresh: a report may have been queued or set aside since the trial ran.
    visible = request.project.reports_apart_from_evaluation().filter(~backlog.veiled_reports(request.member))
    reports = visible.select_related("gold").in_bulk(wanted)
    rows = [
        effect
        | {side: _examples(effect[side], reports) for side in ("gained", "lost")}
        | {"f1": _f1_pair([effect])}
        for effect in effects
        if any(effect.get(name) for name in ("changed", "redetailed", "gained", "lost", "mended", "spoilt"))
    ]
    return {
        "rows": rows,
        "f1": _f1_pair(effects),
        "parts": [it for is_relation in (False, True) if (it := _marks(marks, is_relation, reports))],
        "has_hidden": len(reports) < len(wanted),
        "has_details": any(row.get("redetailed") for row in rows),
    }


def _marks(marks: list[dict[str, Any]], is_relation: bool, reports: dict[int, Report]) -> dict[str, Any]:
    """The effect on the entities, or on the links. Empty if the scheme has none."""
    if not (effects := [it for it in marks if it["is_relation"] == is_relation]):
        return {}
    rows = [
        it
        | {"f1": _f1_pair([it])}
        | {"examples": [("new", _marked(it["gained"], reports)), ("lost", _marked(it["lost"], reports))]}
        for it in effects
        if it["gained"] or it["lost"]
    ]
    return {
        "is_relation": is_relation,
        "plural": "links" if is_relation else "entities",
        "assessed": any(it["assessed"] for it in effects),
        "f1": _f1_pair(effects),
        "rows": rows,
    }


def _marked(examples: list[dict[str, Any]], reports: dict[int, Report]) -> list[dict[str, Any]]:
    return [
        example
        | {
            "report": report,
            "words": [" ".join(report.text[slice(*piece)] for piece in end) for end in example["ends"]],
            "excerpt": highlight.excerpt(report.text, example["range"], example["sentence"]),
        }
        for example in examples
        if (report := reports.get(example["report"]))
    ]


def _f1_pair(effects: list[dict[str, Any]]) -> list[str]:
    scores = [term_trials.f1([effect["scores"][side] for effect in effects]) for side in (0, 1)]
    return ["–" if score is None else f"{score:.3f}" for score in scores]


def _examples(examples: list[dict[str, Any]], reports: dict[int, Report]) -> list[dict[str, Any]]:
    return [
        {
            "report": report,
            "state": example["state"],
            "gold": report.gold.annotation.labels.get(example["label"]) if hasattr(report, "gold") else None,
            "excerpt": highlight.excerpt(report.text, example["range"], example["sentence"]),
        }
        for example in examples
        if (report := reports.get(example["report"]))
    ]
