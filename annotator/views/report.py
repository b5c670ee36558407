"""One report as an admin sees it. Looking writes nothing."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import QueueItem, Report
from annotator.selectors.archive import own_work, report_answers
from annotator.selectors.reading import suggestions
from annotator.services.archive import exclusions
from annotator.services.reading import queue
from annotator.views import highlight, report_entities
from annotator.views.access import ProjectRequest, for_admins
from mlcore.errors import Refusal


@for_admins
def detail(request: ProjectRequest, report_id: int) -> HttpResponse:
    project = request.project
    report = get_object_or_404(project.reports.select_related("batch", "gold__version"), pk=report_id)
    context: dict[str, Any] = {
        "report": report,
        "revisions": project.reports.filter(external_id=report.external_id)
        .exclude(pk=report.pk)
        .order_by("pk"),
        "columns": report.meta.items(),
        "waiting": report.items.filter(state__in=QueueItem.WAITING).first(),
        "veiled": Report.objects.filter(own_work.veiled(request.member), pk=report.pk).exists(),
    }
    if not context["veiled"]:
        rules = suggestions.labeler(project.version.pk).label(report.text)
        rows = report_answers.side_by_side(project, report, rules)
        context |= {
            "segments": highlight.segments(report.text, rules.mentions),
            "is_scored": any(row.model for row in rows),
            "telling": [row for row in rows if row.is_telling],
            "quiet": [row for row in rows if not row.is_telling],
            "notes": report.notes.select_related("author").order_by("pk"),
        }
        if project.scheme.spans:
            context |= report_entities.side_by_side(project, report)
    revisions = report_answers.history(project, report, with_answers=not context["veiled"])
    changes = [((), ())] * len(revisions) if context["veiled"] else report_entities.changes(report, revisions)
    context["readings"] = revisions
    context["history"] = [(revision, *change) for revision, change in zip(revisions, changes, strict=True)]
    return render(request, "archive/report.html", context)


@require_POST
@for_admins
def act(request: ProjectRequest, report_id: int) -> HttpResponse:
    project, action = request.project, request.POST.get("action")
    chosen = [get_object_or_404(project.reports, pk=report_id).pk]
    if action == "exclude":
        exclusions.exclude(project, chosen, request.POST.get("reason", ""))
    elif action == "restore":
        exclusions.restore(project, chosen)
        messages.success(request, "The report is restored.")
    elif action != "queue" or not queue.request(project, chosen):
        raise Refusal("The report was not queued: it is waiting already, or excluded.")
    return redirect("report", project.name, report_id)
