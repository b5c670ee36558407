"""Adds reports to the evaluation set, for more examples of rare findings or a narrower prevalence."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.models import Prediction, Project, QueueItem, Report, Training
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.selectors.prevalence.estimates import PATIENT, Quota, Table
from annotator.services.archive import staging
from annotator.services.learning import chances, evaluation_set, rounds
from annotator.services.reading import queue
from annotator.storage import write_lock
from annotator.storage.bulk import chunks
from mlcore.annotation import Floats, Mask, Rows
from mlcore.errors import Refusal
from mlcore.evaluation import enlarge_evaluation_set, enlarge_in_groups, rule_findings
from mlcore.records import TEST, TRAIN

MOST_AT_ONCE = 10_000

# From which reports are free to those drawn, and everyone's new chance.
_Choose = Callable[[Mask, np.random.Generator], tuple[Rows, Floats]]


@dataclass(frozen=True)
class _Archive:
    """The reports to draw from, by column."""

    report_ids: Rows
    chances: Floats
    is_held_out: Mask
    patients: tuple[str, ...]
    text_hashes: tuple[str, ...]


def size_of(project: Project) -> int:
    return project.reports.included().filter(split=TEST).count()


def enlarge(project: Project, count: int, *, from_size: int, stratified: bool = True) -> int:
    """Draw and queue up to `count` reports. With `from_size`, a form that is sent twice draws once."""
    with _alone(project):
        return _enlarge(project, count, from_size, stratified)


def _enlarge(project: Project, count: int, from_size: int, stratified: bool) -> int:
    if (round_ := project.current_round) is None:
        raise Refusal("The draw goes by the labels of a round. Run a round first.")
    labelled = project.reports.included().filter(predictions__round=round_)
    archive, (rule_states, sites) = _load(labelled, "predictions__rule_states", "site")
    if stratified and round_.scheme.classified.labels:
        findings = rule_findings(round_.scheme, unpack_array(round_.scheme, rule_states))
    else:
        findings = np.ones((len(sites), 1), dtype=bool)

    def choose(is_free: Mask, random: np.random.Generator) -> tuple[Rows, Floats]:
        kept, raised = is_free | archive.is_held_out, archive.chances.copy()
        drawn, raised[kept] = enlarge_evaluation_set(
            findings[kept], list(compress(sites, kept)), raised[kept], is_free[kept], count, random
        )
        return np.flatnonzero(kept)[drawn], raised

    return _draw_and_queue(project, archive, choose, from_size)


def enlarge_for(table: Table, points: float, *, from_size: int | None = None) -> int:
    """Draw and queue what brings every row within ± `points`. Those that wait count: a repeat adds none."""
    project, quotas = table.archive.project, table.quotas(points)
    if not quotas:
        return 0
    if (readings := sum(it.readings for it in quotas)) > MOST_AT_ONCE:
        raise Refusal(
            f"That takes about {readings:,} readings, and at most {MOST_AT_ONCE:,} are queued at once. "
            "Choose a wider margin or fewer groups."
        )
    seen = int(table.archive.sample.is_held_out.sum())
    with _alone(project):
        return _fill(project, quotas, table.per, seen if from_size is None else from_size)


def _fill(project: Project, quotas: list[Quota], per: str, from_size: int) -> int:
    archive, _ = _load(project.reports.included())
    units = archive.report_ids
    if per == PATIENT:
        firsts = dict(zip(archive.patients, units.tolist(), strict=True)) | {"": 0}
        units = np.array([firsts[it] or pk for it, pk in zip(archive.patients, units, strict=True)])

    def choose(is_free: Mask, random: np.random.Generator) -> tuple[Rows, Floats]:
        kept = is_free | archive.is_held_out
        groups = [
            (np.flatnonzero(kept & np.isin(archive.report_ids, it.report_ids)), it.drawn) for it in quotas
        ]
        return enlarge_in_groups(groups, units, archive.chances, is_free, random)

    return _draw_and_queue(project, archive, choose, from_size)


def _load(reports: QuerySet[Report], *more: str) -> tuple[_Archive, list[tuple[str, ...]]]:
    """Before the lock is taken, since readers' saves wait for that."""
    columns = "pk", "evaluation_chance", "split", "patient", "text_hash"
    if not (rows := list(reports.order_by("pk").values_list(*columns, *more))):
        raise Refusal("Every report of the last round has been excluded. Import more, then run a round.")
    report_ids, chances, splits, patients, text_hashes, *others = zip(*rows, strict=True)
    archive = _Archive(
        np.array(report_ids), np.array(chances), np.array(splits) == TEST, patients, text_hashes
    )
    return archive, others


