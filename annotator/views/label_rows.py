"""Lays a task's labels out as rows: the tree, with what needs a look first and the rest folded."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from django.template.loader import render_to_string

from annotator.selectors.reading import own_readings, tasks
from mlcore.scheme import Label
from mlcore.text import Phrase, needs_a_word, parse

# A list this short is quicker to scan whole, in its fixed order.
NEVER_FOLDED = 8
DOUBTFUL, POSITIVE, MENTIONED, QUIET = range(4)


@dataclass(frozen=True)
class LabelRow:
    key: str
    label: Label = field(hash=False)
    # None: it starts with no answer.
    stated: str | None
    state: str
    implied: bool
    folded: bool
    doubtful: bool
    opinions: tuple[tuple[str, str | None], ...]

    def html(self) -> str:
        return _render(self)


@lru_cache(maxsize=4096)
def _render(row: LabelRow) -> str:
    """Most rows look the same from one report to the next, and rendering them is most of a task's time."""
    phrases = [parse(term) for term in row.label.terms]
    context = {
        "row": row,
        # For a number: those that somebody gave, which can be taken without typing.
        "offered": list(dict.fromkeys(state for _, state in row.opinions if state)),
        "terms": sorted({word for phrase in phrases for word in _words_that_suffice(phrase)}),
        "term_words": sorted({word for phrase in phrases for word in _words(phrase)}),
    }
    return render_to_string("reading/_row.html", context)


def _words(phrase: Phrase) -> Iterator[str]:
    for item in phrase:
        yield from [item] if isinstance(item, str) else chain.from_iterable(map(_words, item))


def _words_that_suffice(phrase: Phrase) -> Iterator[str]:
    """The words that match the term on their own."""
    for at, item in enumerate(phrase):
        if not needs_a_word(phrase[:at] + phrase[at + 1 :]):
            yield from (
                [item] if isinstance(item, str) else chain.from_iterable(map(_words_that_suffice, item))
            )


def rows(task: tasks.ReadingTask) -> list[LabelRow]:
    scheme = task.version.scheme
    asked = {label.key for label in tasks.asked(scheme, task.item)}
    shown = own_readings.implied(scheme, task.item, task.stated)
    mentioned = {mention.label for mention in task.mentions}
    urgency = {label.key: _urgency(label, task, shown, mentioned) for label in scheme.labels}
    folds = len(asked) > NEVER_FOLDED

    def branch(parent: str | None) -> list[Label]:
        branches = [[label, *branch(label.key)] for label in scheme.children[parent]]
        if folds:
            branches.sort(key=lambda labels: min(urgency[label.key] for label in labels))
        return [label for labels in branches for label in labels]

    return [
        LabelRow(
            label.key,
            label,
            stated=None if label.key in task.undecided else task.stated.get(label.key, ""),
            state=shown.get(label.key, ""),
            implied=label.key in shown and shown[label.key] != task.stated.get(label.key),
            folded=folds and urgency[label.key] == QUIET,
            doubtful=label.key in task.doubts,
            opinions=tuple(task.opinions.get(label.key, ())),
        )
        for label in branch(None)
        if label.key in asked
    ]


def rationales(task: tasks.ReadingTask) -> str:
    """The key words to start from, as the page's script holds them."""
    labels = task.version.scheme.classified.by_key
    marked = {
        (stretch, key, "" if labels[key].HAS_PRESENCE else said.labels[key])
        for said in task.follows
        for key in said.rationales.keys() & labels.keys()
        for stretch in said.rationales[key]
    }
    return json.dumps([{"label": key, "range": it, "option": option} for it, key, option in sorted(marked)])


def _urgency(label: Label, task: tasks.ReadingTask, shown: dict[str, str], mentioned: set[str]) -> int:
    if label.key in task.doubts:
        return DOUBTFUL
    if label.HAS_PRESENCE and shown.get(label.key) in label.assertions:
        return POSITIVE
    awaits_value = label.default is None and label.applies(shown)
    if label.key in mentioned or task.stated.get(label.key) != label.default or awaits_value:
        return MENTIONED
    return QUIET
