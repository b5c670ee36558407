"""Who signed in, saw which reports, took files out and changed things."""

import os
import pwd
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import serializers
from django.db.models import Value
from django.db.models.functions import Replace
from django.http import HttpRequest
from django.utils import timezone
from filelock import FileLock, Timeout

from annotator.models import AuditEvent, Job, Project
from annotator.selectors.audit_events import naming
from annotator.selectors.patient_keys import deidentifier
from annotator.storage import disk, storable, write_lock
from annotator.storage.bulk import chunks
from mlcore.llm import Server

_WAITING = "audit-waiting"


@dataclass
class Noted:
    reports: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)
    # The report that the address names, if the view has looked it up.
    addressed: list[str] = field(default_factory=list)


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
        reports=_listed(dict.fromkeys(reports)),
    )


def _listed(ids: Iterable[str]) -> str:
    # In pieces, since an export may name millions.
    lines = "\n".join(map("\n".join, chunks(ids)))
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
        events: list[Any] = [
            it.object for file in files for it in serializers.deserialize("json", file.read_text())
        ]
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


def record_sending(job: Job, server: Server, reports: Iterable[str]) -> None:
    """Before these reports, or a scheme's words alone, go to a language model."""
    logged = AuditEvent(
        kind=AuditEvent.Kind.EXPORT,
        user=job.author.username if job.author else "",
        project=job.project.name,
        origin="worker",
        action="language_model",
        detail=_storable(f"host={server.host} model={server.model} job={job.pk}"),
        reports=_listed(dict.fromkeys(reports)),
    )
    store([logged])


def _storable(text: str) -> str:
    return storable.mended(text)[:500]


def key_reports(project: Project, ids: Iterable[str]) -> None:
    """An id may give its patient away. Its key still lets the log say who saw that report."""
    hide = deidentifier()
    for it in ids:
        keyed = Replace("reports", Value(f"\n{it}\n"), Value(f"\n{hide.report_key(it)}\n"))
        AuditEvent.objects.filter(naming(it), project=project.name).update(reports=keyed)
