"""De-identifies a whole record: its text, its columns, its patient and its id."""

import hmac
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, NamedTuple, Self

from mlcore.annotation import moved_rationales
from mlcore.deidentify.bare_names import believed, likely_names
from mlcore.deidentify.columns import column_kind
from mlcore.deidentify.details import after_name, find_details
from mlcore.deidentify.echoes import Known
from mlcore.deidentify.headers import find_in_headers
from mlcore.deidentify.names import find_names
from mlcore.deidentify.passage import Found, Kind, ScannedText
from mlcore.deidentify.replacing import merged, moved, moved_relations, mover, pieces, recovered, replaced
from mlcore.deidentify.vocabulary import folded, vocabulary
from mlcore.formats.rows import derived_id
from mlcore.records import Record
from mlcore.text import Range

# In characters, on either side of a likely name.
CONTEXT = 40

_KEYED = re.compile(r"[pr]-[0-9a-f]{20}")
_CAPITALISED = re.compile(r"(?<![^\W\d_])[^\W\d_a-z][^\W\d_]{2,}")


class LikelyName(NamedTuple):
    """Words that stay although they look like a name, with the text on either side."""

    before: str
    name: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> Self:
        before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
        # Whole words only.
        before = re.sub(r"^\S*", "…", before) if start > CONTEXT else before
        after = re.sub(r"\S*\Z", "…", after, count=1) if end + CONTEXT < len(text) else after
        return cls(before, text[start:end], after)


@dataclass(frozen=True)
class Redaction:
    """What de-identifying would do to one record."""

    # The whole text, cut up: each piece with the kind of identifier that it is, or "" if it stays.
    pieces: list[tuple[str, str]]
    # Each other column that changes: its name, its value, and what is stored.
    columns: list[tuple[str, Any, Any]]
    likely_names: list[LikelyName] = field(default_factory=list)


@dataclass(frozen=True)
class Deidentifier:
    """With one secret, a patient gets the same key in every file. Without it, nobody can test a guess."""

    secret: bytes = field(repr=False)
    # From `archive_words`: terms that no dictionary has.
    archive_words: frozenset[str] = field(default=frozenset(), repr=False)
    # Gives the ranges of a text that are people's names.
    name_model: Callable[[str], Iterable[Range]] | None = None

    def with_name_model(self, name: str) -> Self:
        """Also asks a token classifier, given as its folder or its name on the hub. This loads torch."""
        from mlcore.deidentify.name_model import NameModel

        return replace(self, name_model=NameModel(name))

    def record(self, record: Record) -> Record:
        """The record with placeholders for what identifies someone, and a key for its patient."""
        search = _Search(record, self)
        return self._apply(record, search, search.find(record.text))

    def as_before(self, record: Record, earlier: str) -> Record | None:
        """The record with the text that an `earlier` de-identification gave, if it can have given that.

        What goes depends on the archive, the model and the release, and a report must be known again.
        """
        search = _Search(record, self)
        found = recovered(record.text, earlier, search.find(record.text))
        return None if found is None else self._apply(record, search, found)

    def preview(self, record: Record) -> Redaction:
        """What `record` would remove, and the likely names that it would leave."""
        search = _Search(record, self)
        found = search.find(record.text)
        after = self._apply(record, search, found)
        columns = [("id", record.id, after.id), ("patient", record.patient, after.patient)]
        columns += [(name, value, after.meta[name]) for name, value in record.meta.items()]
        stored = [after.text, *(value for value, kind in _leaves(after.meta, None) if not kind)]
        return Redaction(
            [(piece, kind or "") for piece, kind in pieces(record.text, found) if piece],
            [column for column in columns if column[1] != column[2]],
            [
                LikelyName.at(text, start, end)
                for text in stored
                for start, end, _ in merged(text, likely_names(ScannedText(text, self.archive_words)))
            ],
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

    def _apply(self, record: Record, search: "_Search", found: list[Found]) -> Record:
        return replace(
            record,
            id=self.report_key(record.id) if search.id_identifies() else record.id,
            text=replaced(record.text, found),
            patient=self.patient_key(record.patient),
            meta=search.cleaned(record.meta),
            spans=record.spans and moved(record.spans, found),
            relations=record.relations and moved_relations(record.relations, found),
            findings=record.findings and tuple(it.moved(mover(found)) for it in record.findings),
            rationales=record.rationales and moved_rationales(record.rationales, mover(found)),
        )


class _Search:
    """Reads all of a record first, since a column may hold a name that stands bare in the text."""

    def __init__(self, record: Record, by: Deidentifier) -> None:
        self._record = record
        self._known = Known()
        self._read: dict[str, tuple[ScannedText, list[Found]]] = {}
        is_number = any(map(str.isdigit, record.patient))
        self._known.add(record.patient, Kind.ID if is_number else Kind.NAME)
        for value, kind in [(record.text, None), *_leaves(record.meta, None)]:
            if kind:
                self._known.add(value, kind)
                continue
            passage = ScannedText(value, by.archive_words)
            found = [*find_in_headers(passage), *find_details(passage)]
            names = list(find_names(passage, found))
            if by.name_model and value is record.text:
                names += believed(passage, by.name_model(passage.written))
            beside = [one for name in names for one in after_name(passage, name)]
            self._read[value] = passage, [*found, *names, *beside]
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
        record, passage = self._record, ScannedText(self._record.id)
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
