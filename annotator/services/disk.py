"""Recognises a full disk, whichever library met it."""

import errno
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from mlcore.errors import Refusal

FULL = "The server's disk is full or cannot be written to. Free some space there, then try again."

_SYSTEM_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite says FULL only where a database or its log cannot grow, and never for a quota.
_SQLITE_CODES = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
_POSTGRESQL_CODE = "53100"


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
            # A query that was being streamed must end while its connection is still open.
            traceback.clear_frames(error.__traceback__)
            raise Refusal(FULL) from error
        raise
