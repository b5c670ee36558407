"""Django's settings. What an operator may change comes from the environment."""

import os
import socket
import ssl
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

import environ
from kombu.utils.url import parse_url

from annotator.environment import is_read_only, listed, open_home, positive, secret

# Who gets in, and over what.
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

try:
    HOME = open_home()
    SECRET_KEY = secret(HOME / "secret-key")
except OSError as error:
    raise SystemExit(
        f"Cannot use {error.filename}: {error.strerror}. Set GOLDREAD_HOME to a folder that you can write to."
    ) from None
HOME_IS_READ_ONLY = is_read_only(HOME)

_PACKAGE = Path(__file__).parent
# A wheel carries templates/, static/ and docs/ inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
MANUAL = _ASSETS / "docs"

INSTALLED_APPS = [
    "annotator",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.middleware.door.Door",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "annotator.middleware.audit.AuditLog",
    "annotator.middleware.idle.IdleTimeout",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "django.templatetags.static"],
        },
    }
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

if os.environ.get("DATABASE_URL"):
    _database = environ.Env().db("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "goldread.sqlite3"}
_on_sqlite = _database.get("ENGINE") == "django.db.backends.sqlite3"
_file = Path(_database.get("NAME", "")).absolute()
DATABASE_IS_READ_ONLY = _on_sqlite and is_read_only(_file, _file.parent)
if DATABASE_IS_READ_ONLY:
    # Without its log, SQLite would try to make one. With it, "immutable" would miss the latest saves.
    _mode = "mode=ro" if Path(f"{_file}-wal").exists() else "immutable=1"
    _database["NAME"] = f"{_file.as_uri()}?{_mode}"
elif _on_sqlite:
    # One writer at a time: take the lock at the start of a transaction, and wait for it.
    # FULL keeps a saved reading through a power cut.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000; "
        "PRAGMA journal_size_limit=100000000",
    }
elif _database.get("ENGINE") != "django.db.backends.postgresql":
    raise SystemExit("DATABASE_URL is not understood. Write it as postgres://USER:PASSWORD@HOST/DATABASE.")
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = os.environ.get("GOLDREAD_TIME_ZONE") or "UTC"
if TIME_ZONE != "UTC" and TIME_ZONE not in available_timezones():
    raise SystemExit("GOLDREAD_TIME_ZONE is not a time zone. Write it as Europe/Copenhagen, say.")

# A scheme of many labels sends one field a label, and a folder of reports one file a report.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
if not CELERY_BROKER_URL.startswith(("redis://", "rediss://", "redis+socket://", "sqla+")):
    raise SystemExit("CELERY_BROKER_URL is not understood. Write it as redis://HOST:6379/0.")
if CELERY_BROKER_URL.startswith("rediss://"):
    # Left alone, kombu checks no certificate. The address's own ssl_ options come on top of these.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED} | parse_url(CELERY_BROKER_URL).get("ssl", {})
    CELERY_BROKER_USE_SSL.setdefault("ssl_check_hostname", bool(CELERY_BROKER_USE_SSL["ssl_cert_reqs"]))
# A worker that is killed loses the messages that it had fetched.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = ["annotator.runtime.worker"]

# A token classifier that de-identification also asks: a folder, or a name on the model hub.
NAME_MODEL = os.environ.get("GOLDREAD_NAME_MODEL", "")

# The language model. It decides where patients' text goes, so no form can set it.
LLM_URL = os.environ.get("GOLDREAD_LLM_URL", "").strip()
LLM_MODEL = os.environ.get("GOLDREAD_LLM_MODEL", "").strip()
LLM_KEY = os.environ.get("GOLDREAD_LLM_KEY", "").strip()
LLM_TIMEOUT = positive("GOLDREAD_LLM_TIMEOUT_SECONDS", 120)
LLM_PARALLEL = max(int(positive("GOLDREAD_LLM_PARALLEL", 4)), 1)

# How long a report stays with a reader who has stopped working on it.
HOLD = timedelta(minutes=positive("GOLDREAD_HOLD_MINUTES", 15))
# Likewise for a report that was fetched ahead, once its page has stopped asking after it.
HOLD_AHEAD = min(HOLD, timedelta(minutes=1))
# How long a request waits for SQLite's write lock.
WRITE_PATIENCE = timedelta(seconds=15)
# How many processes of one worker share a round. None: one for each core.
CORES = max(int(positive("GOLDREAD_CORES", 1)), 1) if os.environ.get("GOLDREAD_CORES") else None
# How long a worker may be silent before it counts as gone.
WORKER_SILENCE = timedelta(seconds=positive("GOLDREAD_WORKER_SILENCE_SECONDS", 20))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "safe": {"()": "annotator.logs.PatientSafeFormatter", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
