"""How well readers agree: by label, by reader, in disputes and in a pilot."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.forms.reading import PilotForm
from annotator.selectors.quality import agreement, disputes, finding_agreement, pilot, reader_figures
from annotator.services.reading import queue
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import page_of, shown_on
from mlcore.evaluation import FEWEST_EXAMPLES, FEWEST_REPORTS

FEWEST = {"reports": FEWEST_REPORTS, "examples": FEWEST_EXAMPLES}


@for_admins
def by_label(request: ProjectRequest) -> HttpResponse:
    comparison, presence = agreement.compare(request.project), "presence" in request.GET
    groups = [blind for blind in (True, False) if comparison.count(blind)]
    figures = [comparison.measure(blind, presence) for blind in groups]
    context = {
        "groups": [(blind, comparison.count(blind)) for blind in groups],
        "rows": [(label, cells) for label, *cells in zip(comparison.labels, *figures, strict=True)],
        "presence": presence,
        "findings": finding_agreement.compare(request.project),
        "entities": agreement.compare_entities(request.project),
        "fewest": FEWEST,
    }
    return render(request, "quality/labels.html", context)


@for_admins
def by_reader(request: ProjectRequest) -> HttpResponse:
    people, everyone = reader_figures.of_team(request.project)
    scheme = request.project.scheme
    context = {
        "people": [*people, everyone] if len(people) > 1 else people,
        "has_labels": bool(scheme.labels),
        "has_findings": bool(scheme.detailed),
        "has_entities": bool(scheme.spans),
    }
    return render(request, "quality/readers.html", context)


@for_admins
def waiting_disputes(request: ProjectRequest) -> HttpResponse:
    project = request.project
    page = page_of(request, disputes.listing(project))
    context = {
        "page": page,
        "disputes": disputes.describe(project, page),
        "stuck": disputes.stuck(project).count(),
    }
    return render(request, "quality/disputes.html", context)


@for_admins
def pilot_batch(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, PilotForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            count = queue.add_pilot(project, form.cleaned_data["size"])
            messages.success(request, f"The pilot is first in every reader's queue. Reports: {count:,}.")
            return redirect("pilot", project.name)
    cases, scheme, asked = pilot.cases(project), project.scheme, request.GET
    types = {**scheme.relation_types, **scheme.span_types}
    chosen = scheme.by_key.get(asked.get("label", "")) or types.get(asked.get("type", ""))
    shown = [case for case in cases if not chosen or any(it.label == chosen for it in case.differences)]
    context = {
        "form": form,
        "progress": pilot.progress(project),
        "finished": pilot.finished(project).count(),
        "read_alone": pilot.read_alone(project).count(),
        "unstaffed": pilot.unstaffed(project).count(),
        "differing": len(cases),
        "labels": pilot.hardest_labels(cases),
        "chosen": chosen,
        "findings": finding_agreement.compare(project, pilot.finished(project)),
        "entities": agreement.compare_entities(project, pilot.finished(project)),
        "fewest": FEWEST,
        "language": scheme.language,
        "page": page_of(request, shown, 10),
    }
    return render(request, "quality/pilot.html", context)
