"""An import's records. Those that do not fit the memory wait in a nameless temporary file."""

import datetime
import marshal
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import IO

from mlcore.annotation import Annotation
from mlcore.formats.limits import MB
from mlcore.records import Edition, Record

HELD_IN_MEMORY = 250 * MB
# Roughly, the bytes that a record takes beside its text, and each label, span or other column.
_RECORD, _A_VALUE = 600, 200


class Spool:
    """Records by id, each with its place in the files, in the order in which the ids first came."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end, self._room = file, 0, HELD_IN_MEMORY
        self._is_at_end = True
        # A number is an offset into the file.
        self._entries: dict[str, tuple[str, Record] | int] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Record]:
        return ((self._load(it) if isinstance(it, int) else it)[1] for it in self._entries.values())

    def __contains__(self, report_id: object) -> bool:
        return report_id in self._entries

    def get(self, report_id: str, /) -> tuple[str, Record] | None:
        entry = self._entries.get(report_id)
        return self._load(entry) if isinstance(entry, int) else entry

    def rename(self, new_ids: Mapping[str, str]) -> None:
        """Give some records other ids, which no record will then share."""
        moved = {new_ids[old]: placed for old in new_ids if (placed := self.get(old))}
        self._entries = {new_ids.get(old, old): entry for old, entry in self._entries.items()}
        for report_id, (place, record) in moved.items():
            self[report_id] = place, replace(record, id=report_id)

    def __setitem__(self, report_id: str, placed: tuple[str, Record], /) -> None:
        place, it = placed
        if self._room > 0:
            values = len(it.meta) + len(it.labels or ()) + 4 * len(it.findings or ())
            values += len(it.spans or ()) + len(it.relations or ())
            self._room -= len(it.text) + _RECORD + _A_VALUE * values
            self._entries[report_id] = placed
            return
        day, edition = it.date.toordinal() if it.date else 0, it.edition and it.edition.as_json()
        columns = it.id, it.text, it.site, it.patient, it.id_is_derived
        said = annotation.as_json() if (annotation := it.annotation) else None
        entry = marshal.dumps((place, columns, day, it.meta, it.split, edition, said, it.labels is None))
        self._entries[report_id] = self._end
        if not self._is_at_end:
            self._file.seek(self._end)
            self._is_at_end = True
        self._end += self._file.write(len(entry).to_bytes(8) + entry)

    def _load(self, offset: int) -> tuple[str, Record]:
        self._file.seek(offset)
        self._is_at_end = False
        entry = self._file.read(int.from_bytes(self._file.read(8)))
        place, columns, day, meta, split, edition, said, lacks_labels = marshal.loads(entry)
        key, text, site, patient, is_derived = columns
        date, edition = datetime.date.fromordinal(day) if day else None, Edition.from_json(edition)
        record = Record(
            key, text, site, patient, date, meta, split=split, edition=edition, id_is_derived=is_derived
        )
        record = record.with_annotation(said and Annotation.from_json(said))
        return place, replace(record, labels=None) if said and lacks_labels else record
