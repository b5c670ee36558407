"""Accounts, their passwords, and their roles in a project."""

import secrets
from collections.abc import Collection

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from annotator.models import Membership, Project, Role
from annotator.services.reading import queue, seats
from mlcore.errors import Refusal


@transaction.atomic
def enrol(
    name: str, project: Project | None, roles: Collection[str], password: str | None = None
) -> str | None:
    """Add roles to an account, making it if needed. Returns the password if one was generated.

    With no project, the admin role is the right to create projects.
    """
    if project is None and set(roles) != {Role.ADMIN}:
        raise Refusal("Readers and adjudicators belong to a project. Name it with --project.")
    user = User.objects.filter(username__iexact=name).first()
    generated = None
    if user is None:
        user = User(username=name)
        if password is None:
            password = generated = secrets.token_urlsafe(12)
    elif user.username != name:
        raise Refusal(f"There is an account '{user.username}'. Write it that way, or choose another name.")
    user.is_staff |= project is None
    try:
        if password is not None:
            validate_password(password, user)
            user.set_password(password)
        user.full_clean()
    except ValidationError as error:
        raise Refusal(f"Cannot save the account '{name}'. {' '.join(error.messages)}") from None
    user.save()
    if project:
        project.members.update_or_create(user=user, defaults={f"is_{role}": True for role in roles})
    return generated


@transaction.atomic
def set_roles(member: Membership, roles: Collection[str]) -> int:
    """No roles removes the member. Their readings stay, and the reports that they held are freed.

    Returns how many of a pilot's reports became gold, having all the readings that the project asks for.
    """
    project = member.project
    project.lock()
    if Role.ADMIN not in roles and not project.members.filter(is_admin=True).exclude(pk=member.pk).exists():
        raise Refusal("A project needs an admin. Make someone else an admin first.")
    for role in Role:
        setattr(member, f"is_{role}", role in roles)
    settled = queue.fit_seats(project, project.items.filter(pk__in=seats.vacate(member)))
    if roles:
        member.save()
    else:
        member.delete()
    return settled


@transaction.atomic
def reset_password(member: Membership, admin: User) -> str:
    """Give a member a new password and return it, unless that would open more than the admin has.

    The member's sessions end with the old one.
    """
    user = User.objects.select_for_update(no_key=True).get(pk=member.user_id)
    if user == admin:
        raise Refusal("Change your own password by clicking your name at the top of the page.")
    if hasattr(user, "identity") or not user.has_usable_password():
        raise Refusal(f"{user.username} signs in through your organisation, and has no password here.")
    if user.is_staff or user.is_superuser or _works_beyond(user, admin):
        raise Refusal(
            f"The account {user.username} reaches beyond the projects that you manage. "
            f"Ask whoever runs the server for: goldread changepassword {user.username}"
        )
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save(update_fields=["password"])
    return password


def _works_beyond(user: User, admin: User) -> bool:
    managed = admin.memberships.filter(is_admin=True).values("project")
    # A former member's name stands on their readings, and that project may take them back.
    theirs = Q(pk__in=user.memberships.values("project")) | Q(pk__in=user.readings.values("project"))
    return Project.objects.filter(theirs).exclude(pk__in=managed).exists()
