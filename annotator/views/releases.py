from django.http import HttpResponse
from django.shortcuts import render

from annotator.views.access import ProjectRequest, for_admins


@for_admins
def freeze(request: ProjectRequest) -> HttpResponse:
    return render(request, "base.html")
