from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotator.models import Project
from annotator.selectors.quality import inbox
from annotator.selectors.reading import backlog
from annotator.services.reading.notes import close as close_note
from annotator.services.reading.notes import reopen as reopen_note
from annotator.views.access import ProjectRequest, for_admins

PAGE_SIZE = 50


def _counts(project: Project) -> dict[str, int]:
    return {
        "open": inbox.notes(project, closed=False).count(),
        "closed": inbox.notes(project, closed=True).count(),
        "late": inbox.late_readings(project).count(),
    }


@for_admins
def notes(request: ProjectRequest, closed: bool = False) -> HttpResponse:
    project = request.project
    page = Paginator(inbox.notes(project, closed), PAGE_SIZE).get_page(request.GET.get("page"))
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
    page = Paginator(inbox.late_readings(request.project), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(reading, inbox.findings(reading), inbox.entities(reading)) for reading in page]
    context = {"page": page, "rows": rows, "counts": _counts(request.project)}
    return render(request, "quality/late.html", context)


@require_POST
@for_admins
def close(request: ProjectRequest, note_id: int) -> HttpResponse:
    close_note(get_object_or_404(request.project.notes, pk=note_id))
    return redirect(reverse("inbox", args=[request.project.name], query=request.GET))


@require_POST
@for_admins
def reopen(request: ProjectRequest, note_id: int) -> HttpResponse:
    reopen_note(get_object_or_404(request.project.notes, pk=note_id))
    return redirect(reverse("inbox-closed", args=[request.project.name], query=request.GET))
