"""SQLite has one write lock, which an import or another program may hold for long. These avoid the wait."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as at one moment, and nobody's save waits. Only for reading."""
    if connection.in_atomic_block:
        yield
        return
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            # `atomic` would begin IMMEDIATE, which takes the one write lock.
            _execute("BEGIN DEFERRED")
            stack.callback(_execute, "ROLLBACK")
        else:
            stack.enter_context(transaction.atomic())
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
