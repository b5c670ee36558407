"""Readers' notes and late readings, for the admins."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotator.models import Project
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import inbox
from annotator.selectors.reading import backlog
from annotator.services.reading import notes
from annotator.views import entity_display
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import page_of


def _counts(project: Project) -> dict[str, int]:
    return {
        "open": inbox.notes(project, closed=False).count(),
        "closed": inbox.notes(project, closed=True).count(),
        "late": inbox.late_readings(project).count(),
    }


@for_admins
def list_notes(request: ProjectRequest, closed: bool = False) -> HttpResponse:
    project = request.project
    page = page_of(request, inbox.notes(project, closed))
    labels = project.scheme.by_key
    # Another reader's note would give their answer away.
    ahead = set(
        backlog.unread(request.member)
        .filter(report__in=[note.report_id for note in page])
        .values_list("report", flat=True)
    )
    rows = [
        (note, labels.get(note.label_key), note.report_id in ahead and note.author != request.user)
        for note in page
    ]
    context = {"page": page, "rows": rows, "closed": closed, "counts": _counts(project)}
    return render(request, "quality/notes.html", context)


@for_admins
def late_readings(request: ProjectRequest) -> HttpResponse:
    page = page_of(request, inbox.late_readings(request.project))
    marks = (
        entity_display.lines(scheme_of(it.version_id), it.item.report.text, inbox.marks(it)) for it in page
    )
    rows = [(it, inbox.labels(it), inbox.details(it), lines) for it, lines in zip(page, marks, strict=True)]
    context = {"page": page, "rows": rows, "counts": _counts(request.project)}
    return render(request, "quality/late.html", context)


@require_POST
@for_admins
def close(request: ProjectRequest, note_id: int) -> HttpResponse:
    notes.close(get_object_or_404(request.project.notes, pk=note_id))
    return redirect(reverse("inbox", args=[request.project.name], query=request.GET))


@require_POST
@for_admins
def reopen(request: ProjectRequest, note_id: int) -> HttpResponse:
    notes.reopen(get_object_or_404(request.project.notes, pk=note_id))
    return redirect(reverse("inbox-closed", args=[request.project.name], query=request.GET))
