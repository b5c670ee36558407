"""The one record type that every file format is read into and written from."""

import datetime
from dataclasses import dataclass, field
from typing import Any

TRAIN = "train"
TEST = "test"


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

    def columns(self) -> dict[str, Any]:
        """The filled columns other than text and labels, ready for JSON."""
        date = self.date and self.date.isoformat()
        optional = {"site": self.site, "patient": self.patient, "date": date, "meta": self.meta}
        return {"id": self.id} | {name: value for name, value in optional.items() if value}
