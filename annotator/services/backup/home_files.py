"""Which of the home's files a backup holds: all but those known not to matter."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import is_zipfile

from django.conf import settings
from django.db import connection

SAFETY_COPIES = "backups"
# Spare copies, earlier backups, and encoders as downloaded: a model folder has its own.
_LEFT_OUT = ("uploads", "exports", SAFETY_COPIES, "encoders", "lost+found")


def matters(name: str) -> bool:
    """`name` is relative to the home."""
    path, top = Path(settings.HOME, name), Path(name).parts[0]
    return not (
        top in _LEFT_OUT
        or top.startswith((".", "goldread.sqlite3", "broker.sqlite3"))
        or top.endswith(".lock")
        or (connection.vendor == "sqlite" and str(path).startswith(str(connection.settings_dict["NAME"])))
    )


def names() -> Iterator[str]:
    for top in sorted(settings.HOME.iterdir()):
        # A ZIP archive here is a backup that someone keeps in the home.
        if matters(top.name) and not is_zipfile(top):
            paths = sorted(top.rglob("*")) if top.is_dir() else [top]
            yield from (path.relative_to(settings.HOME).as_posix() for path in paths if path.is_file())
