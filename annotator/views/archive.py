from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.refusals import shown_on
from annotator.forms.search import SearchForm
from annotator.models import Report
from annotator.selectors.archive import own_work, search, word_search
from annotator.selectors.export import exports
from annotator.selectors.reading import backlog
from annotator.services.archive import exclusions, selections
from annotator.views import excerpts
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.exports import OFFERS
from mlcore.errors import Refusal
from mlcore.scheme import PRESENT, Scheme


@for_admins
def find(request: ProjectRequest) -> HttpResponse:
    form = SearchForm(request.project, request.GET)
    context: dict[str, Any] = {"form": form, "exports": {what: OFFERS[what][0] for what in exports.EXPORTS}}
    if form.is_valid():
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
    veiled = set(reports.filter(own_work.veiled(request.member)).values_list("pk", flat=True))
    queued = Exists(backlog.waiting(request.project).filter(report=OuterRef("pk")))
    words = word_search.phrases(form.query().words)
    return [
        {
            "report": report,
            "excerpt": excerpts.around(report.text, word_search.first_hit(report.text, words)),
            "findings": [] if report.pk in veiled else _gold_findings(form.scheme, report),
        }
        for report in reports.select_related("gold").annotate(queued=queued).order_by("pk")
    ]


def _gold_findings(scheme: Scheme, report: Report) -> list[str]:
    """The titles of the most specific labels that gold has as present."""
    labels = report.gold.annotation.labels if hasattr(report, "gold") else {}
    present = [label for label in scheme.tree if labels.get(label.key) == PRESENT]
    parents = {label.parent for label in present}
    return [label.title for label in present if label.key not in parents]


@require_POST
@for_admins
def act(request: ProjectRequest) -> HttpResponse:
    """Do one thing to everything that the search in the address finds."""
    form, action = SearchForm(request.project, request.GET), request.POST.get("action", "")
    if not form.is_valid():
        raise Refusal("That search is no longer valid. Search again.")
    if action == "exclude":
        details = {"reason": exclusions.checked_reason(request.POST.get("reason", ""))}
    elif action == "export" and request.POST.get("what") in exports.EXPORTS:
        details = {"what": request.POST["what"]}
    elif action in ("queue", "restore"):
        details = {}
    else:
        raise Refusal("Choose what to do with these reports.")
    return redirect(selections.launch(request.member, action, form.query(), **details))
