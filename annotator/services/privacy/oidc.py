"""Signing in through OpenID Connect: the code flow with PKCE, and which account a person has.

Only the provider's subject counts. Users can often choose their name and e-mail address there.
"""

from functools import cache
from typing import Any
from urllib.parse import quote_plus

import jwt
import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousOperation
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.views import OIDCAuthenticationRequestView

from annotator.models import Identity
from mlcore.errors import Refusal

LONGEST_SUBJECT = 255
# The last two: an answer that lacks a field, or is no JSON object.
FAILURES = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError, TypeError)
_TIMEOUT_SECONDS = 10
_CLOCK_DRIFT_SECONDS = 60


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


def ask(request: HttpRequest) -> HttpResponse:
    """Sends the browser to the provider."""
    response: HttpResponse = _Question().get(request)
    return response


def answer(request: HttpRequest) -> dict[str, Any] | None:
    """The person's claims. None if the provider refused, or this browser never asked."""
    asked = request.session.get("oidc_states", {}).pop(request.GET.get("state"), None)
    if asked is None:
        return None
    request.session.modified = True
    claims: dict[str, Any] | None = _Answer().authenticate(
        request, nonce=asked["nonce"], code_verifier=asked["code_verifier"]
    )
    return claims


@cache
def _discovered(issuer: str) -> Any:
    response = requests.get(
        f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=_TIMEOUT_SECONDS
    )
    response.raise_for_status()
    return response.json()


def _setting(name: str, default: object = None) -> object:
    provider = _discovered(settings.OIDC_ISSUER)
    return {
        "OIDC_OP_AUTHORIZATION_ENDPOINT": provider["authorization_endpoint"],
        "OIDC_OP_TOKEN_ENDPOINT": provider["token_endpoint"],
        "OIDC_OP_JWKS_ENDPOINT": provider["jwks_uri"],
        "OIDC_RP_CLIENT_ID": settings.OIDC_CLIENT_ID,
        "OIDC_RP_CLIENT_SECRET": settings.OIDC_CLIENT_SECRET,
        "OIDC_RP_SIGN_ALGO": "RS256",
        "OIDC_RP_SCOPES": "openid profile",
        "OIDC_AUTHENTICATION_CALLBACK_URL": "oidc-callback",
        "OIDC_USE_PKCE": True,
        "OIDC_TOKEN_USE_BASIC_AUTH": True,
        "OIDC_TIMEOUT": _TIMEOUT_SECONDS,
    }.get(name, default)


class _Question(OIDCAuthenticationRequestView):  # type: ignore[misc]
    get_settings = staticmethod(_setting)


class _Answer(OIDCAuthenticationBackend):  # type: ignore[misc]
    get_settings = staticmethod(_setting)

    def get_token(self, payload: dict[str, str]) -> Any:
        """The library's own does not form-encode the Basic credentials, as RFC 6749, 2.3.1 wants."""
        client = quote_plus(payload["client_id"]), quote_plus(payload.pop("client_secret"))
        response = requests.post(self.OIDC_OP_TOKEN_ENDPOINT, payload, auth=client, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        return response.json()

    def get_payload_data(self, token: str, key: jwt.PyJWK) -> Any:
        """The library's own checks neither who issued the token nor for whom."""
        return jwt.decode(
            token,
            key,
            algorithms=["RS256"],
            issuer=_discovered(settings.OIDC_ISSUER)["issuer"],
            audience=settings.OIDC_CLIENT_ID,
            leeway=_CLOCK_DRIFT_SECONDS,
            options={"require": ["sub", "exp"]},
        )

    def get_or_create_user(self, _access_token: str, _id_token: str, claims: Any) -> Any:
        """The library's own would match by e-mail address, and make accounts."""
        return claims
