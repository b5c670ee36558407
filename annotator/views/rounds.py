"""Launching a round, its page, and pinning its model."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.rounds import RoundForm
from annotator.models import Project, Reason, Round
from annotator.selectors import label_standing, language_model, provenance
from annotator.selectors.columns.reports import Columns
from annotator.selectors.export import counts
from annotator.selectors.provenance import TITLES
from annotator.services.learning import rounds
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import shown_on
from mlcore.loop import RoundSettings


def _automatic(project: Project, round_: Round) -> int:
    """The current round's can be exported, so they are counted as they stand."""
    is_current = round_.pk == project.current_round_id
    return counts.held_by("auto", Columns(project)) if is_current else round_.summary["automatic"]


@for_admins
def launch(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = RoundForm(
        request.POST or None,
        scheme=project.scheme,
        pinned=project.pinned_round_id is not None,
        server=language_model.server_if_any(),
        initial=asdict(rounds.next_settings(project)),
    )
    if form.is_valid():
        with shown_on(form):
            llm = form.cleaned_data.pop("llm", None) or 0
            return redirect(rounds.launch(project, RoundSettings(**form.cleaned_data), request.user, llm=llm))
    published = project.rounds.published().prefetch_related("withdrawals").reverse()
    made = provenance.origins(project)
    history = [
        (round_, made[round_.model_id], _automatic(project, round_), sum(round_.summary["queued"].values()))
        for round_ in published
    ]
    context = {"form": form, "running": rounds.active_job(project), "history": history}
    return render(request, "rounds/list.html", context | {"standings": label_standing.of_project(project)})


@for_admins
def detail(request: ProjectRequest, number: int) -> HttpResponse:
    round_ = get_object_or_404(request.project.rounds.published(), number=number)
    queued, origin = round_.summary["queued"], provenance.origin_of(round_)
    context = {
        "round": round_,
        "origin": origin.round,
        "trained_on": origin.trained_on,
        "automatic": _automatic(request.project, round_),
        "queued": sum(queued.values()),
        "reasons": [(reason.told_for(round_), queued[reason]) for reason in Reason if reason in queued],
        "strategy": TITLES[round_.settings["strategy"]],
        "recipe": TITLES[origin.round.settings["recipe"]],
    }
    return render(request, "rounds/detail.html", context)


@require_POST
@for_admins
def pin(request: ProjectRequest, number: int) -> HttpResponse:
    round_ = get_object_or_404(request.project.rounds.published(), number=number)
    return redirect(rounds.pin(request.project, round_, request.user))


@require_POST
@for_admins
def unpin(request: ProjectRequest) -> HttpResponse:
    rounds.unpin(request.project)
    messages.success(request, "The next round will train a new model.")
    return redirect("rounds", request.project.name)
