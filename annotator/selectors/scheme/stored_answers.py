"""Refuses a change of scheme under which a stored answer would be invalid, or would mean something else."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from annotator import models
from annotator.models import Project, Verdict
from annotator.selectors.reading import backlog
from annotator.selectors.scheme.scheme_use import state_in
from mlcore.errors import Refusal
from mlcore.scheme import Detail, Label, Quantity, Scheme, convert


def check_answers_stay_valid(project: Project, old: Scheme, new: Scheme) -> None:
    for label in new.labels:
        known = old.by_key.get(label.key)
        if known and known.kind == label.kind and not _narrows(known, label):
            continue
        history = models.Label.objects.filter(version__project=project, key=label.key)
        if former := history.order_by("version__number").last():
            _check_label(project, label, Label.model_validate(former.as_fields()), was_removed=known is None)
    for key, detail in new.detail_types.items():
        if (earlier := old.detail_types.get(key) or _removed_detail(project, key)) and _narrows(
            earlier, detail
        ):
            _check_detail(project, detail, earlier)


def _narrows(old: Label | Detail, new: Label | Detail) -> bool:
    """Whether some answer to the old one is none to the new one."""
    if not old.options.keys() <= new.options.keys() or bool(old.options) != bool(new.options):
        return True
    if not (isinstance(old, Quantity) and isinstance(new, Quantity)):
        return False
    raised = new.minimum is not None and (old.minimum is None or new.minimum > old.minimum)
    lowered = new.maximum is not None and (old.maximum is None or new.maximum < old.maximum)
    return raised or lowered or convert(1, old.unit, new.unit) != 1


def _removed_detail(project: Project, key: str) -> Detail | None:
    for version in project.versions.order_by("-number"):
        if any(detail["key"] == key for detail in version.options.get("details", ())):
            return version.scheme.detail_types[key]
    return None


def _check_label(project: Project, label: Label, former: Label, was_removed: bool) -> None:
    stored = {
        state
        for rows in _answers(project)
        for state in rows.filter(annotation__labels__has_key=label.key)
        .values_list(state_in(label.key), flat=True)
        .distinct()
    }
    if stored and former.kind != label.kind:
        remedy = (
            "Give the new label another key." if was_removed else "Keep it, or add a label with a new key."
        )
        raise Refusal(
            f"The key '{label.key}' has stored answers as a {former.kind}, "
            f"so its kind cannot be {label.kind}. {remedy}"
        )
    if isinstance(label, Quantity) and isinstance(former, Quantity):
        is_predicted = (scheme := _predicted(project)) is not None and label.key in scheme.by_key
        _check_numbers(label, former, [float(it) for it in stored], is_predicted, label.title, "label")
    else:
        _check_options(label.states, stored, label.title, "label")
    if former.kind != label.kind or _narrows(former, label):
        _check_nobody_reads(project, label.title, "label")


def _check_detail(project: Project, detail: Detail, former: Detail) -> None:
    stored = set(_stored_values(project, detail.key))
    if stored and former.is_number != detail.is_number:
        raise Refusal(
            f"“{detail.title}” has stored answers as {'a number' if former.is_number else 'options'}, "
            "so that cannot change. Keep it, or add a detail with a new key."
        )
    if detail.is_number and former.is_number:
        is_predicted = (scheme := _predicted(project)) is not None and _asks(scheme, detail.key)
        _check_numbers(detail, former, stored, is_predicted, detail.title, "detail")
    else:
        _check_options(detail.options, stored, detail.title, "detail")
    if _asks(project.scheme, detail.key):
        _check_nobody_reads(project, detail.title, "detail")


def _check_options(options: Collection[str], stored: set[str], title: str, noun: str) -> None:
    if dropped := sorted(stored.difference(options)):
        raise Refusal(
            f"Stored answers to “{title}” use the option “{dropped[0]}”, so it cannot be "
            f"removed or renamed. Keep it, or add a {noun} with a new key."
        )


def _check_numbers(
    new: Quantity, former: Quantity, stored: Collection[float], is_predicted: bool, title: str, noun: str
) -> None:
    factor = convert(1, former.unit, new.unit)
    # A round's answers are numbers in the old unit too. Under a unit that was just wrong, they are worthless.
    if factor != 1 and (stored or (is_predicted and factor is not None)):
        raise Refusal(
            f"Stored answers to “{title}” are {f'in {former.unit}' if former.unit else 'without a unit'}, "
            f"so its unit cannot change. Keep it, or add a {noun} with a new key."
        )
    for value in sorted(stored):
        if fault := new.fault(value):
            raise Refusal(f"A stored answer to “{title}”, {new.written(value)}, {fault}. Widen the limits.")


def _check_nobody_reads(project: Project, title: str, noun: str) -> None:
    if reader := backlog.someone_reading(project.items.all()):
        raise Refusal(
            f"{reader} has a report open, and could still answer “{title}” in its old form. "
            f"Try again when nobody is reading, or add a {noun} with a new key."
        )


def _answers(project: Project) -> tuple[QuerySet[Any], ...]:
    return project.readings.all(), Verdict.objects.filter(version__project=project)


def _stored_values(project: Project, key: str) -> Iterator[Any]:
    for rows in _answers(project):
        lists = rows.filter(annotation__has_key="findings").values_list("annotation__findings", flat=True)
        for findings in lists.iterator(chunk_size=2000):
            yield from (it["details"][key] for it in findings if key in it["details"])


def _predicted(project: Project) -> Scheme | None:
    return project.current_round.version.scheme if project.current_round else None


def _asks(scheme: Scheme, key: str) -> bool:
    return any(key in label.details for label in scheme.labels)
