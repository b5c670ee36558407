"""Drift by month and site."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.selectors.monitoring.alerts import Monitor
from annotator.services.learning import new_reports
from annotator.views.access import ProjectRequest, for_admins

MONTHS_SHOWN = 24


@for_admins
def show(request: ProjectRequest) -> HttpResponse:
    found = Monitor(request.project)
    tallies, is_whole = found.tallies, "every" in request.GET
    sites = tallies.sites if len(tallies.sites) > 1 else []
    site = request.GET.get("site") if request.GET.get("site") in sites else None
    months = [row for row in reversed(tallies.rows) if row.site == site]
    latest = months[0].month if months and site is None else None
    context = {
        "monitor": found,
        "new": tallies.since_training,
        "sites": sites,
        "site": site,
        "months": months if is_whole else months[:MONTHS_SHOWN],
        "has_older": not is_whole and len(months) > MONTHS_SHOWN,
        "by_site": [row for row in tallies.rows if row.month == latest and row.site],
    }
    return render(request, "monitoring/page.html", context)


@require_POST
@for_admins
def label(request: ProjectRequest) -> HttpResponse:
    return redirect(new_reports.launch(request.project, request.user))
