"""What stored answers say about a label: how many there are, and where one is missing."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, F, Func, TextField, Value

from annotator import models
from annotator.models import Project, Verdict
from annotator.selectors.archive import own_work
from mlcore.errors import Refusal
from mlcore.scheme import Label, Scheme


@dataclass(frozen=True)
class Use:
    """How many readings and gold reports have an answer for a label."""

    label: Label
    readings: int
    gold: int


@dataclass(frozen=True)
class Tally:
    """Gold reports, by label key."""

    assessed: Counter[str]
    missing: Counter[str]


def state_in(key: str) -> Func:
    """A label's state in a row's annotation. Django's own lookup takes a key of digits for an array index."""
    if connection.vendor == "sqlite":
        function, path = "json_extract", [f"$.labels.{json.dumps(key)}"]
    else:
        function, path = "jsonb_extract_path_text", ["labels", key]
    return Func(F("annotation"), *map(Value, path), function=function, output_field=TextField())


def use_of(project: Project, label: Label) -> Use:
    readings = project.readings.all().current()
    return Use(
        label,
        readings=readings.filter(annotation__labels__has_key=label.key).count(),
        gold=project.gold.filter(annotation__labels__has_key=label.key).count(),
    )


def check_answers_stay_valid(project: Project, old: Scheme, new: Scheme) -> None:
    for label in new.labels:
        known = old.by_key.get(label.key)
        if known and known.kind == label.kind and set(known.states) <= set(label.states):
            continue
        history = models.Label.objects.filter(version__project=project, key=label.key)
        if former := history.order_by("version__number").last():
            _check_label(project, label, former, was_removed=known is None)


def _check_label(project: Project, label: Label, former: models.Label, was_removed: bool) -> None:
    stored = _stored_states(project, label.key)
    if stored and former.kind != label.kind:
        remedy = (
            "Give the new label another key." if was_removed else "Keep it, or add a label with a new key."
        )
        raise Refusal(
            f"The key '{label.key}' has stored answers as a {former.kind}, "
            f"so its kind cannot be {label.kind}. {remedy}"
        )
    if dropped := sorted(stored - set(label.states)):
        raise Refusal(
            f"Stored answers to “{label.title}” use the option “{dropped[0]}”, so it cannot be "
            "removed or renamed. Keep it, or add a label with a new key."
        )
    dropped_states = {*Label.model_validate(former.as_fields()).states} - {*label.states}
    narrowed = former.kind != label.kind or dropped_states
    if narrowed and (reader := own_work.someone_reading(project.items.all())):
        raise Refusal(
            f"{reader} has a report open, and could still answer “{label.title}” in its old form. "
            "Try again when nobody is reading, or add a label with a new key."
        )


def _stored_states(project: Project, key: str) -> set[str]:
    states: set[str] = set()
    for rows in (project.readings.all(), Verdict.objects.filter(version__project=project)):
        answers = rows.filter(annotation__labels__has_key=key)
        states.update(answers.values_list(state_in(key), flat=True).distinct())
    return states


def is_missing(label: Label, labels: Mapping[str, str]) -> bool:
    return label.key not in labels and label.applies(labels)


def tally(project: Project, scheme: Scheme) -> Tally:
    counts = Tally(Counter(), Counter())
    # Most reports share their answers with many others.
    for labels, count in (
        project.gold.filter(report__exclusion="").values_list("annotation__labels").annotate(count=Count("*"))
    ):
        for label in scheme.labels:
            if label.key in labels:
                counts.assessed[label.key] += count
            elif is_missing(label, labels):
                counts.missing[label.key] += count
    return counts
