"""One report as an admin sees it. Looking writes nothing."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import Project, QueueItem, Report
from annotator.selectors.archive import own_work, report_answers
from annotator.selectors.reading import codes, suggestions
from annotator.selectors.reading.tasks import Shown
from annotator.services.archive import exclusions
from annotator.services.reading import queue
from annotator.views import entity_display, highlight
from annotator.views.access import ProjectRequest, for_admins
from mlcore.annotation import Entity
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
            context |= _entities(project, report)
    context["history"] = history = []
    for revision in report_answers.history(project, report, with_answers=not context["veiled"]):
        lines = partial(entity_display.lines, revision.reading.version.scheme, report.text)
        history.append((revision, lines(revision.added), lines(revision.removed)))
    return render(request, "archive/report.html", context)


def _entities(project: Project, report: Report) -> dict[str, Any]:
    """The text shows the gold where there is some, else the suggestions. The table has both."""
    scheme = project.scheme
    gold = report.gold.annotation.spans if hasattr(report, "gold") else None
    found = suggestions.entities_for_report(project.current_round_id, project.version, report)
    suggested = {entity.span: entity for entity in found}
    spans = sorted({*(gold or ()), *suggested})
    titles = codes.titles(project, scheme, spans)
    drawn = (
        [Shown(entity, suggested=True) for entity in found]
        if gold is None
        else [Shown(Entity(span)) for span in gold if span.label in scheme.span_types]
    )
    return entity_display.for_script(project, scheme, drawn) | {
        "has_gold_entities": gold is not None,
        "entity_rows": [
            (line, titles.get(span), span in (gold or ()), suggested.get(span))
            for span, line in zip(spans, entity_display.lines(scheme, report.text, spans), strict=True)
        ],
    }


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
