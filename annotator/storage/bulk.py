"""Many rows at a time. For a large import, `bulk_create` would spend most of the time on model instances."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

T = TypeVar("T")
_ROWS_A_STATEMENT = 500


def chunks(values: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Lists short enough for one SQL statement or one brief transaction."""
    iterator = iter(values)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], returning: Sequence[str] = ()
) -> list[Any]:
    """The values must be as the database takes them, with JSON and dates as text. No default is filled in."""
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    # SQLite's own mark spares Django the rewriting of thousands.
    mark = "?" if connection.vendor == "sqlite" else "%s"
    one_row = f"({', '.join([mark] * len(columns))})"
    end = f" RETURNING {', '.join(map(quote, returning))}" if returning else ""
    returned: list[Any] = []
    with connection.cursor() as cursor:
        for chunk in chunks(rows, _ROWS_A_STATEMENT):
            cursor.execute(start + ", ".join([one_row] * len(chunk)) + end, list(chain.from_iterable(chunk)))
            returned += cursor.fetchall() if returning else []
    return returned


def update(rows: Sequence[Model], names: Sequence[str]) -> None:
    """As `bulk_update`, which builds an expression for each value of each row."""
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field.name in names]
    changes = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    values = (
        [*(field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields), row.pk]
        for row in rows
    )
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(meta.db_table)} SET {changes} WHERE id = %s", list(values))


def update_statistics(rows_added: int, *models: type[Model]) -> None:
    """Until PostgreSQL knows that a small table has grown, its joins and key checks take quadratic time."""
    if connection.vendor == "postgresql" and rows_added >= _ROWS_A_STATEMENT:
        with connection.cursor() as cursor:
            tables = (connection.ops.quote_name(model._meta.db_table) for model in models)
            cursor.execute(f"ANALYZE {', '.join(tables)}")
