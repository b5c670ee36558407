import os
import ssl
from datetime import timedelta
from pathlib import Path
from zoneinfo import available_timezones

import environ
from kombu.utils.url import parse_url

from annotator.access_settings import *  # noqa: F403
from annotator.environment import positive
from annotator.home import is_read_only, open_home, secret

env = environ.Env()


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
    _database = env.db("DATABASE_URL")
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
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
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
CELERY_IMPORTS = ["annotator.tasks"]

# A token classifier that de-identification also asks: a folder, or a name on the model hub.
NAME_MODEL = os.environ.get("GOLDREAD_NAME_MODEL", "")

# How long a report stays with a reader who has stopped working on it.
HOLD = timedelta(minutes=positive("GOLDREAD_HOLD_MINUTES", 15))
# How long a request waits for SQLite's write lock.
WRITE_PATIENCE = timedelta(seconds=15)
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
