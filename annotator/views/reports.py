"""The search, and one report as an admin sees it. Looking writes nothing."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.exports import ExportForm
from annotator.forms.search import SearchForm
from annotator.models import Project, QueueItem, Report
from annotator.selectors import best_answers, finding_lines, follow_ups, labellers, report_answers, search
from annotator.selectors.export import exports
from annotator.selectors.export.export_file import Export
from annotator.selectors.finding_lines import FindingLine
from annotator.selectors.reading import backlog, codes, starting_marks, suggested_marks, suggestions
from annotator.selectors.words import first_hit, phrases
from annotator.services.archive import exclusions, selections
from annotator.services.reading import queue
from annotator.views import entity_display, highlight
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.cohorts import for_builder, new_address
from annotator.views.exports import OFFERS
from annotator.views.shared import shown_on
from mlcore.annotation import MODEL, RULES, Annotation
from mlcore.errors import Refusal
from mlcore.formats import WRITERS
from mlcore.scheme import PRESENT, Scheme


@for_admins
def find(request: ProjectRequest) -> HttpResponse:
    form = SearchForm(request.project, request.GET)
    context: dict[str, Any] = {"form": form, "exports": {what: OFFERS[what][0] for what in exports.EXPORTS}}
    context["formats"] = {key: writer.title for key, writer in WRITERS.items() if writer.is_plain}
    context["usual_export"] = "labels" if form.scheme.detailed else "reports"
    context["has_follow_ups"] = bool(follow_ups.planned(form.scheme))
    context["builder"] = for_builder(form.reports)
    if form.is_valid():
        context["to_save"] = new_address(request.project, form.query().as_criteria())
        with shown_on(form):
            number = request.GET.get("page", "")
            page, unlisted = search.page_of(
                request.member, form.query(), int(number[:9]) if number.isdecimal() else 1
            )
            context |= {"count": page.paginator.count + unlisted, "unlisted": unlisted}
            context |= {"page": page, "query": form.query(), "rows": _rows(request, form, list(page))}
            context["is_empty"] = not page and not request.project.reports.exists()
    return render(request, "archive/search.html", context)


def _rows(request: ProjectRequest, form: SearchForm, report_ids: Sequence[int]) -> list[dict[str, Any]]:
    reports = Report.objects.filter(pk__in=report_ids)
    veiled = set(reports.filter(backlog.veiled_reports(request.member)).values_list("pk", flat=True))
    queued = Exists(backlog.waiting(request.project).filter(report=OuterRef("pk")))
    words = phrases(form.query().words)
    listed = list(reports.select_related("gold").annotate(queued=queued).order_by("pk"))
    sought = _sought_findings(request.project, form.query(), [it for it in listed if it.pk not in veiled])
    return [
        {
            "report": report,
            "sought": sought.get(report.pk),
            "excerpt": highlight.excerpt(report.text, first_hit(report.text, words)),
            "findings": [] if report.pk in veiled else _gold_findings(form.scheme, report),
        }
        for report in listed
    ]


def _sought_findings(
    project: Project, query: search.Query, reports: list[Report]
) -> dict[int, list[FindingLine]]:
    """Of each report's best answer, the findings that the search asks for."""
    scheme, condition = project.scheme, query.condition
    if condition is None or not condition.is_about_findings(scheme) or query.source in (MODEL, RULES):
        return {}
    return {
        pk: [
            finding_lines.line(scheme, it)
            for it in said.findings or ()
            if condition.admits(scheme, it.as_json())
        ]
        for pk, (said, _) in best_answers.BestAnswers(project).of_reports(reports).items()
    }


def _gold_findings(scheme: Scheme, report: Report) -> list[str]:
    """The titles of the most specific labels that gold has as present."""
    labels = report.gold.annotation.labels if hasattr(report, "gold") else {}
    present = [label for label in scheme.tree if labels.get(label.key) == PRESENT]
    parents = {label.parent for label in present}
    return [label.title for label in present if label.key not in parents]


@require_POST
@for_admins
def act_on_found(request: ProjectRequest) -> HttpResponse:
    """Do one thing to everything that the search in the address finds."""
    form, action = SearchForm(request.project, request.GET), request.POST.get("action", "")
    if not form.is_valid():
        raise Refusal("That search is no longer valid. Search again.")
    if action == "exclude":
        details = {"reason": exclusions.checked_reason(request.POST.get("reason", ""))}
    elif action == "export" and request.POST.get("what") in exports.EXPORTS:
        if not (layout := ExportForm(request.POST)).is_valid():
            raise Refusal("Choose a format, and what a row stands for.")
        export = Export(request.POST["what"], **layout.choices())
        export.check(request.project)
        details = asdict(export)
    elif action in ("queue", "restore"):
        details = {}
    else:
        raise Refusal("Choose what to do with these reports.")
    return redirect(selections.launch(request.member, action, form.query(), **details))


