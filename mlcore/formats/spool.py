"""Records kept in a nameless temporary file, so that an import's size is not bound by the memory."""

import datetime
import marshal
from collections.abc import Iterator
from typing import IO, Any

from mlcore.records import Edition, Record, spans_as_json, spans_from_json


class Spool:
    """Records by id, each with its place in the files, in the order in which the ids first came."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0
        self._offsets: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Record]:
        return (self._load(offset)[1] for offset in self._offsets.values())

    def get(self, report_id: str, /) -> tuple[str, Record] | None:
        if (offset := self._offsets.get(report_id)) is None:
            return None
        found = self._load(offset)
        self._file.seek(self._end)
        return found

    def __setitem__(self, report_id: str, placed: tuple[str, Record], /) -> None:
        place, it = placed
        day, edition = it.date.toordinal() if it.date else 0, it.edition and it.edition.as_json()
        columns = it.id, it.text, it.site, it.patient
        entry = marshal.dumps(
            (place, columns, day, it.meta, it.labels, it.split, spans_as_json(it.spans), edition)
        )
        self._offsets[report_id] = self._end
        self._end += self._file.write(len(entry).to_bytes(8) + entry)

    def _load(self, offset: int) -> tuple[str, Record]:
        self._file.seek(offset)
        entry = self._file.read(int.from_bytes(self._file.read(8)))
        place, columns, day, meta, labels, split, spans, edition = marshal.loads(entry)
        fields: tuple[Any, ...] = (
            *columns,
            datetime.date.fromordinal(day) if day else None,
            meta,
            labels,
            split,
        )
        return place, Record(*fields, spans_from_json(spans), Edition.from_json(edition))
