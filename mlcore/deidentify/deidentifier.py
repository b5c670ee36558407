import hmac
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from mlcore.deidentify import dates
from mlcore.deidentify.bare_names import likely_names
from mlcore.deidentify.columns import column_kind
from mlcore.deidentify.details import find_details
from mlcore.deidentify.echoes import Known
from mlcore.deidentify.headers import find_in_headers
from mlcore.deidentify.names import find_names
from mlcore.deidentify.passage import Found, Kind, Passage
from mlcore.deidentify.replacing import merged, moved, pieces, replaced
from mlcore.deidentify.vocabulary import folded, vocabulary
from mlcore.formats.rows import derived_id
from mlcore.records import Record

_KEYED = re.compile(r"[pr]-[0-9a-f]{20}")
_CAPITALISED = re.compile(r"(?<![^\W\d_])[^\W\d_a-z][^\W\d_]{2,}")


@dataclass(frozen=True)
class Preview:
    # The whole text, cut up: each piece with the kind of identifier that it is, or "" if it stays.
    pieces: list[tuple[str, str]]
    # Each other column that changes: its name, its value, and what is stored.
    columns: list[tuple[str, Any, Any]]
    # Words that stay although they have a capital and are not in the language.
    likely_names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Deidentifier:
    """With one secret, a patient gets the same key in every file. Without it, nobody can test a guess."""

    secret: bytes = field(repr=False)

    def record(self, record: Record) -> Record:
        return self._apply(record, _Search(record))

    def preview(self, record: Record) -> Preview:
        search = _Search(record)
        after = self._apply(record, search)
        columns = [("id", record.id, after.id), ("patient", record.patient, after.patient)]
        columns += [(name, value, after.meta[name]) for name, value in record.meta.items()]
        return Preview(
            [(piece, kind or "") for piece, kind in pieces(record.text, search.find(record.text)) if piece],
            [column for column in columns if column[1] != column[2]],
            [word for text in [after.text, *_stored(after.meta)] for word in _likely_names(text)],
        )

    def patient_key(self, patient: str) -> str:
        return patient and self._key("p", patient)

    def report_key(self, report_id: str) -> str:
        return self._key("r", report_id)

    def file_name(self, name: str) -> str:
        """Nothing around a name in a file's name gives it away, so all of it goes but a plain suffix."""
        suffix = PurePath(name).suffix.lower()
        return "[FILE]" + (suffix if re.fullmatch(r"\.(?:[a-z]{2,4}|jsonl|hl7)", suffix) else "")

    def _key(self, prefix: str, value: str) -> str:
        # An export that is imported again keeps its keys.
        if _KEYED.fullmatch(value):
            return value
        return f"{prefix}-{hmac.digest(self.secret, f'{prefix}:{value}'.encode(), 'sha256').hex()[:20]}"

    def _apply(self, record: Record, search: "_Search") -> Record:
        found = search.find(record.text)
        return replace(
            record,
            id=self.report_key(record.id) if search.id_identifies() else record.id,
            text=replaced(record.text, found),
            patient=self.patient_key(record.patient),
            meta=search.cleaned(record.meta),
            spans=record.spans and moved(record.spans, found),
        )


class _Search:
    """Reads all of a record first, since a column may hold a name that stands bare in the text."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._known = Known()
        self._read: dict[str, tuple[Passage, list[Found]]] = {}
        is_number = any(map(str.isdigit, record.patient))
        self._known.add(record.patient, Kind.ID if is_number else Kind.NAME)
        for value, kind in [(record.text, None), *_leaves(record.meta, None)]:
            if kind:
                self._known.add(value, kind)
                continue
            passage = Passage(value)
            found = [*find_in_headers(passage), *find_details(passage)]
            names = list(find_names(passage, found))
            births = filter(None, (dates.after_name(passage, name) for name in names))
            self._read[value] = passage, [*found, *names, *births]
            for one in self._read[value][1]:
                self._known.add(value[one.start : one.end], one.kind, is_guess=True)

    def find(self, text: str) -> list[Found]:
        passage, found = self._read[text]
        return merged(text, [*found, *self._known.echoes(passage)])

    def cleaned(self, value: Any, kind: Kind | None = None) -> Any:
        if isinstance(value, dict):
            return {name: self.cleaned(inner, column_kind(name) or kind) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.cleaned(inner, kind) for inner in value]
        if not _is_written(value):
            return value
        if kind:
            return kind.placeholder
        found = self.find(str(value))
        return replaced(str(value), found) if found else value

    def id_identifies(self) -> bool:
        """An accession number stays, to join the labels to the images. An id made from the patient goes."""
        record, passage = self._record, Passage(self._record.id)
        # A hash of the raw text would let anyone confirm a guess at what was replaced.
        if record.id in (record.patient, derived_id(record.text, record.patient, record.date)):
            return True
        echoes = self._known.in_id(passage)
        if any(one.kind != Kind.ID or one.end - one.start < len(record.id) for one in echoes):
            return True
        # A text file's name is its id.
        words = [word for word in _CAPITALISED.findall(record.id) if word.istitle() or len(word) > 4]
        unusual = {word for word in words if not vocabulary().is_ordinary(folded(word))}
        has_first_name = vocabulary().first_names.intersection(re.findall(r"[^\W\d_]+", passage.folded))
        is_national = vocabulary().shapes["id"].search(passage.plain.replace("_", " "))
        return len(unusual) > 1 or bool(has_first_name) or bool(is_national and not is_national[0].isalnum())


def _stored(meta: Any) -> list[str]:
    return [value for value, kind in _leaves(meta, None) if not kind]


def _likely_names(text: str) -> list[str]:
    return [text[one.start : one.end] for one in merged(text, likely_names(Passage(text)))]


def _is_written(value: Any) -> bool:
    return value not in (None, "") and not isinstance(value, bool)


def _leaves(value: Any, kind: Kind | None) -> Iterator[tuple[str, Kind | None]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, column_kind(name) or kind)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, kind)
    elif _is_written(value):
        yield str(value), kind
