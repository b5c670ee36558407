from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction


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
