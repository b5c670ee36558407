"""The one record type that every file format is read into and written from."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

TRAIN = "train"
TEST = "test"


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """An entity. Its ranges count code points, end excluded; they are in order and do not touch."""

    ranges: tuple[tuple[int, int], ...]
    label: str
    code: str = ""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            tuple((start, end) for start, end in fields["ranges"]), fields["label"], fields.get("code", "")
        )

    def as_json(self) -> dict[str, Any]:
        fields = {"label": self.label, "ranges": [list(stretch) for stretch in self.ranges]}
        return fields | {"code": self.code} if self.code else fields

    @property
    def extent(self) -> tuple[int, int]:
        return self.ranges[0][0], self.ranges[-1][1]

    def words(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.ranges)


def spans_from_json(spans: Iterable[Mapping[str, Any]] | None) -> tuple[Span, ...] | None:
    return None if spans is None else tuple(sorted(set(map(Span.from_json, spans))))


def spans_as_json(spans: Iterable[Span] | None) -> list[dict[str, Any]] | None:
    return None if spans is None else [span.as_json() for span in sorted(set(spans))]


def codes_json(spans: Iterable[Span]) -> list[dict[str, Any]]:
    """Each code with the ranges of its spans. A list, since Arrow would make a column of every key."""
    support: dict[str, list[Any]] = {}
    for span in sorted(set(spans)):
        if span.code:
            support.setdefault(span.code, []).append(span.as_json()["ranges"])
    return [{"code": code, "spans": support[code]} for code in sorted(support)]


@dataclass(frozen=True, slots=True)
class Record:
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

    @property
    def is_gold(self) -> bool:
        return self.labels is not None or self.spans is not None

    def columns(self) -> dict[str, Any]:
        """The filled columns other than text and labels, ready for JSON."""
        date = self.date and self.date.isoformat()
        optional = {"site": self.site, "patient": self.patient, "date": date, "meta": self.meta}
        return {"id": self.id} | {name: value for name, value in optional.items() if value}
