"""The project's other labellers, and what an admin can ask of the language model."""

import uuid
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.labellers import QuestionForm, TermsForm
from annotator.models import Job
from annotator.selectors import labellers, language_model, llm_trial
from annotator.selectors.reading import backlog
from annotator.services.labellers import removal, trials
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import follows
from mlcore.errors import Refusal
from mlcore.llm import Prompt

# To choose the examples, the rules read each candidate.
_FEW_TO_CHOOSE_FROM = 100


@for_admins
def listed(request: ProjectRequest) -> HttpResponse:
    keys, round_ = request.project.scheme.by_key, request.project.current_round
    muted = round_.summary.get("muted", {}) if round_ else {}
    rows = []
    for it in labellers.of_project(request.project.pk):
        answered = keys.keys() & {key for own in it.sets for key in own.questions}
        unheeded = [keys[key].title for key in muted.get(it.name, ()) if key in answered]
        rows.append((it, it.counts(), len(answered), unheeded))
    return render(request, "labellers/list.html", {"rows": rows, "labels": len(keys)})


@require_POST
@for_admins
def remove(request: ProjectRequest) -> HttpResponse:
    removal.remove(request.project, request.POST.get("labeller", "").replace("\0", ""))
    messages.success(request, "The labeller is removed. The next round learns without it.")
    return redirect("labellers", request.project.name)


@require_POST
@for_admins
def forget_failures(request: ProjectRequest) -> HttpResponse:
    removal.forget_failures(request.project, request.POST.get("labeller", "").replace("\0", ""))
    messages.success(request, "A round may now ask about those reports again.")
    return redirect("labellers", request.project.name)


def _server() -> dict[str, Any]:
    try:
        return {"server": language_model.server()}
    except Refusal as refusal:
        return {"no_server": str(refusal)}


@for_admins
def prompt(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if not project.scheme.labels:
        raise Refusal("The language model answers labels, and this scheme has none. Add one first.")
    if request.method == "POST":
        return redirect(trials.launch(project, request.user, trials.TRIAL))
    pending = follows(request, is_slow=project.gold.count() > _FEW_TO_CHOOSE_FROM)
    asked = Prompt(project.scheme, [] if pending else language_model.examples(project))
    examples = asked.examples_for()
    visible = project.reports.current().filter(~backlog.veiled_reports(request.member))
    reports = {it.external_id: it for it in visible.filter(external_id__in=[it.record.id for it in examples])}
    shown = [(reports.get(it.record.id), asked.reply_to(it)) for it in examples]
    context = {"prompt": asked, "examples": shown, "follows": pending, **_server()}
    return render(request, "labellers/prompt.html", context)


@for_admins
def draft(request: ProjectRequest) -> HttpResponse:
    project, task = request.project, request.POST.get("task")
    question = QuestionForm(request.POST if task == trials.DRAFT else None)
    terms = TermsForm(project.scheme, request.POST if task == trials.TERMS else None)
    for form in (question, terms):
        if task and form.is_valid():
            return redirect(trials.launch(project, request.user, task, **form.cleaned_data))
    return render(request, "scheme/draft.html", {"question": question, "terms": terms, **_server()})


@for_admins
def result(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    project = request.project
    job = get_object_or_404(project.jobs, pk=job_id, kind=Job.Kind.LANGUAGE_MODEL, state=Job.State.DONE)
    if job.params["task"] == trials.DRAFT:
        return redirect("scheme-drafted", project.name, job.pk)
    if job.params["task"] == trials.TERMS:
        if (label := project.scheme.by_key.get(job.params["key"])) is None:
            raise Refusal("The scheme no longer has that label. Choose another.")
        return render(request, "scheme/proposed_terms.html", {"job": job, "label": label})
    tried = llm_trial.of_job(job, request.member)
    context = {"job": job, "tried": tried, "hidden": len(job.result["reports"]) - len(tried)}
    return render(request, "labellers/trial.html", context)
