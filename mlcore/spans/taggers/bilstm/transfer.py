"""The negation-cue task that a BiLSTM can learn before its own."""

from dataclasses import replace
from pathlib import Path

from mlcore.annotation import Span
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme
from mlcore.spans.taggers.passages import Cutter, Passage

NEGATION = "negation"


def negation_type(scheme: Scheme) -> str | None:
    cues = (kind for kind in scheme.spans if kind.finds == "negations" or kind.key.casefold() == NEGATION)
    return next((kind.key for kind in cues), None)


def read_cues(path: Path, cutter: Cutter, label: str) -> list[Passage]:
    """The file's training records, with their negation cues under this label and no other span."""
    records = [
        replace(record, spans=_cues(record, label))
        for record in read_records([path], ReadOptions(gold=True))
        if record.spans is not None and record.split != TEST
    ]
    if not any(record.spans for record in records):
        raise Refusal(
            f"{path.name} has no negation cues to learn from. "
            f"Give a file whose training records have spans with the label '{NEGATION}'."
        )
    return cutter.cut_gold(records)


def _cues(record: Record, label: str) -> tuple[Span, ...]:
    names = NEGATION, label.casefold()
    return tuple(replace(span, label=label) for span in record.spans or () if span.label.casefold() in names)
