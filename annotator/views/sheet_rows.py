"""Lays a sheet's labels out as rows: the tree, with what needs a look first and the rest folded."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotator.services.reading import readings, sheets
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label

# A list this short is quicker to scan whole, in its fixed order.
NEVER_FOLDED = 8
DOUBTFUL, POSITIVE, MENTIONED, QUIET = range(4)
KEY_ORDER = (PRESENT, UNCERTAIN, ABSENT, UNMENTIONED)


@dataclass(frozen=True)
class Option:
    value: str
    title: str
    # The digit that sets it. It is the same for a state on every row.
    digit: int | None
    checked: bool


@dataclass(frozen=True)
class Row:
    label: Label
    depth: int
    options: list[Option]
    state: str
    implied: bool
    folded: bool
    doubtful: bool
    opinions: list[tuple[str, str | None]]


def rows(sheet: sheets.Sheet) -> list[Row]:
    scheme = sheet.version.scheme
    asked = {label.key for label in sheets.asked(scheme, sheet.item)}
    shown = readings.implied(scheme, sheet.item, sheet.stated)
    urgency = _urgency(sheet, shown)
    unaided = sheet.item.blind and not sheet.adjudicating and not sheet.saved
    folds = len(asked) > NEVER_FOLDED and not unaided

    def branch(parent: str | None, depth: int) -> Iterator[Row]:
        for label in sorted(scheme.children[parent], key=lambda label: urgency[label.key] * folds):
            if label.key in asked:
                yield Row(
                    label,
                    depth,
                    _options(
                        label, None if label.key in sheet.undecided else sheet.stated.get(label.key, "")
                    ),
                    state=shown.get(label.key, ""),
                    implied=label.key in shown and shown[label.key] != sheet.stated.get(label.key),
                    folded=folds and urgency[label.key] == QUIET,
                    doubtful=label.key in sheet.doubts,
                    opinions=sheet.opinions.get(label.key, []),
                )
            yield from branch(label.key, depth + (label.key in asked))

    return list(branch(None, 0))


def _urgency(sheet: sheets.Sheet, shown: dict[str, str]) -> dict[str, int]:
    """Each label's own urgency or, if greater, that of a label under it."""
    scheme, mentioned = sheet.version.scheme, {mention.label for mention in sheet.mentions}
    urgency: dict[str, int] = {}
    for label in reversed(scheme.tree):
        own = QUIET
        awaits_option = label.kind == "choice" and shown.get(label.parent or "") == PRESENT
        if label.key in sheet.doubts:
            own = DOUBTFUL
        elif shown.get(label.key) in (PRESENT, UNCERTAIN):
            own = POSITIVE
        elif label.key in mentioned or sheet.stated.get(label.key) != label.default or awaits_option:
            own = MENTIONED
        urgency[label.key] = min([own, *(urgency[child.key] for child in scheme.children[label.key])])
    return urgency


def _options(label: Label, stated: str | None) -> list[Option]:
    if label.kind == "choice":
        named = [
            Option(option, option, digit if digit < 10 else None, option == stated)
            for digit, option in enumerate(label.options, 1)
        ]
        return [*named, Option("", "No answer", 0, stated == "")]
    return [
        Option(state, state.capitalize(), digit, state == stated)
        for digit, state in enumerate(KEY_ORDER, 1)
        if state in label.states
    ]
