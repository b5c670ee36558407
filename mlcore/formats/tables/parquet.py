"""Parquet files, read and written some rows at a time."""

import datetime
import json
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source, decoded, storable
from mlcore.formats.table import ROWS_A_BLOCK, Cells, Table
from mlcore.formats.tables.export_columns import Fields, Holds, columns_of

SIGNATURE = b"PAR1"
ROWS_A_GROUP = 10_000


def read(source: Source) -> Table:
    with _opened(source) as file:
        columns = file.schema_arrow.names
    return Table(source.name, columns, enumerate(_rows(source), 1), "row", nested=True)


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    import pyarrow
    from pyarrow import parquet

    with source.open() as opened:
        try:
            yield parquet.ParquetFile(opened)
        except (pyarrow.ArrowException, OSError, ValueError):
            raise Refusal(f"{source.name} is no Parquet file, or is damaged. Export it again.") from None


def _rows(source: Source) -> Iterator[Cells]:
    with _opened(source) as file:
        for batch in file.iter_batches(ROWS_A_BLOCK):
            yield from (_as_json(row, source) for row in batch.to_pylist())


def _as_json(value: Any, source: Source) -> Any:
    if isinstance(value, dict):
        # A column or a field is there for every row, whether or not the row has it.
        return {key: _as_json(it, source) for key, it in value.items() if it is not None}
    if isinstance(value, list | tuple):
        return [_as_json(it, source) for it in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bytes):
        value = decoded(value, source.options.code_page)
    return value if isinstance(value, int | None) else storable(str(value))


def write(objects: Iterable[Fields], out: BinaryIO, layout: ExportLayout) -> int:
    import pyarrow
    from pyarrow import parquet

    columns, types, rest, count = columns_of(layout), _types(), iter(objects), 0
    schema = pyarrow.schema([(column.name, types[column.holds]) for column in columns])
    with parquet.ParquetWriter(out, schema, compression="zstd") as writer:
        while rows := [[it.value(fields) for it in columns] for fields in islice(rest, ROWS_A_GROUP)]:
            cells = (
                _typed(it.holds, values) for it, values in zip(columns, zip(*rows, strict=True), strict=True)
            )
            writer.write_batch(pyarrow.record_batch(list(cells), schema))
            count += len(rows)
    return count


def _types() -> dict[Holds, Any]:
    from pyarrow import bool_, date32, dictionary, float64, int32, int64, list_, string, struct

    span = dict.fromkeys(("id", "label", "code", "state"), string())
    span |= {"ranges": list_(list_(int32())), "probability": float64(), "candidates": list_(string())}
    relation = dict.fromkeys(("label", "from", "to"), string()) | {"probability": float64()}
    return {
        Holds.TEXT: string(),
        Holds.STATE: dictionary(int32(), string()),
        Holds.DATE: date32(),
        Holds.COUNT: int64(),
        Holds.NUMBER: float64(),
        Holds.YES_OR_NO: bool_(),
        Holds.NAMES: list_(string()),
        Holds.NUMBERS: list_(float64()),
        Holds.SPANS: list_(struct(span)),
        Holds.RELATIONS: list_(struct(relation)),
    }


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _number(value: Any) -> float | None:
    # Older gold may hold an option where the scheme now has a number.
    return float(value) if isinstance(value, int | float) else None


_CONVERT: dict[Holds, Callable[[Any], Any]] = {
    Holds.TEXT: _text,
    Holds.STATE: _text,
    Holds.DATE: datetime.date.fromisoformat,
    Holds.NUMBER: _number,
}


def _typed(holds: Holds, values: Iterable[Any]) -> list[Any]:
    convert = _CONVERT.get(holds)
    return [None if it is None else convert(it) for it in values] if convert else list(values)
