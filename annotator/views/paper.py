"""The draft of a paper's methods and results."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from annotator.selectors.columns.reports import Columns
from annotator.selectors.paper import draft
from annotator.selectors.paper.results import Figure
from annotator.views import manual
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import attachment, follows

# Reports. The draft holds the figures of nearly every other page.
_MOST_AT_ONCE = 300_000


@for_admins
def show(request: ProjectRequest) -> HttpResponse:
    if follows(request, is_slow=len(Columns(request.project)) > _MOST_AT_ONCE):
        return render(request, "paper/methods.html", {"follows": True})
    drafted = draft.of_project(request.project)
    # The page has a title of its own.
    parts = [
        (it.caption, mark_safe(it.svg)) if isinstance(it, Figure) else ("", mark_safe(manual.as_html(it)))
        for it in drafted.blocks[1:]
    ]
    return render(request, "paper/methods.html", {"parts": parts, "gaps": drafted.gaps})


@for_admins
def download(request: ProjectRequest) -> HttpResponse:
    zipped = draft.of_project(request.project).zipped()
    return HttpResponse(zipped, "application/zip", headers=attachment(f"{request.project.name}-methods.zip"))
