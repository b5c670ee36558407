"""The audit log in a study lead's words, and withdrawing a patient."""

import re
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render

from annotator.forms.privacy import AuditFilter, WithdrawalForm
from annotator.models import AuditEvent
from annotator.selectors import audit_events
from annotator.services.privacy import audit, withdrawing
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import attachment, page_of, shown_on

IDS_SHOWN = 3
# The table and its CSV keep the names of routes and commands.
# Where several routes are one thing to a user, they share a title.
_TITLES = {
    "Password": "login password changepassword",
    "Single sign-on": "oidc oidc-callback oidc-connect link_account",
    "Sign out": "logout",
    "API token": "tokens",
    "API token revoked": "token-revoke revoke_tokens",
    "New project": "new-project create_project",
    "Overview": "project api:get_project",
    "Search of the reports": "reports",
    "Action on found reports": "reports-act",
    "Report page": "report",
    "Action on a report": "report-act",
    "Past imports": "batches",
    "Import taken back": "batch-take-back",
    "Import": "import import-preview import_reports api:import_reports",
    "Upload discarded": "import-discard",
    "Labelling of new reports": "api:label_reports",
    "Round": "rounds round run_round api:launch_round api:list_rounds",
    "Round cancelled": "cancel_round",
    "Earlier model chosen": "round-pin",
    "Training resumed": "round-unpin",
    "Job": "job api:get_job",
    "Job cancelled": "job-cancel api:cancel_job",
    "Job run again": "job-retry",
    "Download": "job-download api:download_file",
    "Export": "export api:export",
    "Release": "releases release",
    "Gold file of a release": "release-gold",
    "Data sheet of a release": "release-sheet",
    "File of a release deleted": "release-delete",
    "Team": "team create_user",
    "Roles": "team-roles",
    "Reading page": "read read-back read-skipped read-item read-implied read-codes api:take_next",
    "Next report": "read-ahead",
    "Reading saved": "read-save api:save_reading",
    "Report skipped": "read-skip api:skip_item",
    "Note": "read-note note-close note-reopen",
    "My readings": "readings",
    "Audit log": "audit-log audit_log",
    "Patient withdrawn": "withdraw",
    "Evaluation": "evaluate",
}
_TITLE_OF = {action: title for title, actions in _TITLES.items() for action in actions.split()}
_NAMES = {"username": "account", "filename": "file", "what": "content", "deidentify": "de-identified"}
_SETTING = re.compile(r"""(\w+)\*?=(?:"([^"]*)"|(?:utf-8'')?(\S+))""")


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
        return StreamingHttpResponse(
            audit_events.as_csv(events),
            "text/csv; charset=utf-8",
            headers=attachment(f"{request.project.name}-audit.csv"),
        )
    page = page_of(request, audit_events.newest_first(events))
    return render(request, "privacy/audit.html", {"form": form, "page": page, "rows": map(_event_row, page)})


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


@dataclass(frozen=True)
class EventRow:
    event: AuditEvent
    action: str
    detail: str
    reports: list[str]
    more_reports: int


def _event_row(event: Any) -> EventRow:
    """`event` comes from `audit_events.newest_first`."""
    action = (
        _TITLE_OF.get(event.action) or re.sub(r"[-_]", " ", event.action.removeprefix("api:")).capitalize()
    )
    if event.action.startswith("api:"):
        action += ", by API"
    ids = event.first_reports.split("\n")[1:-1][:IDS_SHOWN]
    return EventRow(event, action, _worded(event.detail), ids, max(event.line_breaks - 1 - len(ids), 0))


def _worded(detail: str) -> str:
    def word(setting: re.Match[str]) -> str:
        name, value = _NAMES.get(setting[1], setting[1]), setting[2] or setting[3]
        # The number of a row in the database tells a reader nothing.
        if name.endswith("_id"):
            return ""
        return f"{name}, " if value in ("on", "true", "True") else f"{name}: {value}, "

    return " ".join(_SETTING.sub(word, detail).split()).strip(",")
