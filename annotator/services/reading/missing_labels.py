"""Asks the readers for the labels that older gold lacks."""

from collections.abc import Collection

from annotator.models import Project
from annotator.selectors.scheme.label_use import is_missing
from annotator.services.reading import queue
from mlcore.scheme import Label, Scheme


def queue_missing(project: Project, keys: Collection[str]) -> tuple[int, int]:
    """Ask for these labels alone wherever gold lacks them. Returns the reports queued, and those found."""
    scheme = project.scheme
    wanted = [label for label in scheme.labels if label.key in keys]
    groups: dict[tuple[str, ...], list[int]] = {}
    gold = project.gold.filter(report__exclusion="").order_by("pk")
    for report_id, labels in gold.values_list("pk", "annotation__labels").iterator(chunk_size=2000):
        asked = {key for label in wanted if is_missing(label, labels) for key in _asked_with(scheme, label)}
        if asked:
            groups.setdefault(tuple(key for key in scheme.by_key if key in asked), []).append(report_id)
    queued = sum(queue.request(project, report_ids, asked) for asked, report_ids in groups.items())
    return queued, sum(map(len, groups.values()))


def _asked_with(scheme: Scheme, label: Label) -> list[str]:
    # A choice that does not make its parent present would be dropped unless the parent is stated too.
    if label.describes_parent and label.parent and "up" not in label.propagate:
        label = scheme.by_key[label.parent]
    # A new answer for a parent also answers its choices.
    return [label.key, *(value.key for value in scheme.values_of(label.key))]
