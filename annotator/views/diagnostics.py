"""The dashboard's pages that rest on training gold and the archive, and so may show errors."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.forms.evaluation import HoldOutForm
from annotator.forms.refusals import shown_on
from annotator.models import Round
from annotator.selectors.evaluation import audit, cross_validation, sites
from annotator.selectors.export import exports
from annotator.services.learning.rounds import launch_validation
from annotator.views.access import ProjectRequest
from annotator.views.evaluation import about_labels
from mlcore.evaluation import evaluate

ERRORS_A_PAGE = 50
SITES_A_PAGE = 8


@about_labels
def folds(request: ProjectRequest, round_: Round) -> HttpResponse:
    sample = cross_validation.of_round(round_).sample
    context = {
        "round": round_,
        "evaluation": evaluate(sample) if len(sample) else None,
        "errors": sample.errors().sum(),
    }
    return render(request, "evaluation/folds.html", context)


@about_labels
def errors(request: ProjectRequest, round_: Round) -> HttpResponse:
    checked, key = cross_validation.of_round(round_), request.GET.get("label", "")
    page = Paginator(checked.wrong(key), ERRORS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "round": round_,
        "labels": checked.sample.scheme.labels,
        "key": key,
        "further_voters": round_.further_voters,
        "page": page,
        "errors": [checked.error(*place) for place in page],
    }
    return render(request, "evaluation/errors.html", context)


@about_labels
def by_site(request: ProjectRequest, round_: Round) -> HttpResponse:
    project = request.project
    names = sites.with_training_gold(project)
    form = HoldOutForm(request.POST if request.method == "POST" else None, sites=names)
    if form.is_valid():
        with shown_on(form):
            return redirect(launch_validation(project, form.cleaned_data["site"], request.user))
    distribution = sites.distribution(round_)
    page = Paginator(distribution.sites, SITES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "round": round_,
        "form": form if len(names) > 1 else None,
        "running": sites.active_validation(project),
        "validated": sites.validated(project),
        "page": page,
        "labels": [
            (row, row.shares[page.start_index() - 1 : page.end_index()]) for row in distribution.labels
        ],
    }
    return render(request, "evaluation/sites.html", context)


@about_labels
def automatic(request: ProjectRequest, round_: Round) -> HttpResponse:
    audited = audit.of_project(request.project)
    page = Paginator(audited.wrong, ERRORS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "round": round_,
        "audit": audited,
        "page": page,
        "automatic": exports.held_by("auto", request.project).count(),
        "reports": exports.held_by("reports", request.project).count(),
    }
    return render(request, "evaluation/audit.html", context)


@about_labels
def terms(request: ProjectRequest, round_: Round) -> HttpResponse:
    context = {"round": round_, "suggested": cross_validation.suggested_terms(round_)}
    return render(request, "evaluation/terms.html", context)
