"""Ties an account to a person at the OpenID Connect provider.

Only the provider's subject counts. Users can often choose their name and e-mail address there.
"""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import Identity
from mlcore.errors import Refusal

LONGEST_SUBJECT = 255


def owner(subject: str) -> User | None:
    return User.objects.filter(identity__issuer=settings.OIDC_ISSUER, identity__subject=subject).first()


@transaction.atomic
def link(user: User, subject: str) -> None:
    """The password ends here, so that closing the account at the provider closes it in Goldread."""
    if not settings.OIDC_ISSUER:
        raise Refusal("No provider is set up. Set GOLDREAD_OIDC_ISSUER as it is set for the server.")
    if not 0 < len(subject) <= LONGEST_SUBJECT:
        raise Refusal(f"A subject has 1 to {LONGEST_SUBJECT} characters. Give the provider's 'sub' claim.")
    if (other := owner(subject)) and other != user:
        raise Refusal(f"That person is linked to the account '{other.username}'. Remove that link first.")
    Identity.objects.update_or_create(
        user=user, defaults={"issuer": settings.OIDC_ISSUER, "subject": subject}
    )
    user.set_unusable_password()
    user.save(update_fields=["password"])


def unlink(user: User) -> None:
    Identity.objects.filter(user=user).delete()
    # A new value, which also ends the account's sessions.
    user.set_unusable_password()
    user.save(update_fields=["password"])
