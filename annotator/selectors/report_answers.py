"""Everything that people and voters have said about one report, under today's titles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator import models
from annotator.models import Prediction, Project, Reading, Report
from annotator.models.rounds import unpack_annotation, unpack_further
from annotator.models.schemes import scheme_of
from annotator.selectors import finding_lines, labellers
from annotator.selectors.finding_lines import FindingLine
from mlcore.annotation import MODEL, Annotation, Diff, Relation, Span
from mlcore.predictions import by_state
from mlcore.rules import RuleResult
from mlcore.scheme import UNMENTIONED


@dataclass(frozen=True)
class LabelAnswers:
    """One label. None: that source has no answer."""

    key: str
    title: str
    gold: str | None
    rules: str | None
    model: str | None
    probability: float | None
    # Each further voter's name, whether it abstains, and its answer.
    further: list[tuple[str, bool, str | None]]
    # Some source has more to say than that the report is silent about it.
    is_telling: bool
    # Those of the gold.
    key_words: Sequence[str] = ()


@dataclass(frozen=True)
class Revision:
    """A reading, with how it differs from its reader's revision before."""

    reading: Reading
    is_current: bool
    # Title, the state in the revision before if that differs, and the state.
    answers: list[tuple[str, str | None, str | None]]
    # A first reading adds all of its entities.
    added: list[Span | Relation]
    removed: list[Span | Relation]
    # Likewise. A finding that was changed is in both.
    added_findings: Sequence[FindingLine] = ()
    removed_findings: Sequence[FindingLine] = ()
    # Each label's title with its key words.
    key_words: Sequence[tuple[str, list[str]]] = ()


def _titles(project: Project, keys: Iterable[str]) -> dict[str, str]:
    """Today's labels in the tree's order, then those of `keys` that have been removed."""
    titles = {label.key: label.title for label in project.scheme.tree}
    gone = models.Label.objects.filter(version__project=project, key__in=set(keys) - titles.keys())
    last_titles = gone.order_by("version__number").values_list("key", "title")
    return titles | {key: f"{title} (removed)" for key, title in last_titles}


def side_by_side(project: Project, report: Report, rules: RuleResult) -> list[LabelAnswers]:
    read = report.gold.annotation if hasattr(report, "gold") else Annotation()
    gold = read.labels
    model, chances, further = _predicted(project, report)
    further |= labellers.as_votes(labellers.about(report, project.scheme))
    defaults = project.scheme.defaults()
    rows = []
    for key, title in _titles(project, gold).items():
        states = (gold.get(key), rules.labels.get(key), model.get(key))
        votes = [(voter, key not in said, said.get(key)) for voter, said in further.items()]
        given = {*states, *(state for _, _, state in votes)}
        is_telling = key in rules.evidence or not given <= {None, defaults.get(key, UNMENTIONED)}
        if number := project.scheme.numbers.get(key):
            by_gold, by_rules, by_model = (it and number.shown(it) for it in states)
            votes = [(voter, abstains, number.shown(it) if it else "none") for voter, abstains, it in votes]
            states = by_gold, by_rules or "none", by_model or ("none" if model else None)
        if key in read.left_empty:
            states = "none", states[1], states[2]
        words = read.key_words(key, report.text)
        rows.append(LabelAnswers(key, title, *states, chances.get(key), votes, is_telling, words))
    return rows


def _predicted(
    project: Project, report: Report
) -> tuple[dict[str, str], dict[str, float], dict[str, dict[str, str | None]]]:
    stored = Prediction.objects.filter(round=project.current_round_id, report=report)
    if (
        row := next(
            stored.votes("round__version", "probabilities", "numbers", "round__summary__labellers"), None
        )
    ) is None:
        return {}, {}, {}
    votes, scheme = row[0], scheme_of(row[1])
    labels = dict(unpack_annotation(scheme, votes[MODEL], row[3], None).labels)
    [probabilities] = by_state(scheme, np.frombuffer(row[2], "<f2")[None])
    return (
        labels,
        {key: probabilities[key][state] for key, state in labels.items() if key in probabilities},
        {
            name: it
            for name, it in unpack_further(scheme, votes).items()
            if name not in labellers.names(row[4])
        },
    )


def history(project: Project, report: Report, *, with_answers: bool) -> list[Revision]:
    """Every reading, each followed by its revisions."""
    stored = Reading.objects.filter(item__report=report).select_related("reader", "version", "item")
    readings = {
        (reading.item_id, reading.reader_id, reading.revision): reading
        for reading in stored.order_by("item", "reader__username", "revision")
    }
    titles = _titles(project, {key for reading in readings.values() for key in reading.annotation.labels})
    revisions = []
    for (item, reader, number), reading in readings.items():
        previous, now = readings.get((item, reader, number - 1)), reading.annotation
        diff = Diff([previous.annotation if previous else Annotation(now.labels), now])
        changes = _changes(titles, reading, diff) if with_answers else ([], [], [])
        if with_answers:
            words = [
                (titles[key], now.key_words(key, report.text)) for key in titles if key in now.rationales
            ]
            changes += _lines(reading, diff, 1), _lines(previous or reading, diff, 0), words
        revisions.append(Revision(reading, (item, reader, number + 1) not in readings, *changes))
    return revisions


def _lines(reading: Reading, diff: Diff, side: int) -> list[FindingLine]:
    scheme = scheme_of(reading.version_id)
    return [finding_lines.line(scheme, it) for sides in diff.findings.values() for it in sides[side]]


def _changes(titles: Mapping[str, str], reading: Reading, diff: Diff) -> tuple[Any, ...]:
    labels = reading.annotation.labels
    defaults = {} if reading.item.only_labels else reading.version.scheme.defaults()
    numbers = reading.version.scheme.numbers

    def shown(key: str, state: str | None) -> str | None:
        return (
            numbers[key].shown(state) if state and key in numbers and numbers[key].accepts(state) else state
        )

    answers = [
        (title, shown(key, diff.labels[key][0]) if key in diff.labels else None, shown(key, labels.get(key)))
        for key, title in titles.items()
        if key in diff.labels or labels.get(key) not in (None, defaults.get(key))
    ]
    return answers, _only_in(diff, 1), _only_in(diff, 0)


def _only_in(diff: Diff, side: int) -> list[Span | Relation]:
    spans = [span for span, held in diff.spans.items() if held[side]]
    spans += [span.in_state(states[side]) for span, states in diff.states.items()]
    return [*sorted(spans), *(relation for relation, held in diff.relations.items() if held[side])]
