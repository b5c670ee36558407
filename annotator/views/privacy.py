from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from annotator.forms.privacy import AuditFilter, WithdrawalForm
from annotator.forms.refusals import shown_on
from annotator.selectors.privacy import audit_events
from annotator.services.privacy import audit, withdrawing
from annotator.views import audit_rows
from annotator.views.access import ProjectRequest, for_admins

EVENTS_A_PAGE = 50


@for_admins
def audit_log(request: ProjectRequest) -> HttpResponseBase:
    audit.store_waiting()
    form, events = AuditFilter(request.GET), audit_events.visible_to(request.user, request.project)
    events = (
        audit_events.narrowed(events, request.project, **form.cleaned_data)
        if form.is_valid()
        else events.none()
    )
    if "download" in request.GET and form.is_valid():
        disposition = content_disposition_header(True, f"{request.project.name}-audit.csv")
        return StreamingHttpResponse(
            audit_events.as_csv(events),
            "text/csv; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )
    page = Paginator(audit_events.newest_first(events), EVENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "privacy/audit.html", {"form": form, "page": page, "rows": map(audit_rows.row, page)}
    )


@for_admins
def withdraw(request: ProjectRequest) -> HttpResponse:
    project, form, extent = request.project, WithdrawalForm(request.POST or None), None
    if form.is_valid():
        with shown_on(form):
            if "confirmed" in request.POST:
                messages.success(
                    request, withdrawing.withdraw(project, form.cleaned_data["patient"], request.user)
                )
                return redirect("withdraw", project.name)
            extent = withdrawing.extent(project, form.cleaned_data["patient"])
    earlier = (
        project.withdrawals.select_related("author").prefetch_related("releases", "rounds").order_by("-pk")
    )
    return render(request, "privacy/withdraw.html", {"form": form, "extent": extent, "earlier": earlier})
