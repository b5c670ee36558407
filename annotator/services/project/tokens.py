"""API tokens. Only their digests are stored, so a copy of the database signs nobody in."""

import hashlib
import secrets

from django.contrib.auth.models import User

from annotator.models import Token

# Lets a scanner for leaked secrets know one when it sees it.
PREFIX = "goldread_"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(user: User, purpose: str = "") -> str:
    secret = PREFIX + secrets.token_hex(24)
    user.tokens.create(digest=_digest(secret), ending=secret[-4:], purpose=purpose)
    return secret


def owner(secret: str) -> User | None:
    token = Token.objects.filter(digest=_digest(secret), user__is_active=True).select_related("user").first()
    return token.user if token else None
