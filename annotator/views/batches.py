from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import Amendment, Verdict
from annotator.services.archive import batches, selections
from annotator.views.access import ProjectRequest, for_admins

IMPORTS_A_PAGE = 50


@for_admins
def history(request: ProjectRequest) -> HttpResponse:
    project = request.project
    newest_first = project.batches.select_related("author").order_by("-pk")
    page = Paginator(newest_first, IMPORTS_A_PAGE).get_page(request.GET.get("page"))
    gold = dict(
        Verdict.objects.filter(batch__project=project).values_list("batch").annotate(count=Count("*"))
    )
    read = set(project.readings.values_list("item__report__batch", flat=True).distinct())
    amendments = Amendment.objects.filter(batch__project=project).values_list("batch")
    changed = dict(amendments.annotate(count=Count("report__external_id", distinct=True)))
    corrected = dict(project.reports.filter(revision__gt=1).values_list("batch").annotate(count=Count("*")))
    rows = [
        {
            "batch": batch,
            "added": batch.added - corrected.get(batch.pk, 0),
            "corrected": corrected.get(batch.pk, 0),
            "changed": changed.get(batch.pk, 0),
            "gold": gold.get(batch.pk, 0),
            "is_read": batch.pk in read,
        }
        for batch in page
    ]
    return render(request, "archive/batches.html", {"page": page, "rows": rows})


@require_POST
@for_admins
def take_back(request: ProjectRequest, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(request.project.batches, pk=batch_id)
    batches.check_free(batch, request.user.pk)
    return redirect(selections.launch(request.member, "take_back", batch=batch.pk))
