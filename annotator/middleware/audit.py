"""Fills the audit log from what each request did, so that no view can forget to."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import auth
from django.contrib.auth.models import User
from django.db import connection
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import ResolverMatch

from annotator.models import AuditEvent, Project
from annotator.services.background import job_files
from annotator.services.privacy import audit

Kind = AuditEvent.Kind

# A page names each report that it shows: on the reading sheet, or in a link to the report's own page.
_SHOWN = re.compile(rb'data-report-id="([^"]*)"|<a href="/p/[\w-]+/reports/\d+/"[^>]*>([^<]*)<')
# Holding a report for a reader changes nothing that lasts.
_WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(?:auth_user|annotator_(?!seat|auditevent))')
_SIGN_IN_ROUTES = {"login", "oidc-connect"}
# Their values are chosen from a list, never typed.
_CHOICES = ("action", "what", "format", "roles", "deidentify", "gold")


class AuditLog:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        wrote = False

        def watch(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
            nonlocal wrote
            wrote = wrote or bool(_WRITE.match(sql))
            return execute(sql, *arguments)

        with connection.execute_wrapper(watch):
            response = self.respond(request)
        if request.resolver_match and response.status_code < 500:
            changed = (
                wrote and request.method != "GET" and request.resolver_match.url_name not in _SIGN_IN_ROUTES
            )
            # If this fails, so does the request: no report is shown unrecorded.
            audit.store(list(_events(request, request.resolver_match, response, changed)))
        return response


def _events(
    request: HttpRequest, route: ResolverMatch, response: HttpResponseBase, changed: bool
) -> Iterator[AuditEvent]:
    project: Project | None = getattr(request, "project", None)
    status = response.status_code
    if status == 401 and "Authorization" in request.headers:
        yield audit.event(request, Kind.FAILED_SIGN_IN, user="", detail="unknown token")
    is_outsider = status == 404 and "name" in route.kwargs and not project
    if (status == 403 or is_outsider) and request.user.is_authenticated:
        yield audit.event(request, Kind.DENIED)
    if status >= 400:
        return
    if changed:
        chosen = [
            f"{name}={value}"
            for name in _CHOICES
            for value in request.POST.getlist(name)[:3]
            if re.fullmatch(r"[a-z_-]{1,30}", value)
        ]
        addressed = audit.noted(request).addressed or _addressed(project, route)
        yield audit.event(request, Kind.CHANGE, reports=addressed, detail=" ".join(chosen))
    if response.get("Content-Disposition", "").startswith("attachment"):
        name = response["Content-Disposition"].partition("; ")[2]
        held = [*audit.noted(request).reports, *_downloaded(project, route)]
        yield audit.event(request, Kind.EXPORT, reports=held, detail=name)
    elif status in (200, 204) and project:
        shown = [*audit.noted(request).reports, *_in_page(response)]
        if route.url_name == "report":
            shown = _addressed(project, route)
        if shown or route.url_name == "import-preview":
            yield audit.event(request, Kind.VIEW, reports=shown)


def _addressed(project: Project | None, route: ResolverMatch) -> list[str]:
    """The report that the address names."""
    for argument, lookup in ("report_id", "pk"), ("item_id", "items"), ("note_id", "notes"):
        if project and argument in route.kwargs:
            reports = project.reports.filter(**{lookup: route.kwargs[argument]})
            return list(reports.values_list("external_id", flat=True))
    return []


def _downloaded(project: Project | None, route: ResolverMatch) -> list[str]:
    job = project.jobs.get(pk=route.kwargs["job_id"]) if project and "job_id" in route.kwargs else None
    return job_files.report_ids(job) if job else []


def _in_page(response: HttpResponseBase) -> list[str]:
    if not isinstance(response, HttpResponse) or not response.get("Content-Type", "").startswith("text/html"):
        return []
    return [html.unescape((sheet or link).decode()) for sheet, link in _SHOWN.findall(response.content)]


@receiver(auth.user_logged_in)
def _signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    audit.event(request, Kind.SIGN_IN, user=user.username).save()


@receiver(auth.user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        audit.event(request, Kind.SIGN_OUT, user=user.username).save()
        audit.noted(request).details.clear()


@receiver(auth.user_login_failed)
def _failed(request: HttpRequest, credentials: dict[str, str], **_: Any) -> None:
    # What is no account's name may be a password, typed in the wrong field.
    name = credentials.get("username", "")
    known = User.objects.filter(username=name).exists()
    audit.event(request, Kind.FAILED_SIGN_IN, user=name if known else "").save()
