from io import BytesIO

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.forms.quality import ReleaseForm
from annotator.forms.refusals import shown_on
from annotator.services.export import releases
from annotator.services.quality import disputes
from annotator.views.access import ProjectRequest, for_admins


@for_admins
def freeze(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, ReleaseForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            return redirect(releases.launch(project, form.cleaned_data["name"], request.user))
    frozen = project.releases.select_related("version", "author").prefetch_related("withdrawals")
    context = {
        "form": form,
        "gold": project.gold.filter(report__exclusion="").count(),
        "disputed": disputes.waiting(project).count(),
        "releases": frozen.defer("data_sheet").order_by("-pk"),
    }
    return render(request, "quality/releases.html", context)


@for_admins
def gold(request: ProjectRequest, release_id: int) -> FileResponse:
    release = get_object_or_404(request.project.releases, pk=release_id)
    name = releases.file_name(release, "jsonl")
    return FileResponse(releases.open_gold(release), as_attachment=True, filename=name)


@for_admins
def data_sheet(request: ProjectRequest, release_id: int) -> FileResponse:
    release = get_object_or_404(request.project.releases, pk=release_id)
    return FileResponse(
        BytesIO(releases.sheet_of(release)),
        as_attachment=True,
        filename=releases.file_name(release, "md"),
        content_type="text/markdown; charset=utf-8",
    )
