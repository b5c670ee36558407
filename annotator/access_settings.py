"""The part of the settings that says who gets in, and over what."""

import os
import socket
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from annotator.environment import listed, positive

_ORIGINS = [urlsplit(origin) for origin in listed("GOLDREAD_TRUSTED_ORIGINS")]
if not all(origin.scheme in ("http", "https") and origin.hostname for origin in _ORIGINS):
    raise SystemExit("GOLDREAD_TRUSTED_ORIGINS is not understood. Write it as https://goldread.example.org.")
CSRF_TRUSTED_ORIGINS = [f"{origin.scheme}://{origin.netloc.lower()}" for origin in _ORIGINS]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", socket.gethostname(), *listed("GOLDREAD_ALLOWED_HOSTS")]
ALLOWED_HOSTS += [origin.hostname for origin in _ORIGINS if origin.hostname]

# A public address with TLS means that a proxy stands in front.
_HTTPS = any(origin.scheme == "https" for origin in _ORIGINS)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
# Waitress takes the client's address and scheme from this proxy's headers, and drops anyone else's.
_PROXY = os.environ.get("GOLDREAD_PROXY_ADDRESS") or ("127.0.0.1" if _HTTPS else "")
WAITRESS_PROXY: dict[str, Any] = (
    {"trusted_proxy": _PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"} if _PROXY else {}
)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        # The API's page draws its icons from data: addresses.
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
IDLE_LIMIT = timedelta(minutes=positive("GOLDREAD_IDLE_MINUTES", 30))

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By name alone, anyone could lock a colleague out. By address alone, one typist would lock out a ward.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_DISABLE_ACCESS_LOG = True

OIDC_ISSUER = os.environ.get("GOLDREAD_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("GOLDREAD_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("GOLDREAD_OIDC_CLIENT_SECRET", "")
if any(_OIDC := (OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET)) and not all(_OIDC):
    raise SystemExit(
        "OpenID Connect needs GOLDREAD_OIDC_ISSUER, GOLDREAD_OIDC_CLIENT_ID and GOLDREAD_OIDC_CLIENT_SECRET. "
        "Set all three, or none."
    )
