"""Reports over time: one patient's, and the follow-ups that the archive recommends."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.selectors import follow_ups, timeline
from annotator.selectors.columns.hidden import veiled_reports
from annotator.selectors.columns.reports import Columns
from annotator.services.archive import selections
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import page_of
from mlcore.errors import Refusal
from mlcore.formats import WRITERS
from mlcore.scheme import INTERVAL

REPORTS_A_PAGE = 100
_TABLES = {key: WRITERS[key].title for key in ("xlsx", "csv", "parquet", "jsonl")}


@for_admins
def patient(request: ProjectRequest, report_id: int) -> HttpResponse:
    """The address names one of the patient's reports, so that no log or history holds the patient's id."""
    report = get_object_or_404(request.project.reports, pk=report_id)
    if not report.patient:
        raise Refusal("That report has no patient. Import its file again with a patient column.")
    page = page_of(request, timeline.reports_of_patient(report), REPORTS_A_PAGE)
    visits = timeline.visits(request.member, list(page))
    context = {
        "patient": report.patient,
        "page": page,
        "visits": visits,
        "courses": timeline.courses(request.project.scheme, visits),
        "undated": sum(not visit.report.date for visit in visits),
    }
    return render(request, "archive/patient.html", context)


@for_admins
def list_follow_ups(request: ProjectRequest) -> HttpResponse:
    project, scheme = request.project, request.project.scheme
    shown = asked if (asked := request.GET.get("show", "")) in follow_ups.FILTERS else ""
    if request.method == "POST":
        if (format := request.POST.get("format", "")) not in _TABLES:
            raise Refusal("Choose a format for the list.")
        return redirect(selections.launch(request.member, "follow_ups", show=shown, format=format))
    reports = Columns(project)
    veiled = veiled_reports(reports, request.member)
    found = follow_ups.find(reports, veiled)
    page, interval = page_of(request, found.only(shown)), scheme.detail_types[INTERVAL]
    filters = {key: (follow_ups.FILTERS[key][0], count) for key, count in found.counts().items()}
    context = {
        "planned": follow_ups.planned(scheme),
        "filters": filters,
        "shown": shown,
        "page": page,
        "rows": [
            (it, it.test(scheme), interval.shown(it.details))
            for it in follow_ups.described(project, list(page))
        ],
        "formats": _TABLES,
        "hidden": int(veiled.sum()),
        "unanswered": follow_ups.unanswered(reports),
        "latest": reports.last_date,
    }
    return render(request, "archive/follow_ups.html", context)
