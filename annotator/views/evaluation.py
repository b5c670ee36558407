from django.http import HttpResponse
from django.shortcuts import render

from annotator.views.access import ProjectRequest, for_admins


@for_admins
def pending(request: ProjectRequest, number: int = 0) -> HttpResponse:
    return render(request, "evaluation/no_round.html")
