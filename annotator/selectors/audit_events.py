"""The audit log, as those who may read it see it."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Iterator

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Left, Length, Replace
from django.utils import timezone

from annotator.models import AuditEvent, Project, Report
from annotator.selectors.patient_keys import deidentifier
from annotator.storage.bulk import chunks
from mlcore.formats import guarded

COLUMNS = ("at", "kind", "user", "origin", "project", "action", "detail", "reports")
# A spreadsheet's cell holds 32,767 characters.
IDS_A_ROW = 400


def of_project(project: Project) -> QuerySet[AuditEvent]:
    """A backup takes out every project."""
    return AuditEvent.objects.filter(Q(project=project.name) | Q(action="backup"))


def visible_to(admin: User, project: Project) -> QuerySet[AuditEvent]:
    """The project's events and the sign-ins of all who are or were its members.

    A site's admin sees every event with no project.
    """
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
        events = events.filter(naming(report) | naming(key) | Q(Exists(had_come), action="backup"))
    lookups = {
        "kind": kind,
        "user__iexact": user,
        "at__date__gte": since,
        "at__date__lte": until,
    }
    return events.filter(**{lookup: value for lookup, value in lookups.items() if value})


def naming(report_id: str) -> Q:
    return Q(reports__contains=f"\n{report_id}\n")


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
