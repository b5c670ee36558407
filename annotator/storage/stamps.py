"""Tells which blocks of reports have changed. Triggers note each write, so no service can forget to."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Sum

from annotator.models import Stamp

# A block holds the reports whose primary keys differ only in so many bits.
BLOCK_BITS = 14


class Source(NamedTuple):
    """A watched table, with its columns for a row's owner and report."""

    table: str
    # Empty: all its rows have the owner 0.
    owner: str
    report: str

    def place(self, row: str) -> str:
        """The SQL for a row's owner and block."""
        return f"{f'{row}.{self.owner}' if self.owner else 0} AS o, {row}.{self.report} >> {BLOCK_BITS} AS b"


REPORTS = Source("annotator_report", "project_id", "id")
PREDICTIONS = Source("annotator_prediction", "round_id", "report_id")
TEXTS = Source("annotator_searchtext", "", "report_id")
_SOURCES = REPORTS, PREDICTIONS, TEXTS
_ROWS = {"insert": ["new"], "update": ["old", "new"], "delete": ["old"]}


def current(source: Source, owner: int) -> dict[int, int]:
    """By block, in order. A block without a stamp has no rows."""
    rows = Stamp.objects.filter(source=source.table, owner=owner).values_list("block")
    return {block: int(stamp) for block, stamp in rows.annotate(Sum("token")).order_by("block")}


def report_range(block: int) -> tuple[int, int]:
    """The first and the last primary key that it may hold."""
    return block << BLOCK_BITS, ((block + 1) << BLOCK_BITS) - 1


def watch() -> None:
    """Put the triggers in place if any is missing, as after SQLite has altered a table. All is then new."""
    wanted = {_name(source, event) for source in _SOURCES for event in _ROWS}
    if wanted <= _triggers() or Stamp._meta.db_table not in connection.introspection.table_names():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        unwatch()
        Stamp.objects.all().delete()
        for source in _SOURCES:
            for statement in _create_triggers(source):
                cursor.execute(statement)
            cursor.execute(_stamp(source, f"SELECT DISTINCT {source.place('t')} FROM {source.table} t"))


def unwatch() -> None:
    drop = "TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "FUNCTION IF EXISTS {} CASCADE"
    with connection.cursor() as cursor:
        for source in _SOURCES:
            for event in _ROWS:
                cursor.execute(f"DROP {drop.format(_name(source, event))}")


def _name(source: Source, event: str) -> str:
    return f"{source.table}_stamp_{event}"


def _triggers() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
        return {name for (name,) in cursor.fetchall()}


def _create_triggers(source: Source) -> Iterator[str]:
    for event, rows in _ROWS.items():
        name = _name(source, event)
        start = f"CREATE TRIGGER {name} AFTER {event} ON {source.table}"
        if connection.vendor == "sqlite":
            yield f"{start} BEGIN {''.join(_stamp(source, f'SELECT {source.place(it)}') for it in rows)} END"
            continue
        places = " UNION ".join(f"SELECT DISTINCT {source.place(f'{it}_rows')} FROM {it}_rows" for it in rows)
        body = f"BEGIN {_stamp(source, places)} RETURN NULL; END"
        yield f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $${body}$$"
        tables = " ".join(f"{it} TABLE AS {it}_rows" for it in rows)
        yield f"{start} REFERENCING {tables} FOR EACH STATEMENT EXECUTE FUNCTION {name}()"


def _stamp(source: Source, places: str) -> str:
    own = "0, abs(random() >> 8)" if connection.vendor == "sqlite" else "pg_backend_pid(), random() * 2 ^ 52"
    return (
        f"INSERT INTO {Stamp._meta.db_table} (source, owner, block, writer, token) "
        f"SELECT '{source.table}', o, b, {own} FROM ({places}) places WHERE o IS NOT NULL "
        "ON CONFLICT (source, owner, block, writer) DO UPDATE SET token = excluded.token;"
    )
