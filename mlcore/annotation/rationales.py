"""Rationales: the words that a reader marks as showing a label. Pages call them key words."""

from collections.abc import Callable, Iterable, Mapping

from mlcore.annotation.annotation import Annotation
from mlcore.annotation.findings import joined_ranges
from mlcore.annotation.sent_findings import read_ranges
from mlcore.errors import Refusal
from mlcore.scheme import Scheme, spelling
from mlcore.text import Ranges

Rationales = Mapping[str, Ranges]

MOST_RANGES = 200


def read_rationales(
    scheme: Scheme, text: str, given: Mapping[str, object], labels: Mapping[str, str]
) -> Rationales:
    """Rationales from JSON that a user sent. Each must be for a label that the propagated `labels` assert."""
    if sum(len(it) for it in given.values() if isinstance(it, list | tuple)) > MOST_RANGES:
        raise Refusal(f"A report may have key words in at most {MOST_RANGES} places. Keep the clearest.")
    rationales = {}
    for name, ranges in given.items():
        # A data frame gives every label a cell.
        if ranges in (None, [], ()):
            continue
        key = spelling(name, scheme.by_key)
        if key not in scheme.classified.by_key:
            raise Refusal(f"rationales: '{name[:100]}' is not a finding, flag or choice. Use a label's key.")
        if not asserts(scheme, labels, key):
            raise Refusal(
                f"rationales: '{key}' is not present, uncertain or chosen. "
                "Answer it so, or leave its words out."
            )
        try:
            rationales[key] = read_ranges(text, ranges)
        except Refusal as refusal:
            raise Refusal(f"rationales of '{key}': {refusal}") from None
    return rationales


def asserts(scheme: Scheme, labels: Mapping[str, str], key: str) -> bool:
    """Whether the label's answer is one that words can show."""
    return key in scheme.by_key and labels.get(key) in scheme.by_key[key].assertions


def rationales_for(labels: Mapping[str, str], annotations: Iterable[Annotation]) -> Rationales:
    """All that these authors marked for the answers in `labels`, and nothing for their other answers."""
    united: dict[str, Ranges] = {}
    for said in annotations:
        for key, ranges in said.rationales.items():
            if said.labels.get(key) == labels.get(key):
                united[key] = joined_ranges([*united.get(key, ()), *ranges])
    return united


def moved_rationales(rationales: Rationales, move: Callable[[Ranges], Ranges]) -> Rationales:
    """For another copy of the text. Words that it lacks are dropped."""
    return {key: moved for key, ranges in rationales.items() if (moved := move(ranges))}
