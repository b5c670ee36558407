"""Who signed in, saw which reports, took files out and changed things."""

import csv
import datetime
import io
import os
import pwd
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Replace
from django.http import HttpRequest
from django.utils import timezone

from annotator.models import AuditEvent, Project
from annotator.services.privacy.pseudonyms import deidentifier
from mlcore.formats.formulas import guarded

COLUMNS = ("at", "kind", "user", "origin", "project", "action", "detail", "reports")


@dataclass
class Noted:
    reports: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


def noted(request: HttpRequest) -> Noted:
    found: Noted = vars(request).setdefault("_audit", Noted())
    return found


def note(request: HttpRequest, *, reports: Iterable[str] = (), detail: str = "") -> None:
    """Add what the middleware cannot see: the reports in a JSON answer, or whom a change concerns."""
    noted(request).reports += reports
    noted(request).details.append(detail)


def event(
    request: HttpRequest, kind: str, *, user: str | None = None, reports: Iterable[str] = (), detail: str = ""
) -> AuditEvent:
    route, project = request.resolver_match, getattr(request, "project", None)
    arguments = dict(route.kwargs) if route else {}
    asked_for = str(arguments.pop("name", ""))
    details = [*(f"{name}={value}" for name, value in arguments.items()), *noted(request).details, detail]
    ids = "\n".join(dict.fromkeys(reports))
    return AuditEvent(
        kind=kind,
        user=request.user.get_username() if user is None else user,
        project=project.name if project else _storable(asked_for)[:60],
        origin=request.META.get("REMOTE_ADDR", "")[:60],
        action=route.view_name if route else "",
        detail=_storable(" ".join(filter(None, details))),
        reports=ids and f"\n{ids}\n",
    )


def record_command(kind: str, command: str, project: str, detail: str) -> None:
    user = str(os.getuid())
    # A container's user may have no name.
    with suppress(KeyError):
        user = pwd.getpwuid(os.getuid()).pw_name
    AuditEvent.objects.create(
        kind=kind,
        user=user,
        project=_storable(project)[:60],
        origin="command line",
        action=command,
        detail=_storable(detail),
    )


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()[:500]


def visible_to(admin: User, project: Project) -> QuerySet[AuditEvent]:
    """The project's events and its members' sign-ins. A site's admin sees every event with no project."""
    members = Q() if admin.is_staff else Q(user__in=project.members.values("user__username"))
    return AuditEvent.objects.filter(Q(project=project.name) | Q(members, project=""))


def narrowed(
    events: QuerySet[AuditEvent],
    *,
    kind: str = "",
    user: str = "",
    report: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
) -> QuerySet[AuditEvent]:
    if report:
        events = events.filter(_naming(report) | _naming(deidentifier().report_key(report)))
    lookups = {
        "kind": kind,
        "user__iexact": user,
        "at__date__gte": since,
        "at__date__lte": until,
    }
    return events.filter(**{lookup: value for lookup, value in lookups.items() if value})


def _naming(report_id: str) -> Q:
    return Q(reports__contains=f"\n{report_id}\n")


def key_reports(project: Project, ids: Iterable[str]) -> None:
    """An id may give its patient away. Its key still lets the log say who saw that report."""
    hide = deidentifier()
    for it in ids:
        keyed = Replace("reports", Value(f"\n{it}\n"), Value(f"\n{hide.report_key(it)}\n"))
        AuditEvent.objects.filter(_naming(it), project=project.name).update(reports=keyed)


def as_csv(events: QuerySet[AuditEvent]) -> Iterator[str]:
    yield _line(COLUMNS)
    for at, *cells in events.order_by("pk").values_list(*COLUMNS).iterator():
        yield _line([timezone.localtime(at).isoformat(timespec="seconds"), *(cell.strip() for cell in cells)])


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(guarded, cells))
    return line.getvalue()