@contextmanager
def _alone(project: Project) -> Iterator[None]:
    """No import or other enlargement may copy a chance that is yet to be raised."""
    with staging.alone(project, in_request=True), write_lock.giving_way():
        chances.store_noted()
        yield
        chances.store_noted()


def _draw_and_queue(project: Project, archive: _Archive, choose: _Choose, from_size: int) -> int:
    round_id, seed = project.current_round_id, [from_size, *project.name.encode()]
    _check_unchanged(project, round_id, from_size)
    touched = _touched_by_gold(project)
    drawn, raised = _draw(archive, touched, choose, np.random.default_rng(seed))
    with transaction.atomic():
        project.lock()
        _check_unchanged(project, round_id, from_size)
        if (now := _touched_by_gold(project)) != touched:
            drawn, raised = _draw(archive, now, choose, np.random.default_rng(seed))
        # Scores are weighted by the chances of the set's own reports, so those cannot wait.
        has_risen, is_in_set = raised != archive.chances, archive.is_held_out.copy()
        is_in_set[drawn] = True
        chances.store(archive.report_ids[has_risen & is_in_set], raised[has_risen & is_in_set])
        chances.note(archive.report_ids[has_risen & ~is_in_set], raised[has_risen & ~is_in_set])
        for chunk in chunks(archive.report_ids[drawn].tolist()):
            Report.objects.filter(pk__in=chunk).update(split=TEST)
            Prediction.objects.filter(round=round_id, report__in=chunk).update(automatic=False)
        evaluation_set.queue_unread(project)
        queue.mix_in_evaluation(project)
    return len(drawn)


def _check_unchanged(project: Project, round_id: int | None, from_size: int) -> None:
    if rounds.active_job(project) or project.current_round_id != round_id:
        raise Refusal("A round is under way. Wait for it to end, then enlarge the evaluation set.")
    if (size := size_of(project)) != from_size:
        raise Refusal(
            f"The evaluation set has changed since this page was opened: it holds {size:,} reports now. "
            "Send this again to add more."
        )


def _draw(
    archive: _Archive, touched: tuple[set[str], set[str]], choose: _Choose, random: np.random.Generator
) -> tuple[Rows, Floats]:
    patients, texts = touched
    pairs = zip(archive.patients, archive.text_hashes, strict=True)
    is_free = ~archive.is_held_out & [
        patient not in patients and text not in texts for patient, text in pairs
    ]
    drawn, raised = choose(is_free, random) if is_free.any() else (np.empty(0, np.intp), archive.chances)
    if not len(drawn):
        raise Refusal(
            "Every report has been read, waits in the queue, or shares a patient or a text "
            "with one that has. Import more, then run a round."
        )
    return drawn, raised


def _touched_by_gold(project: Project) -> tuple[set[str], set[str]]:
    """The patients and text hashes of the training gold: past, present and coming."""
    items = project.items.filter(Q(state__in=QueueItem.WAITING) | Q(readings__isnull=False))
    trainings = Training.objects.filter(round__project=project).values_list("report_ids", flat=True)
    trained = {external_id for ids in trainings for external_id in ids}
    groups = [
        Report.objects.filter(pk__in=items.values("report"), split=TRAIN),
        Report.objects.filter(gold__project=project, split=TRAIN),
        *(project.reports.filter(external_id__in=chunk) for chunk in chunks(trained)),
    ]
    pairs = [pair for reports in groups for pair in reports.values_list("patient", "text_hash")]
    return {patient for patient, _ in pairs} - {""}, {text for _, text in pairs}
