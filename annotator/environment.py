"""What the settings read from outside: variables, and the folder that holds everything Goldread stores."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("GOLDREAD_HOME") or user_data_path("goldread")).expanduser().resolve()
    # It holds patient data, so other accounts on the machine stay out.
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def is_read_only(*paths: Path) -> bool:
    return any(path.exists() and not os.access(path, os.W_OK) for path in paths)


def secret(path: Path) -> str:
    """The secret in this file, which is made on first use."""
    # Without the lock, which a read-only home would refuse.
    if path.exists() and (made := path.read_text()):
        return made
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def positive(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (number := float(os.environ.get(name) or default)) < 1e6:
            return number
    raise SystemExit(f"{name} is not understood. Give a number above 0, such as {default}.")


def listed(name: str) -> list[str]:
    return [entry.strip() for entry in os.environ.get(name, "").split(",") if entry.strip()]
