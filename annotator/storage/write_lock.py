"""SQLite has one write lock. These hold it briefly, let readers have it first, and avoid waiting for it."""

import fcntl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.backends.signals import connection_created
from django.db.models import QuerySet

T = TypeVar("T")

BUSY = "The database is busy with a long change, such as an import. Try again in a minute."

# Longer than anyone's save takes, and shorter than a person notices.
_MOMENT_SECONDS = 0.25
_PIECE_SECONDS = 0.1
_CHECKPOINT_SECONDS = 2
_SMALLEST_PIECE, _LARGEST_PIECE = 100, 5000
_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


def pieces(values: Iterable[T]) -> Iterator[list[T]]:
    """Lists for one brief transaction each. Their length follows how long the loop took over the last."""
    iterator, size = iter(values), _SMALLEST_PIECE
    while piece := list(islice(iterator, size)):
        started = time.monotonic()
        yield piece
        fitting = size * _PIECE_SECONDS / max(time.monotonic() - started, 1e-6)
        size = int(max(_SMALLEST_PIECE, min(fitting, 4 * size, _LARGEST_PIECE)))


def delete_in_pieces(rows: QuerySet[Any]) -> None:
    """Oldest first."""
    for piece in pieces(list(rows.order_by("pk").values_list("pk", flat=True))):
        rows.model._base_manager.filter(pk__in=piece).only("pk").delete()


# SQLite keeps no queue: a waiting writer sleeps and tries again, and may miss every gap between a job's
# transactions. So requests that write share the lock of a file, and a job waits until none of them has it.


def _turns() -> BinaryIO:
    return Path(settings.HOME, ".turns.lock").open("ab")


def _takes_the_lock(sql: str) -> bool:
    return (
        connection.vendor == "sqlite" and sql.startswith(_WRITES) and not connection.connection.in_transaction
    )


class _Turn:
    """Taken at the first write, and held until it is given up."""

    def __init__(self) -> None:
        self._held, self._is_wanted = ExitStack(), True

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self._is_wanted and _takes_the_lock(sql):
            with suppress(OSError):
                fcntl.flock(self._held.enter_context(_turns()), fcntl.LOCK_SH | fcntl.LOCK_NB)
                self._is_wanted = False
        return execute(sql, *arguments)

    def close(self) -> None:
        self._is_wanted = False
        self._held.close()


@contextmanager
def going_first() -> Iterator[None]:
    """For a request, above all: from its first write to its end, jobs begin no new transaction."""
    with closing(_Turn()) as turn, connection.execute_wrapper(turn):
        yield


@contextmanager
def giving_way() -> Iterator[None]:
    """For a job, a command, or a request that writes in pieces, which loses its turn.

    It waits a moment at most, so that a stream of requests cannot stop it.
    """
    for wrapper in connection.execute_wrappers:
        if isinstance(wrapper, _Turn):
            wrapper.close()
    went_on = 0.0

    def give_way(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        nonlocal went_on
        # A run of tiny writes counts as one.
        if _takes_the_lock(sql) and (now := time.monotonic()) > went_on + _PIECE_SECONDS / 4:
            while _someone_goes_first() and time.monotonic() < now + _MOMENT_SECONDS:
                time.sleep(0.002)
            went_on = time.monotonic()
        return execute(sql, *arguments)

    with connection.execute_wrapper(give_way):
        yield


def _someone_goes_first() -> bool:
    try:
        with _turns() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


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


def checkpoint_on_the_side() -> None:
    """For a web process. Else whichever save fills SQLite's log copies all of it into the database's file.

    After a long export has kept the log from being emptied, that takes seconds.
    """
    if connection.vendor != "sqlite":
        return

    def keep_copying() -> None:
        while True:
            time.sleep(_CHECKPOINT_SECONDS)
            with suppress(DatabaseError):
                _execute("PRAGMA wal_checkpoint(PASSIVE)")

    connection_created.connect(lambda **_: _execute("PRAGMA wal_autocheckpoint=0"), weak=False)
    threading.Thread(target=keep_copying, daemon=True).start()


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
