"""Recognises a full disk, whichever library met it, and keeps unfinished files from filling it."""

import atexit
import errno
import fcntl
import os
import shutil
import tempfile
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from mlcore.errors import Refusal

FULL = "The server's disk is full or cannot be written to. Free some space there, then try again."

_SYSTEM_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite says FULL only where a database or its log cannot grow, and never for a quota.
_SQLITE_CODES = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
_POSTGRESQL_CODE = "53100"
# Backups leave out what starts with a dot.
_SCRATCH = ".scratch"
_TRIAL_BYTES = 2**16


def is_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in _SYSTEM_CODES
        or getattr(error, "sqlite_errorname", None) in _SQLITE_CODES
        or getattr(error, "pgcode", None) == _POSTGRESQL_CODE
        # safetensors keeps only the system's words.
        or any(f"{os.strerror(code)} (os error {code})" in str(error) for code in _SYSTEM_CODES)
        or is_full(error.__context__)
    )


@contextmanager
def refusing_when_full() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_full(error) and not isinstance(error, Refusal):
            end_streams(error)
            raise Refusal(FULL) from error
        raise


def end_streams(error: BaseException | None) -> None:
    """A query that was being streamed must end while its connection is still open."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def has_room() -> bool:
    """By trying, since a quota or a disk gone read-only does not show in the free space."""
    with suppress(OSError), tempfile.TemporaryFile(dir=settings.HOME) as file:
        file.write(bytes(_TRIAL_BYTES))
        file.flush()
        return True
    return False


@cache
def scratch() -> Path:
    """This process's folder for temporary files. It is in the home, which is meant for patient data."""
    if settings.HOME_IS_READ_ONLY:
        return Path(tempfile.gettempdir())
    folder = Path(settings.HOME, _SCRATCH, uuid.uuid4().hex)
    folder.parent.mkdir(exist_ok=True)
    # Held until the process ends, however that happens.
    fcntl.flock(os.open(folder.with_suffix(".lock"), os.O_CREAT | os.O_WRONLY, 0o600), fcntl.LOCK_EX)
    folder.mkdir()
    atexit.register(_remove_scratch, folder)
    return folder


def clear_scratch() -> None:
    """Remove the temporary files of processes that were killed."""
    for folder in Path(settings.HOME, _SCRATCH).glob("*/"):
        if _is_abandoned(folder.with_suffix(".lock")):
            _remove_scratch(folder)


def _remove_scratch(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()


def _is_abandoned(path: Path) -> bool:
    with suppress(OSError), path.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Writes a file that appears only once it is whole. Without a `mode`, it keeps that of the old file."""
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}. Make it, or name another place.")
    # A scheduled backup has a new name each time, so all that killed commands left in the folder goes.
    for left in path.parent.glob(".*.goldread-partial"):
        if _is_abandoned(left) and left.stat().st_size:
            left.unlink(missing_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.goldread-partial")
    try:
        partial.touch(mode or 0o666)
        if mode is None and path.exists():
            shutil.copymode(path, partial)
        with partial.open("wb") as out:
            fcntl.flock(out, fcntl.LOCK_EX)
            yield out
            out.flush()
            os.fsync(out.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
