"""Who may open a project's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from annotator.models import Membership, Project, Role
from mlcore.errors import Refusal

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class ProjectRequest(UserRequest):
    project: Project
    member: Membership


def signed_in(view: View) -> View:
    @wraps(view)
    @never_cache
    def checked(request: UserRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        # A script would follow a redirect and take the sign-in page for its answer.
        return HttpResponse(status=401) if request.htmx else redirect_to_login(request.get_full_path())

    return checked


def for_members(view: View) -> View:
    """Takes the route's `name` and sets `request.project` and `request.member`. Outsiders get a 404.

    A Refusal that the view leaves uncaught is shown on the page that the user came from.
    """

    @signed_in
    @wraps(view)
    def checked(request: ProjectRequest, name: str, **arguments: Any) -> HttpResponseBase:
        members = Membership.objects.select_related("project")
        request.member = get_object_or_404(members, project__name=name, user=request.user)
        request.project = request.member.project
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return _refuse(request, refusal)

    return checked


def _for_roles(*roles: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @for_members
        @wraps(view)
        def checked(request: ProjectRequest, **arguments: Any) -> HttpResponseBase:
            if not set(roles).intersection(request.member.roles):
                raise PermissionDenied
            return view(request, **arguments)

        return checked

    return decorate


for_admins = _for_roles(Role.ADMIN)
for_readers = _for_roles(Role.READER, Role.ADJUDICATOR)


def _refuse(request: ProjectRequest, refusal: Refusal) -> HttpResponse:
    if request.htmx:
        return HttpResponse(str(refusal), status=422, content_type="text/plain; charset=utf-8")
    messages.error(request, str(refusal))
    origin = request.headers.get("Referer", "")
    # Sending a refused GET back to its origin could loop.
    if request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host()):
        return redirect(origin)
    return redirect(request.project)
