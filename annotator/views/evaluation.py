"""The evaluation pages. Those that rest on the evaluation set show totals; the others may show errors."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.rounds import EnlargementForm, HoldOutForm
from annotator.models import Round
from annotator.selectors.columns.reports import Columns
from annotator.selectors.evaluation import (
    automatic_labels,
    cross_validation,
    entity_errors,
    entity_scores,
    finding_scores,
    label_scores,
    learning_curve,
    sites,
)
from annotator.selectors.export import counts
from annotator.selectors.export.model_card import write as model_card_text
from annotator.services.learning import enlargement
from annotator.services.learning.rounds import launch_validation
from annotator.views import mistake_rows
from annotator.views.access import ProjectRequest, View, for_admins
from annotator.views.shared import attachment, page_of, shown_on
from mlcore.errors import Refusal
from mlcore.evaluation import evaluate

MARGINS = (0.05, 0.03, 0.02, 0.01)

RoundView = Callable[[ProjectRequest, Round], HttpResponse]
SITES_A_PAGE = 8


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
        return (
            view(request, round_)
            if round_.scheme.classified.labels
            else _not_in_scheme(request, round_, "labels")
        )

    return on_current_round(checked)


def about_labels_or_entities(view: RoundView) -> View:
    @wraps(view)
    def checked(request: ProjectRequest, round_: Round) -> HttpResponse:
        if round_.scheme.classified.labels or round_.scheme.spans:
            return view(request, round_)
        return _not_in_scheme(request, round_, "labels and entities")

    return on_current_round(checked)


def _not_in_scheme(request: ProjectRequest, round_: Round, subject: str) -> HttpResponse:
    return render(request, "evaluation/not_in_scheme.html", {"round": round_, "subject": subject})


@on_current_round
def overview(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.classified.labels:
        return (_entity_page if round_.scheme.spans else _finding_page)(request, round_)
    stopped = learning_curve.has_levelled_off(request.project)
    context = {"round": round_, "scores": label_scores.of_round(round_), "stopped": stopped}
    return render(request, "evaluation/scores.html", context)


@on_current_round
def entities(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.spans:
        return _not_in_scheme(request, round_, "types of entity")
    return _entity_page(request, round_)


@on_current_round
def relations(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.relations:
        return _not_in_scheme(request, round_, "relations")
    context = {"round": round_, "scores": entity_scores.relations(round_)}
    return render(request, "evaluation/relations.html", context)


@on_current_round
def findings(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.has_values:
        return _not_in_scheme(request, round_, "details and numbers")
    return _finding_page(request, round_)


def _finding_page(request: ProjectRequest, round_: Round) -> HttpResponse:
    by_report = request.GET.get("by") == "report"
    context = {"round": round_, "scores": finding_scores.of_round(round_), "by_report": by_report}
    return render(request, "evaluation/findings.html", context)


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
    return render(
        request, "evaluation/states.html", {"round": round_, "scores": label_scores.of_round(round_)}
    )


@on_current_round
def curve(request: ProjectRequest, round_: Round) -> HttpResponse:
    project = request.project
    context = {
        "round": round_,
        "curve": learning_curve.of_project(project) if round_.scheme.classified.labels else None,
        "entities": learning_curve.of_entities(project) if round_.scheme.spans else None,
        "relations": learning_curve.of_relations(project) if round_.scheme.relations else None,
        "stopped": learning_curve.has_levelled_off(project),
    }
    return render(request, "evaluation/curve.html", context)


@on_current_round
def evaluation_set(request: ProjectRequest, round_: Round) -> HttpResponse:
    scored = label_scores.of_round(round_)
    form = EnlargementForm(initial={"from_size": scored.size})
    if not round_.scheme.classified.labels:
        del form.fields["stratified"]
    # Title, estimate, and the number of reports behind it.
    known = []
    if labels := scored.evaluation:
        known += [("Micro F1", labels.overall.micro_f1.model, labels.reports)]
        known += [("Macro F1", labels.overall.macro_f1.model, labels.reports)]
    if round_.scheme.detailed and (found := finding_scores.of_round(round_).evaluation) and found.overall:
        known += [("Details' F1", found.overall.overall.by_finding.f1.model, found.reports)]
    if round_.scheme.spans and (marked := entity_scores.of_round(round_).evaluation):
        known += [("Entity F1", marked.overall.exact.f1.model, marked.reports)]
    if round_.scheme.relations and (linked := entity_scores.relations(round_).evaluation):
        known += [("Relation F1", linked.overall.from_text.f1.model, linked.reports)]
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
    return HttpResponse(
        model_card_text(round_),
        "text/markdown; charset=utf-8",
        headers=attachment(f"{project.name}-round-{number}-model-card.md"),
    )


@about_labels_or_entities
def folds(request: ProjectRequest, round_: Round) -> HttpResponse:
    context: dict[str, Any] = {"round": round_}
    if round_.scheme.classified.labels:
        sample = cross_validation.of_round(round_).sample
        context |= {"evaluation": evaluate(sample) if len(sample) else None, "errors": sample.errors().sum()}
    if round_.scheme.spans:
        context["marks"] = entity_errors.out_of_fold(round_)
    return render(request, "evaluation/folds.html", context)


@about_labels
def errors(request: ProjectRequest, round_: Round) -> HttpResponse:
    checked, key = cross_validation.of_round(round_), request.GET.get("label", "")
    page = page_of(request, checked.wrong(key))
    context = {
        "round": round_,
        "labels": checked.sample.scheme.labels,
        "key": key,
        "further_voters": round_.further_voters,
        "page": page,
        "errors": [checked.error(*place) for place in page],
    }
    return render(request, "evaluation/errors.html", context)


@on_current_round
def errors_in_entities(request: ProjectRequest, round_: Round) -> HttpResponse:
    if not round_.scheme.spans:
        return _not_in_scheme(request, round_, "types of entity")
    checked = entity_errors.out_of_fold(round_)
    fault, key = request.GET.get("fault", ""), request.GET.get("type", "")
    listed = checked.errors_of(fault, key)
    page = page_of(request, mistake_rows.unveiled(request, listed))
    context = {
        "round": round_,
        "folds": checked,
        "fault": fault,
        "key": key,
        "page": page,
        "mistakes": mistake_rows.of(request, page),
        "has_hidden": page.paginator.count < len(listed),
    }
    return render(request, "evaluation/entity_errors.html", context)


@about_labels_or_entities
def by_site(request: ProjectRequest, round_: Round) -> HttpResponse:
    project = request.project
    names = sites.with_training_gold(project)
    form = HoldOutForm(request.POST if request.method == "POST" else None, sites=names)
    if form.is_valid():
        with shown_on(form):
            return redirect(launch_validation(project, form.cleaned_data["site"], request.user))
    has_labels, validated = round_.scheme.classified.labels, sites.validated(project)
    distribution = sites.distribution(round_) if has_labels else sites.Distribution([], [])
    page = page_of(request, distribution.sites, SITES_A_PAGE)
    context = {
        "round": round_,
        "form": form if len(names) > 1 else None,
        "running": sites.active_validation(project),
        "validated": [it for it in validated if it[0].reports],
        "marked": [it for it in validated if it[0].marks],
        "page": page,
        "labels": [
            (row, row.shares[page.start_index() - 1 : page.end_index()]) for row in distribution.labels
        ],
    }
    return render(request, "evaluation/sites.html", context)


@about_labels_or_entities
def automatic(request: ProjectRequest, round_: Round) -> HttpResponse:
    reports = Columns(request.project)
    context: dict[str, Any] = {
        "round": round_,
        "automatic": counts.held_by("auto", reports),
        "reports": len(reports),
    }
    if round_.scheme.labels:
        audited = automatic_labels.of_project(request.project)
        context |= {"audit": audited, "page": page_of(request, audited.wrong)}
    if round_.scheme.spans:
        marked = entity_errors.audit(request.project)
        found = mistake_rows.unveiled(request, [it for report in marked.read for it in report.errors])
        page = page_of(request, found)
        context["marked"] = int(reports.has_automatic_entities.sum())
        context |= {"entity_audit": marked, "entity_page": page, "mistakes": mistake_rows.of(request, page)}
    return render(request, "evaluation/audit.html", context)


@about_labels
def terms(request: ProjectRequest, round_: Round) -> HttpResponse:
    context = {"round": round_, "suggested": cross_validation.suggested_terms(round_)}
    return render(request, "evaluation/terms.html", context)
