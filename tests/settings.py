"""The product's settings, in a scratch home."""

import atexit
import gc
import os
import shutil
import tempfile

os.environ["GOLDREAD_HOME"] = tempfile.mkdtemp(prefix="goldread-tests-")
atexit.register(shutil.rmtree, os.environ["GOLDREAD_HOME"], ignore_errors=True)
# Tests run side by side, and a library's threads would spin while they wait for a busy core.
os.environ["OMP_NUM_THREADS"] = "1"
# Playwright runs an event loop in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# As in the `goldread` command: the default has the collector search torch's objects again and again.
gc.set_threshold(100_000)

from annotator.settings import *  # noqa: F403
from annotator.settings import DATABASES, HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client lists all static files.
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: threads lock an in-memory database differently.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
