"""What leaves a project: exports and releases."""

from io import BytesIO

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.exports import ExportForm, ReleaseForm
from annotator.models import AuditEvent
from annotator.selectors.columns.reports import Columns
from annotator.selectors.export import counts, exports, release_files
from annotator.selectors.export.export_file import Export
from annotator.selectors.quality import disputes
from annotator.services import downloads, releases
from annotator.services.privacy import audit
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import shown_on
from mlcore.formats import WRITERS

OFFERS = {
    "gold": ("Gold set", "The reports that people have labelled, with their text, labels and provenance."),
    "labels": (
        "Best labels for every report",
        "Gold where a label has it, and else the model's answer, with the source of each.",
    ),
    "predictions": (
        "The model's labels for every report",
        "Also where there is gold, with evidence and probabilities, by id.",
    ),
    "auto": ("Automatic labels", "Unread reports on which a confident model agrees with the rules."),
    "queue": ("Queue", "The reports that wait for a reader, most urgent first, with the reason."),
    "reports": ("Reports", "Every report as stored, without labels."),
    "model": ("Model", "A zip of the current model's folder, for “goldread label --model”."),
}


@for_admins
def choose(request: ProjectRequest) -> HttpResponse:
    form = ExportForm(request.POST or None)
    if form.is_valid() and (what := request.POST.get("what", "")) in OFFERS:
        with shown_on(form):
            return redirect(downloads.launch(request.project, what, request.user, **form.choices()))
    losses = (Export("gold", key).losses(request.project) for key in WRITERS)
    reports = Columns(request.project)
    offers = [
        (what, *offer, counts.held_by(what, reports) if what in exports.EXPORTS else None)
        for what, offer in OFFERS.items()
    ]
    context = {"form": form, "offers": offers, "losses": list(filter(None, losses))}
    return render(request, "exports/choose.html", context)


@for_admins
def freeze(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, ReleaseForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            return redirect(releases.launch(project, form.cleaned_data["name"], request.user))
    frozen = project.releases.select_related("version", "author").prefetch_related("withdrawals")
    waiting = disputes.waiting(project)
    context = {
        "form": form,
        "gold": project.gold.filter(report__exclusion="").count(),
        "disputed": waiting.filter(report__gold=None).count(),
        "disputed_again": waiting.exclude(report__gold=None).count(),
        "releases": [(it, release_files.has_file(it)) for it in frozen.defer("data_sheet").order_by("-pk")],
    }
    return render(request, "quality/releases.html", context)


@for_admins
def release_gold(request: ProjectRequest, release_id: int) -> FileResponse:
    release = get_object_or_404(request.project.releases, pk=release_id)
    file = release_files.open_gold(release)
    audit.note(request, reports=[report_id for report_id, _ in release_files.reports_in(release)])
    return FileResponse(file, as_attachment=True, filename=release_files.file_name(release, "jsonl"))


@require_POST
@for_admins
def delete_release_file(request: ProjectRequest, release_id: int) -> HttpResponse:
    release = get_object_or_404(request.project.releases, pk=release_id)
    releases.delete_file(release)
    # No table changes, so the middleware would not see it.
    audit.store([audit.event(request, AuditEvent.Kind.CHANGE, detail=f"release={release.name}")])
    messages.success(request, f"The gold file of '{release.name}' is deleted. Earlier backups still hold it.")
    return redirect("releases", request.project.name)


@for_admins
def data_sheet(request: ProjectRequest, release_id: int) -> FileResponse:
    release = get_object_or_404(request.project.releases, pk=release_id)
    return FileResponse(
        BytesIO(release_files.sheet_of(release)),
        as_attachment=True,
        filename=release_files.file_name(release, "md"),
        content_type="text/markdown; charset=utf-8",
    )
