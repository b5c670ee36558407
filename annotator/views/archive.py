from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.views.access import ProjectRequest, for_admins


@for_admins
def search(request: ProjectRequest) -> HttpResponse:
    return render(request, "archive/search.html")


@for_admins
def report(request: ProjectRequest, report_id: int) -> HttpResponse:
    return redirect("reports", request.project.name)
