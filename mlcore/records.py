"""The one record type that every file format is read into and written from."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple, Self

from mlcore.annotation import Annotation, Finding, Relation, Span
from mlcore.text import Ranges

__all__ = ["TEST", "TRAIN", "Edition", "Finding", "Record", "Relation", "Span", "Status"]

TRAIN = "train"
TEST = "test"


class Status(IntEnum):
    """How far a hospital system says that a report has come."""

    PRELIMINARY = 1
    FINAL = 2
    CORRECTED = 3


class Edition(NamedTuple):
    """Which of a report's texts a hospital system sent. The greater one stands.

    The status counts before the time, since a final that is sent again must not undo its correction.
    """

    status: int
    issued: str = ""  # ISO 8601, in UTC if the zone was given
    cancelled: bool = False

    @classmethod
    def of(cls, status: Status, issued: datetime.datetime | None = None) -> Self:
        if issued and issued.tzinfo:
            issued = issued.astimezone(datetime.UTC)
        return cls(int(status), f"{issued:%Y-%m-%dT%H:%M:%S.%f}" if issued else "")

    @classmethod
    def cancellation(cls, issued: datetime.datetime | None) -> Self:
        return cls.of(Status.CORRECTED, issued)._replace(cancelled=True)

    @classmethod
    def from_json(cls, fields: list[Any] | None) -> Self | None:
        return cls(*fields) if fields else None

    def as_json(self) -> list[Any]:
        return list(self)


@dataclass(frozen=True, slots=True)
class Record:
    """A report with its columns and, if someone has read it, its gold."""

    id: str
    text: str
    site: str = ""
    patient: str = ""
    date: datetime.date | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    # None: nobody read the report. A missing key: that label was not assessed.
    labels: dict[str, str] | None = None
    split: str = TRAIN
    # Sorted, with no repeats. None: nobody looked for entities. Empty: there are none.
    spans: tuple[Span, ...] | None = None
    # None: its file does not say.
    edition: Edition | None = None
    # The types of entity that were looked for. None: all of the scheme's.
    span_types: frozenset[str] | None = None
    # Its file gave no id, so the id was made from its text and columns.
    id_is_derived: bool = field(default=False, compare=False)
    # They agree with its labels. None: nobody looked for findings. Empty: there are none.
    findings: tuple[Finding, ...] | None = None
    # Keys of the number labels that were looked for, and that the report does not give.
    left_empty: frozenset[str] = frozenset()
    # By label key: the words that a reader marked as showing the label.
    rationales: Mapping[str, Ranges] = field(default_factory=dict)
    # Between its spans: sorted, with no repeats. None: nobody looked for relations. Empty: there are none.
    relations: tuple[Relation, ...] | None = None
    # The types of relation that were looked for. None: all of the scheme's.
    relation_types: frozenset[str] | None = None

    @property
    def annotation(self) -> Annotation | None:
        """What is said about the report. None: nobody read it."""
        parts = self.spans, self.left_empty, self.findings, self.rationales, self.relations
        return Annotation(self.labels or {}, *parts) if self.is_gold else None

    def with_annotation(self, annotation: Annotation | None) -> Self:
        """The same report, with this said about it. None changes nothing."""
        if annotation is None:
            return self
        return replace(
            self,
            labels=dict(annotation.labels),
            spans=annotation.spans,
            findings=annotation.findings,
            left_empty=annotation.left_empty,
            rationales=annotation.rationales,
            relations=annotation.relations,
        )

    def was_read_for(self, span_type: str) -> bool:
        return self.spans is not None and (self.span_types is None or span_type in self.span_types)

    def was_linked_for(self, relation_type: str) -> bool:
        asked = self.relation_types
        return self.relations is not None and (asked is None or relation_type in asked)

    @property
    def is_cancelled(self) -> bool:
        return self.edition is not None and self.edition.cancelled

    @property
    def is_gold(self) -> bool:
        return self.labels is not None or self.spans is not None or bool(self.left_empty)

    def columns(self) -> dict[str, Any]:
        """The filled columns other than text and labels, ready for JSON."""
        date = self.date and self.date.isoformat()
        optional = {"site": self.site, "patient": self.patient, "date": date, "meta": self.meta}
        return {"id": self.id} | {name: value for name, value in optional.items() if value}