@for_admins
def detail(request: ProjectRequest, report_id: int) -> HttpResponse:
    project = request.project
    report = get_object_or_404(project.reports.select_related("batch", "gold__version"), pk=report_id)
    context: dict[str, Any] = {
        "report": report,
        "revisions": project.reports.filter(external_id=report.external_id)
        .exclude(pk=report.pk)
        .order_by("revision"),
        "columns": report.meta.items(),
        "waiting": report.items.filter(state__in=QueueItem.WAITING).first(),
        "veiled": Report.objects.filter(backlog.veiled_reports(request.member), pk=report.pk).exists(),
    }
    if not context["veiled"]:
        rules = suggestions.labeler(project.version.pk).label(report.text)
        rows = report_answers.side_by_side(project, report, rules)
        context |= {
            "segments": highlight.segments(report.text, rules.mentions),
            "is_unfamiliar": best_answers.is_unfamiliar(project.current_round_id, report.pk),
            "is_scored": any(row.model for row in rows),
            "telling": [row for row in rows if row.is_telling],
            "quiet": [row for row in rows if not row.is_telling],
            "notes": report.notes.select_related("author").order_by("pk"),
        }
        if project.scheme.detailed:
            context["findings"] = _findings(project, report, rules.annotation)
        if project.scheme.spans:
            context |= _entities(project, report)
    context["history"] = history = []
    for revision in report_answers.history(project, report, with_answers=not context["veiled"]):
        lines = partial(entity_display.lines, revision.reading.version.scheme, report.text)
        history.append((revision, lines(revision.added), lines(revision.removed)))
    return render(request, "archive/report.html", context)


def _findings(
    project: Project, report: Report, rules: Annotation
) -> list[tuple[str, list[FindingLine] | None]]:
    """By source. None: it did not look for any."""
    scheme, round_ = project.scheme, project.current_round
    sources = (
        [("Gold", report.gold.annotation, report.gold.version.scheme)] if hasattr(report, "gold") else []
    )
    sources.append(("Rules", rules, scheme))
    if round_ and (row := best_answers.predicted(project, [report.pk]).get(report.pk)):
        sources.append(("Model", row.annotation(round_.scheme), round_.scheme))
    found = labellers.about(report, scheme).items()
    sources += [(name, said, scheme) for name, said in found if said.findings is not None]

    def lines(said: Annotation, seen: Scheme) -> list[FindingLine]:
        return [finding_lines.line(scheme, it) for it in best_answers.as_of_today(scheme, said, seen)]

    return [(name, None if said.findings is None else lines(said, seen)) for name, said, seen in sources]


def _entities(project: Project, report: Report) -> dict[str, Any]:
    """The text shows the gold where there is some, else the suggestions. The tables have both."""
    scheme, gold = project.scheme, report.gold.annotation if hasattr(report, "gold") else Annotation()
    found = suggested_marks.for_report(project.current_round_id, project.version, report)
    marked, suggested = {it: it for it in gold.spans or ()}, {it.span: it for it in found.entities}
    spans = sorted(it.in_state("") for it in {*marked, *suggested})
    linked = {it: it for it in found.relations}
    relations = sorted({*(gold.relations or ()), *linked})
    titles, lines = codes.titles(project, scheme, spans), partial(entity_display.lines, scheme, report.text)
    is_unread = gold.spans is None
    drawn = starting_marks.of_suggestion(scheme, found) if is_unread else starting_marks.of_gold(scheme, gold)
    return entity_display.for_script(project, scheme, drawn) | {
        "has_gold_entities": not is_unread,
        "has_gold_relations": gold.relations is not None,
        "entity_rows": [
            (line, titles.get(it), marked.get(it), suggested.get(it))
            for it, line in zip(spans, lines(spans), strict=True)
        ],
        "relation_rows": [
            (line, it in (gold.relations or ()), linked.get(it))
            for it, line in zip(relations, lines(relations), strict=True)
        ],
    }


@require_POST
@for_admins
def act_on_one(request: ProjectRequest, report_id: int) -> HttpResponse:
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
