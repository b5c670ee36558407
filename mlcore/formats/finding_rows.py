"""A row for each finding, in place of a record for each report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from mlcore.annotation import MODEL, RULES
from mlcore.formats.columns import fold
from mlcore.scheme import AXES, SIZE, Scheme

_OF_REPORT = ("id", "patient", "date", "site")
_OWN = (*_OF_REPORT, "finding", "label", "state", "source", "words")
_NOT_ASKED = "not_asked"
# With the names that a table's writer gives a meaning.
_TAKEN = {
    *map(fold, (*_OWN, _NOT_ASKED)),
    *("labels", "probabilities", "sources", "meta", "spans", "spanssource", "codes", "readers", "leftempty"),
    "relations",
}


class FindingRows:
    """`earlier` are versions of the scheme whose details the records may still have."""

    def __init__(self, scheme: Scheme, earlier: Sequence[Scheme] = ()) -> None:
        self._scheme = scheme
        used = (key for it in (scheme, *earlier) for label in it.detailed.values() for key in label.details)
        keys = (each for key in used for each in ((key, AXES) if key == SIZE else (key,)))
        self._details = {key: f"details.{key}" if fold(key) in _TAKEN else key for key in keys}
        self.columns = (*_OWN, *self._details.values(), _NOT_ASKED)

    def of(
        self, records: Iterable[Mapping[str, Any]], wanted: Callable[[Any], bool] | None = None
    ) -> Iterator[dict[str, Any]]:
        """From exported records that have their texts. Every row has every column."""
        for record in records:
            for number, finding in enumerate(record.get("findings", ()), 1):
                if wanted is None or wanted(finding):
                    yield self._row(record, number, finding)

    def _row(self, record: Mapping[str, Any], number: int, finding: Mapping[str, Any]) -> dict[str, Any]:
        key, details = finding["label"], finding["details"]
        words = dict.fromkeys(" ".join(record["text"][start:end].split()) for start, end in finding["ranges"])
        has = self._scheme.detailed[key].details if key in self._scheme.detailed else ()
        return {
            **{name: record.get(name) for name in _OF_REPORT},
            "finding": number,
            "label": key,
            "state": finding["state"],
            "source": _source(record, key),
            "words": "; ".join(words) or None,
            **{column: details.get(detail) for detail, column in self._details.items()},
            _NOT_ASKED: "; ".join(it for it in has if it not in finding.get("asked", has)) or None,
        }


def _source(record: Mapping[str, Any], key: str) -> Any:
    if "sources" in record:
        return record["sources"].get(key)
    return record.get("source", MODEL if "probabilities" in record else RULES)
