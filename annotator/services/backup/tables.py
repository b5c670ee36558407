"""Tables as JSON lines, and back."""

import datetime
import json
import re
from base64 import b64encode
from collections.abc import Iterator
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection, models
from django.db.models import Max
from django.db.models.functions import Cast

from annotator.models.hiding import shown
from annotator.services.backup.manifest import TableShape
from annotator.storage import storable
from annotator.storage.bulk import chunks

# They describe running processes. Without its sessions, a backup also signs nobody in.
# "share" is what older backups' migrations call a shard.
_FLEETING = ("sessions.session", "annotator.worker", "annotator.shard", "annotator.share")
# Made anew by a restore.
_DERIVED = ("annotator.stamp",)
# Fields whose values JSON holds as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.JSONField)
# SQLite stores a NUL or half a surrogate pair, and PostgreSQL does not.
_MAY_BE_UNSTORABLE = re.compile(rb"\\u(0000|d[89a-f])")

TableModel = type[models.Model]


def stored_in(registry: Apps) -> dict[str, TableModel]:
    return {
        model._meta.label_lower: model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.managed
        and not model._meta.proxy
        and model._meta.label_lower not in _FLEETING + _DERIVED
    }


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def dump(model: TableModel, out: IO[bytes]) -> TableShape:
    fields, as_json = model._meta.local_concrete_fields, models.JSONField()
    # JSON is copied as it is stored, whatever its field would make of it.
    values = [Cast(it.name, as_json) if isinstance(it, models.JSONField) else it.attname for it in fields]
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    for rows in chunks(shown(model._base_manager.order_by("pk")).values_list(*values).iterator()):
        out.write("".join(f"{encode(row)}\n" for row in rows).encode())
        count += len(rows)
    return TableShape(columns=[it.attname for it in fields], rows=count)


def read(model: TableModel, table: TableShape, lines: IO[bytes]) -> Iterator[dict[str, Any]]:
    fields = [field for field in model._meta.local_concrete_fields if not isinstance(field, _PLAIN)]
    for line in lines:
        values = json.loads(line)
        if connection.vendor == "postgresql" and _MAY_BE_UNSTORABLE.search(line):
            values = _storable(values)
        row = dict(zip(table.columns, values, strict=True))
        yield row | {it.attname: it.to_python(row[it.attname]) for it in fields if it.attname in row}


def _storable(value: Any) -> Any:
    """One character for another, so that offsets hold."""
    if isinstance(value, dict):
        return {_storable(key): _storable(it) for key, it in value.items()}
    if isinstance(value, list):
        return [_storable(it) for it in value]
    return storable.mended(value) if isinstance(value, str) else value


def load(model: TableModel, rows: Iterator[dict[str, Any]]) -> int:
    """`model` must come from a migration's state, since this changes its fields."""
    for field in model._meta.local_concrete_fields:
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False
    return sum(len(model._base_manager.bulk_create(model(**row) for row in some)) for some in chunks(rows))


def last_ids(registry: Apps) -> dict[str, int]:
    return {
        label: model._base_manager.aggregate(last=Max("pk", default=0))["last"]
        for label, model in stored_in(registry).items()
        if model._meta.auto_field
    }


def continue_ids(registry: Apps, used: dict[str, int]) -> None:
    """New rows get ids that neither the backup nor `used` holds, so an open page never means another row."""
    with connection.cursor() as cursor:
        for label, last in last_ids(registry).items():
            meta, last = registry.get_model(label)._meta, max(last, used.get(label, 0))
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [meta.db_table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [meta.db_table, last])
            else:
                statement = "SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)"
                cursor.execute(statement, [meta.db_table, meta.pk.column, last + 1])
