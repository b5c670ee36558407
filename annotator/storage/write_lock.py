"""SQLite has one write lock, which an import or another program may hold for long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, transaction

BUSY = "The database is busy with a long change, such as an import. Try again in a minute."

# Longer than anyone's save takes, and shorter than a person notices.
_MOMENT_SECONDS = 0.25


def is_busy(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY") or is_busy(error.__context__)
    )


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    before: int | None = None

    # At the first query, so that whatever needs no database opens none.
    def shorten(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal before
        if before is None and connection.vendor == "sqlite":
            (before,) = connection.connection.execute("PRAGMA busy_timeout").fetchone()
            connection.connection.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
        return execute(*arguments)

    try:
        with connection.execute_wrapper(shorten):
            yield
    finally:
        if before is not None and connection.connection:
            connection.connection.execute(f"PRAGMA busy_timeout = {before}")


def unless_busy(write: Callable[[], object] = lambda: None) -> bool:
    """Make a change that nobody should wait for. Says whether it was made."""
    try:
        with waiting_at_most(_MOMENT_SECONDS), transaction.atomic():
            write()
    except DatabaseError as error:
        if is_busy(error):
            return False
        raise
    return True
