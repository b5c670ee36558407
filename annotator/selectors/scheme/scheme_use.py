"""What stored answers say about each label and entity type: how many there are, and where one is missing."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, F, Func, TextField, Value

from annotator import models
from annotator.models import Project, Verdict
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import backlog
from mlcore.errors import Refusal
from mlcore.scheme import Label, Scheme


@dataclass(frozen=True)
class LabelUse:
    """How many readings and gold reports have an answer for a label."""

    label: Label
    readings: int
    gold: int


@dataclass(frozen=True)
class Coverage:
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


def use_of(project: Project, label: Label) -> LabelUse:
    readings = project.readings.all().current()
    return LabelUse(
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
    if narrowed and (reader := backlog.someone_reading(project.items.all())):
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


def coverage(project: Project, scheme: Scheme) -> Coverage:
    counts = Coverage(Counter(), Counter())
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


def marked_entities(project: Project) -> Counter[str]:
    """Entities in the gold, by type."""
    gold = project.gold.filter(report__exclusion="", annotation__has_key="spans")
    # One entity with several codes is stored as several spans.
    entities = (
        {(span.label, span.ranges) for span in it.spans or ()}
        for it in gold.values_list("annotation", flat=True)
    )
    return Counter(label for of_report in entities for label, _ in of_report)


def unmarked_reports(project: Project) -> list[int]:
    """The gold reports in which nobody has looked for all of today's types."""
    types = project.scheme.span_types.keys()
    if not types:
        return []
    verdicts = Verdict.objects.filter(version__project=project, annotation__has_key="spans")
    versions = dict(verdicts.order_by("version__number").values_list("report", "version"))
    gold = project.gold.filter(report__exclusion="").order_by("pk").values_list("pk", flat=True)
    return [pk for pk in gold if pk not in versions or types - scheme_of(versions[pk]).span_types.keys()]
