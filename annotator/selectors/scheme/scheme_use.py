"""What stored answers say about each label and entity type: how many there are, and where one is missing."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, F, Func, TextField, Value

from annotator.models import Project, Verdict
from annotator.models.schemes import scheme_of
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
    without_details: Counter[str]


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


def is_missing(label: Label, labels: Mapping[str, str]) -> bool:
    return label.key not in labels and label.applies(labels)


def left_empty(project: Project, scheme: Scheme) -> dict[str, set[int]]:
    """By choice and number: the gold reports that were read for it, and do not give it."""
    empty: dict[str, set[int]] = {label.key: set() for label in scheme.labels if not label.HAS_PRESENCE}
    gold = project.gold.filter(report__exclusion="", annotation__has_key="left_empty")
    for pk, keys in gold.values_list("pk", "annotation__left_empty") if empty else ():
        for key in empty.keys() & keys:
            empty[key].add(pk)
    return empty


def lacking_details(project: Project, scheme: Scheme) -> dict[int, set[str]]:
    """By gold report: the labels that it has, but with a detail that nobody was asked for."""
    if not scheme.detailed:
        return {}
    lacking: dict[int, set[str]] = {}
    gold = project.gold.filter(report__exclusion="").values_list("pk", "version", "annotation")
    for pk, version, said in gold.iterator(chunk_size=2000):
        for key, label in scheme.detailed.items():
            if said.labels.get(key) not in label.assertions:
                continue
            then = scheme_of(version).by_key.get(key)
            own = [it for it in said.findings or () if it.label == key]
            if said.findings is None or not all(
                then and detail in then.details and all(it.was_asked(detail) for it in own)
                for detail in label.details
            ):
                lacking.setdefault(pk, set()).add(key)
    return lacking


def coverage(project: Project, scheme: Scheme) -> Coverage:
    counts = Coverage(Counter(), Counter(), Counter())
    # Most reports share their answers with many others.
    for labels, count in (
        project.gold.filter(report__exclusion="").values_list("annotation__labels").annotate(count=Count("*"))
    ):
        for label in scheme.labels:
            if label.key in labels:
                counts.assessed[label.key] += count
            elif is_missing(label, labels):
                counts.missing[label.key] += count
    empty = Counter({key: len(reports) for key, reports in left_empty(project, scheme).items()})
    counts = Coverage(counts.assessed + empty, counts.missing - empty, Counter())
    counts.without_details.update(key for keys in lacking_details(project, scheme).values() for key in keys)
    return counts


def marks_in_gold(project: Project) -> tuple[Counter[str], Counter[str]]:
    """Entities and relations, by type."""
    gold = project.gold.filter(report__exclusion="", annotation__has_key="spans")
    entities, relations = Counter[str](), Counter[str]()
    for said in gold.values_list("annotation", flat=True):
        # One entity with several codes is stored as several spans.
        entities.update(mention.label for mention in {span.mention for span in said.spans or ()})
        relations.update(relation.label for relation in said.relations or ())
    return entities, relations


def unmarked_reports(project: Project) -> list[int]:
    """The gold reports in which nobody has looked for all of today's types of entity and relation."""
    scheme = project.scheme
    if not scheme.spans:
        return []
    read = _asked(project, "spans", lambda seen: scheme.span_types.keys() <= seen.span_types.keys())
    if scheme.relations:
        read &= _asked(project, "relations", lambda seen: scheme.links <= seen.links)
    gold = project.gold.filter(report__exclusion="").order_by("pk").values_list("pk", flat=True)
    return [pk for pk in gold if pk not in read]


def _asked(project: Project, part: str, is_complete: Callable[[Scheme], bool]) -> set[int]:
    """The reports whose newest verdict on this part was given under a complete scheme."""
    verdicts = Verdict.objects.filter(version__project=project, annotation__has_key=part)
    versions = dict(verdicts.order_by("version__number").values_list("report", "version"))
    complete = {version for version in set(versions.values()) if is_complete(scheme_of(version))}
    return {pk for pk, version in versions.items() if version in complete}
