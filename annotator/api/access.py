"""Who may make a call: a token stands for its user, with that user's roles."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.errors import HttpError
from ninja.security import HttpBearer

from annotator.models import Membership, Role
from annotator.services.project import tokens

ADMINS = (Role.ADMIN,)
READERS = (Role.READER, Role.ADJUDICATOR)


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.owner(token):
            request.user = user
        return user


def member_of(request: HttpRequest, roles: tuple[Role, ...], **project: object) -> Membership:
    """The caller's place in the project that these lookups find. An outsider gets a 404."""
    members = Membership.objects.select_related("project", "user")
    lookups = {f"project__{name}": value for name, value in project.items()}
    member = get_object_or_404(members, user=request.user, **lookups)
    # For the audit log.
    vars(request)["project"] = member.project
    if not set(roles).intersection(member.roles):
        raise HttpError(403, f"This needs the role {' or '.join(roles)}. Ask an admin of the project for it.")
    return member
