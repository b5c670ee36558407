"""Leaves out of every query the rows of an import that is being stored or taken back piece by piece.

Only SQLite needs this, and at most one batch is hidden at a time: see `services.archive.staging`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from django.apps import apps
from django.db import connection, models

M = TypeVar("M", bound=models.Model)

_OF_BATCH = "(SELECT {} FROM annotator_batch WHERE hidden_from IS NOT NULL)"
# Reports go by their ids, which every index holds, so that no count has to read the table.
_IS_HIDDEN = {
    "report": f"BETWEEN {_OF_BATCH.format('hidden_from')} AND {_OF_BATCH.format('hidden_to')}",
    "batch": f"= {_OF_BATCH.format('id')}",
    "answerset": f"IN (SELECT id FROM annotator_answerset WHERE batch_id = {_OF_BATCH.format('id')})",
}
_sees_hidden = ContextVar("sees_hidden", default=False)


@contextmanager
def seeing_hidden() -> Iterator[None]:
    """As a transaction sees its own changes."""
    token = _sees_hidden.set(True)
    try:
        yield
    finally:
        _sees_hidden.reset(token)


def shown(rows: models.QuerySet[M]) -> models.QuerySet[M]:
    if connection.vendor != "sqlite" or _sees_hidden.get():
        return rows
    return rows.filter(*_conditions(rows.model._meta.label))


@cache
def _conditions(label: str) -> list[models.Func]:
    meta = apps.get_model(label)._meta
    columns = {it.related_model._meta.model_name: it.attname for it in meta.fields if it.related_model}
    if meta.model_name in ("report", "batch"):
        columns[meta.model_name] = "id"
    # What a batch says of an older report is written and deleted at once.
    if "report" in columns:
        columns.pop("batch", None)
    return [
        models.Func(
            column, template=f"(%(expressions)s {test}) IS NOT TRUE", output_field=models.BooleanField()
        )
        for table, test in _IS_HIDDEN.items()
        if (column := columns.get(table))
    ]


class ShownManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return shown(super().get_queryset())
