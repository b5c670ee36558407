"""A project's admin gives a member a new password, unless that would open more than the admin has."""

import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from annotator.models import Membership, Project
from mlcore.errors import Refusal


@transaction.atomic
def reset(member: Membership, admin: User) -> str:
    """Returns the new password. The member's sessions end with the old one."""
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
