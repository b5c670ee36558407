from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.views.access import ProjectRequest, for_admins


@for_admins
def tree(request: ProjectRequest) -> HttpResponse:
    return render(request, "scheme/tree.html", {"scheme": request.project.scheme})


@for_admins
def label(request: ProjectRequest, key: str) -> HttpResponse:
    return redirect("scheme", request.project.name)
