"""Saved searches. These pages show totals, and leave it to the search to list reports."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotator.forms.cohorts import CohortExportForm, CohortForm, SampleForm
from annotator.models import Cohort, Project
from annotator.selectors import conditions, search
from annotator.selectors.cohorts import criteria, standing
from annotator.selectors.columns.reports import Columns
from annotator.selectors.prevalence.archive import further_columns
from annotator.services import cohorts, downloads
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import shown_on
from mlcore.errors import Refusal


def for_builder(reports: Columns) -> dict[str, Any]:
    """What the script that edits conditions can offer."""
    scheme = reports.project.scheme
    details = {
        key: {
            "title": it.title,
            "unit": it.unit,
            "options": [[one, it.shown({key: one})] for one in it.options],
        }
        for key, it in scheme.detail_types.items()
    }
    labels = [
        {
            "key": it.key,
            "title": it.title,
            "states": it.states,
            "assertions": it.assertions,
            "unit": getattr(it, "unit", ""),
            "details": conditions.details_under(scheme, it.key),
        }
        for it in scheme.tree
    ]
    return {
        "labels": labels,
        "details": details,
        "sites": search.sites(reports),
        "columns": further_columns(reports),
        "depth": criteria.MOST_DEPTH,
    }


def new_address(project: Project, given: dict[str, Any] | None) -> str:
    """Of the form for a new cohort with these criteria. Empty if there are none."""
    if given in (None, {"all": []}):
        return ""
    return reverse("cohort-new", args=[project.name], query={"criteria": criteria.as_text(given)})


def _cohort(request: ProjectRequest, cohort_id: int) -> Cohort:
    return get_object_or_404(request.project.cohorts, pk=cohort_id)


@for_admins
def listed(request: ProjectRequest) -> HttpResponse:
    saved, scheme = request.project.cohorts.all(), request.project.scheme
    rows = [standing.summary(it, scheme) for it in sorted(saved, key=lambda it: it.name.casefold())]
    return render(request, "cohorts/list.html", {"cohorts": rows})


@for_admins
def edit(request: ProjectRequest, cohort_id: int | None = None) -> HttpResponse:
    project, cohort = request.project, None if cohort_id is None else _cohort(request, cohort_id)
    initial = (
        {"name": cohort.name, "criteria": criteria.as_text(cohort.criteria)} if cohort else request.GET.dict()
    )
    form = CohortForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with shown_on(form):
            given = criteria.from_text(form.cleaned_data["criteria"])
            return redirect(cohorts.save(project, form.cleaned_data["name"], given, request.user, cohort))
    context = {
        "form": form,
        "cohort": cohort,
        "fault": cohort and not form.is_bound and standing.fault(cohort, project.scheme),
        "builder": for_builder(Columns(project, with_excluded=True)),
    }
    return render(request, "cohorts/edit.html", context)


@for_admins
def detail(request: ProjectRequest, cohort_id: int) -> HttpResponse:
    cohort = _cohort(request, cohort_id)
    context = {"cohort": cohort, **standing.summary(cohort, request.project.scheme)}
    try:
        found = standing.Standing(cohort, request.member)
    except Refusal as refusal:
        return render(request, "cohorts/detail.html", context | {"fault": str(refusal)})
    context |= {
        "standing": found,
        "errors": [("False inclusions", found.false_inclusions), ("Misses", found.misses)],
        "text": criteria.as_text(cohort.criteria),
        "export_form": CohortExportForm(),
        "sample_form": SampleForm(),
    }
    return render(request, "cohorts/detail.html", context)


@require_POST
@for_admins
def delete(request: ProjectRequest, cohort_id: int) -> HttpResponse:
    if cohort := request.project.cohorts.filter(pk=cohort_id).first():
        cohorts.delete(cohort)
    messages.success(request, "The cohort is deleted. Its reports and their readings stay.")
    return redirect("cohorts", request.project.name)


@require_POST
@for_admins
def export(request: ProjectRequest, cohort_id: int) -> HttpResponse:
    cohort, form = _cohort(request, cohort_id), CohortExportForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose a format, and what a row stands for.")
    return redirect(downloads.launch_cohort(cohort, request.user, **form.cleaned_data))


@require_POST
@for_admins
def send_sample(request: ProjectRequest, cohort_id: int) -> HttpResponse:
    cohort, form = _cohort(request, cohort_id), SampleForm(request.POST)
    # The service words the refusal of a size.
    queued = cohorts.send_sample(cohort, form.cleaned_data["size"] if form.is_valid() else 0)
    messages.success(request, cohorts.sent(queued))
    return redirect(cohort)
