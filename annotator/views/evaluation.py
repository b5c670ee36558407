"""The dashboard's pages that rest on the evaluation set."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotator.forms.evaluation import EnlargementForm
from annotator.forms.rounds import TITLES
from annotator.models import Round
from annotator.selectors.evaluation import audit, entity_scores, learning_curve, scores
from annotator.selectors.learning import origins
from annotator.selectors.privacy import withdrawn
from annotator.services.evaluation import enlargement
from annotator.views.access import ProjectRequest, View, for_admins
from mlcore.errors import Refusal

MARGINS = (0.05, 0.03, 0.02, 0.01)

RoundView = Callable[[ProjectRequest, Round], HttpResponse]


def on_current_round(view: RoundView) -> View:
    @for_admins
    @wraps(view)
    def checked(request: ProjectRequest) -> HttpResponse:
        if (round_ := request.project.current_round) is None:
            return render(request, "evaluation/no_round.html")
        round_.project = request.project
        return view(request, round_)

    return checked


def about_labels(view: RoundView) -> View:
    @wraps(view)
    def checked(request: ProjectRequest, round_: Round) -> HttpResponse:
        return view(request, round_) if round_.scheme.labels else _not_in_scheme(request, round_, "labels")

    return on_current_round(checked)


def _not_in_scheme(request: ProjectRequest, round_: Round, subject: str) -> HttpResponse:
    return render(request, "evaluation/not_in_scheme.html", {"round": round_, "subject": subject})


@on_current_round
def overview(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.labels:
        return _entity_page(request, round_)
    stopped = learning_curve.has_levelled_off(request.project)
    context = {"round": round_, "scores": scores.of_round(round_), "stopped": stopped}
    return render(request, "evaluation/scores.html", context)


@on_current_round
def entities(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.spans:
        return _not_in_scheme(request, round_, "types of entity")
    return _entity_page(request, round_)


def _entity_page(request: ProjectRequest, round_: Round) -> HttpResponse:
    context = {
        "round": round_,
        "scores": entity_scores.of_round(round_),
        "linking": entity_scores.linking(round_),
        "lenient": "lenient" in request.GET,
    }
    return render(request, "evaluation/entities.html", context)


@about_labels
def states(request: ProjectRequest, round_: Round) -> HttpResponse:
    return render(request, "evaluation/states.html", {"round": round_, "scores": scores.of_round(round_)})


@on_current_round
def curve(request: ProjectRequest, round_: Round) -> HttpResponse:
    project = request.project
    context = {
        "round": round_,
        "curve": learning_curve.of_project(project) if round_.scheme.labels else None,
        "entities": learning_curve.of_entities(project) if round_.scheme.spans else None,
        "stopped": learning_curve.has_levelled_off(project),
    }
    return render(request, "evaluation/curve.html", context)


@on_current_round
def evaluation_set(request: ProjectRequest, round_: Round) -> HttpResponse:
    scored = scores.of_round(round_)
    form = EnlargementForm(initial={"from_size": scored.size})
    if not round_.scheme.labels:
        del form.fields["stratified"]
    # Title, estimate, and the number of reports behind it.
    known = []
    if labels := scored.evaluation:
        known += [("Micro F1", labels.overall.micro_f1.model, labels.reports)]
        known += [("Macro F1", labels.overall.macro_f1.model, labels.reports)]
    if round_.scheme.spans and (marked := entity_scores.of_round(round_).evaluation):
        known += [("Entity F1", marked.overall.exact.f1.model, marked.reports)]
    context = {
        "round": round_,
        "scores": scored,
        "form": form,
        "titles": [title for title, _, _ in known],
        "headline": next(((title, one) for title, one, _ in known if one), None),
        "needs": [
            (margin, [one and one.more_readings(read, margin) for _, one, read in known])
            for margin in MARGINS
        ],
    }
    return render(request, "evaluation/set.html", context)


@require_POST
@for_admins
def enlarge(request: ProjectRequest) -> HttpResponse:
    form = EnlargementForm(request.POST)
    if not form.is_valid():
        raise Refusal("Give the number of reports to add, from 1 to 10,000.")
    added = enlargement.enlarge(request.project, **form.cleaned_data)
    messages.success(request, f"Reports added to the evaluation set and queued: {added:,}.")
    return redirect("evaluation-set", request.project.name)


@for_admins
def model_card(request: ProjectRequest, number: int) -> HttpResponse:
    project = request.project
    round_ = get_object_or_404(project.rounds.published(), number=number)
    made = origins.of_round(round_)
    origin = made.round
    context = {
        "round": round_,
        "origin": origin,
        "warning": withdrawn.warning(round_),
        "trained_on": made.trained_on,
        "recipe": TITLES[origin.settings["recipe"]],
        "strategy": TITLES[origin.settings["strategy"]],
    }
    if round_.scheme.labels:
        context |= {"scores": scores.of_round(round_), "audit": audit.of_project(project, up_to_round=number)}
    if round_.scheme.spans:
        context |= {"entities": entity_scores.of_round(round_), "linking": entity_scores.linking(round_)}
    disposition = content_disposition_header(True, f"{project.name}-round-{number}-model-card.md")
    card = render_to_string("evaluation/model_card.md", context)
    return HttpResponse(card, "text/markdown; charset=utf-8", headers={"Content-Disposition": disposition})
