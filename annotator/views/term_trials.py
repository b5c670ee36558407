import uuid
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.models import Job, Report
from annotator.selectors import workers
from annotator.selectors.archive import own_work
from annotator.services.background import jobs
from annotator.services.scheme import term_trials
from annotator.views import excerpts
from annotator.views.access import ProjectRequest, for_admins


@for_admins
def detail(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    jobs.fail_abandoned()
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=Job.Kind.TERM_TRIAL)
    context: dict[str, Any] = {"job": job}
    if job.state == Job.State.DONE:
        context |= _comparison(request, job.result["labels"])
    elif job.state == Job.State.WAITING:
        context["no_worker"] = not workers.worker_is_alive()
    response = render(request, "scheme/_trial.html" if request.htmx else "scheme/trial.html", context)
    if request.htmx and not job.active and request.htmx.target != "trial":
        # The result is taller than the progress bar that it replaces, so the last poll scrolls to it.
        response["HX-Reswap"] = "outerHTML show:top"
    return response


def _comparison(request: ProjectRequest, effects: list[dict[str, Any]]) -> dict[str, Any]:
    wanted = {example["report"] for effect in effects for example in effect["gained"] + effect["lost"]}
    # Asked afresh: a report may have been queued or set aside since the trial ran.
    visible = request.project.reports_apart_from_evaluation().filter(~own_work.veiled(request.member))
    reports = visible.select_related("gold").in_bulk(wanted)
    rows = [
        effect
        | {side: _examples(effect[side], reports) for side in ("gained", "lost")}
        | {"f1": _f1_pair([effect])}
        for effect in effects
        if effect["changed"] or effect["gained"] or effect["lost"] or effect["mended"] or effect["spoilt"]
    ]
    return {"rows": rows, "f1": _f1_pair(effects), "has_hidden": len(reports) < len(wanted)}


def _f1_pair(effects: list[dict[str, Any]]) -> list[str]:
    scores = [term_trials.f1([effect["scores"][side] for effect in effects]) for side in (0, 1)]
    return ["–" if score is None else f"{score:.3f}" for score in scores]


def _examples(examples: list[dict[str, Any]], reports: dict[int, Report]) -> list[dict[str, Any]]:
    return [
        {
            "report": report,
            "state": example["state"],
            "gold": report.gold.annotation.labels.get(example["label"]) if hasattr(report, "gold") else None,
            "excerpt": excerpts.around(report.text, example["range"], example["sentence"]),
        }
        for example in examples
        if (report := reports.get(example["report"]))
    ]
