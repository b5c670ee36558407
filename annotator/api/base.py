"""What all calls share. A token stands for its user, with that user's roles."""

from dataclasses import fields
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, create_model, model_validator

from annotator.models import Membership, Role
from annotator.services.project import tokens
from annotator.storage import storable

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


class Body(BaseModel):
    # A misspelt field would otherwise be dropped, and its default taken in silence.
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _holds_only_text(cls, given: Any) -> Any:
        storable.check(given)
        return given


def body_like(options: Any, *, without: tuple[str, ...] = ()) -> Any:
    """A body with the fields and defaults of a dataclass."""
    kept: dict[str, Any] = {
        it.name: (it.type, it.default) for it in fields(options) if it.name not in without
    }
    return create_model(options.__name__, __base__=Body, **kept)
