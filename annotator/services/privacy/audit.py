"""Who signed in, saw which reports, took files out and changed things."""

import csv
import datetime
import io
import os
import pwd
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core import serializers
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Left, Length, Replace
from django.http import HttpRequest
from django.utils import timezone
from filelock import FileLock, Timeout

from annotator.models import AuditEvent, Project, Report
from annotator.services import disk, storable, write_lock
from annotator.services.chunks import chunks
from annotator.services.privacy.pseudonyms import deidentifier
from mlcore.formats.formulas import guarded

COLUMNS = ("at", "kind", "user", "origin", "project", "action", "detail", "reports")
# A spreadsheet's cell holds 32,767 characters.
IDS_A_ROW = 400
_WAITING = "audit-waiting"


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
    return AuditEvent(
        kind=kind,
        user=request.user.get_username() if user is None else user,
        project=project.name if project else _storable(asked_for)[:60],
        origin=request.META.get("REMOTE_ADDR", "")[:60],
        action=route.view_name if route else "",
        detail=_storable(" ".join(filter(None, details))),
        reports=_listed(reports),
    )


def _listed(ids: Iterable[str]) -> str:
    lines = "\n".join(dict.fromkeys(ids))
    return lines and f"\n{lines}\n"


def store(events: list[AuditEvent]) -> None:
    """While the database is busy they wait in a file, so that reading goes on and is still recorded."""
    if events and not write_lock.unless_busy(lambda: AuditEvent.objects.bulk_create(events)):
        folder = Path(settings.HOME, _WAITING)
        folder.mkdir(exist_ok=True)
        with disk.replacing(folder / f"{timezone.now():%Y%m%d%H%M%S%f}-{uuid.uuid4().hex}.json") as file:
            file.write(serializers.serialize("json", events).encode())


def store_waiting() -> None:
    folder = Path(settings.HOME, _WAITING)
    if settings.HOME_IS_READ_ONLY or not any(folder.glob("*.json")):
        return
    with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=1):
        files = sorted(folder.glob("*.json"))
        events = [it.object for file in files for it in serializers.deserialize("json", file.read_text())]
        if write_lock.unless_busy(lambda: AuditEvent.objects.bulk_create(events)):
            for file in files:
                file.unlink()


def record_command(kind: str, command: str, project: str, detail: str, reports: Iterable[str] = ()) -> None:
    store_waiting()
    user = str(os.getuid())
    # A container's user may have no name.
    with suppress(KeyError):
        user = pwd.getpwuid(os.getuid()).pw_name
    logged = AuditEvent(
        kind=kind,
        user=user,
        project=_storable(project)[:60],
        origin="command line",
        action=command,
        detail=_storable(detail),
        reports=_listed(reports),
    )
    store([logged])


def _storable(text: str) -> str:
    return storable.mended(text)[:500]


def of_project(project: Project) -> QuerySet[AuditEvent]:
    """A backup takes out every project."""
    return AuditEvent.objects.filter(Q(project=project.name) | Q(action="backup"))


def visible_to(admin: User, project: Project) -> QuerySet[AuditEvent]:
    """The project's events and the sign-ins of all who are or were its members.

    A site's admin sees every event with no project.
    """
    store_waiting()
    theirs = Q() if admin.is_staff else Q(user__in=_ever_members(project))
    return of_project(project) | AuditEvent.objects.filter(theirs, project="")


def _ever_members(project: Project) -> set[str]:
    changes = AuditEvent.objects.filter(project=project.name, kind=AuditEvent.Kind.CHANGE)
    details = changes.filter(detail__contains="username=").values_list("detail", flat=True)
    named = {name for detail in details for name in re.findall(r"\busername=(\S+)", detail)}
    return named.union(project.members.values_list("user__username", flat=True))


def narrowed(
    events: QuerySet[AuditEvent],
    project: Project | None = None,
    *,
    kind: str = "",
    user: str = "",
    report: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
) -> QuerySet[AuditEvent]:
    if report:
        key = deidentifier().report_key(report)
        # A backup lists no reports, as it holds all that had come by then.
        had_come = Report.objects.filter(external_id__in=[report, key], batch__created_at__lt=OuterRef("at"))
        had_come = had_come.filter(project=project) if project else had_come
        events = events.filter(_naming(report) | _naming(key) | Q(Exists(had_come), action="backup"))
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
    for at, *cells, reports in events.order_by("at", "pk").values_list(*COLUMNS).iterator(100):
        time = timezone.localtime(at).isoformat(timespec="seconds")
        for ids in chunks(reports.strip("\n").split("\n"), IDS_A_ROW):
            yield _line([time, *(cell.strip() for cell in cells), "\n".join(ids)])


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(guarded, cells))
    return line.getvalue()


def newest_first(events: QuerySet[AuditEvent]) -> QuerySet[AuditEvent]:
    """For a page: an export may name a million reports, so only the first ids and their number are read."""
    breaks = Length("reports") - Length(Replace("reports", Value("\n"), Value("")))
    brief = events.defer("reports").annotate(first_reports=Left("reports", 1000), line_breaks=breaks)
    return brief.order_by("-at", "-pk")
