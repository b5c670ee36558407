"""Adds reports to the evaluation set, so that rare findings get enough examples."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from django.db import transaction
from django.db.models import Q

from annotator.models import Project, QueueItem, Report, Round, Training
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.services.learning import evaluation_set, rounds
from annotator.services.reading import queue
from annotator.storage.bulk import chunks
from mlcore.annotation import Floats, Mask, Rows
from mlcore.errors import Refusal
from mlcore.evaluation import enlarge_evaluation_set, rule_findings
from mlcore.records import TEST, TRAIN


@dataclass(frozen=True)
class _Archive:
    """The reports that a round labelled, by column."""

    report_ids: Rows
    chances: Floats
    is_held_out: Mask
    findings: Mask
    sites: tuple[str, ...]
    patients: tuple[str, ...]
    text_hashes: tuple[str, ...]


def size_of(project: Project) -> int:
    return project.reports.included().filter(split=TEST).count()


def enlarge(project: Project, count: int, *, from_size: int, stratified: bool = True) -> int:
    """Draw and queue up to `count` reports. With `from_size`, a form that is sent twice draws once."""
    if (round_ := project.current_round) is None:
        raise Refusal("The draw goes by the labels of a round. Run a round first.")
    # Loaded before the lock is taken, since readers' saves wait for that.
    archive = _load(round_, stratified)
    with transaction.atomic():
        project.lock()
        _check_unchanged(project, round_, from_size)
        drawn = _draw(project, archive, count, np.random.default_rng([from_size, *project.name.encode()]))
        for chunk in chunks(drawn):
            Report.objects.filter(pk__in=chunk).update(split=TEST)
            round_.predictions.filter(report__in=chunk).update(automatic=False)
        evaluation_set.queue_unread(project)
        queue.mix_in_evaluation(project)
    return len(drawn)


def _load(round_: Round, stratified: bool) -> _Archive:
    reports = round_.project.reports.included().filter(predictions__round=round_).order_by("pk")
    columns = "pk", "evaluation_chance", "split", "predictions__rule_states", "site", "patient", "text_hash"
    if not (rows := list(reports.values_list(*columns))):
        raise Refusal("Every report of the last round has been excluded. Import more, then run a round.")
    report_ids, chances, splits, rule_states, sites, patients, text_hashes = zip(*rows, strict=True)
    if stratified and round_.scheme.classified.labels:
        findings = rule_findings(round_.scheme, unpack_array(round_.scheme, rule_states))
    else:
        findings = np.ones((len(rows), 1), dtype=bool)
    is_held_out = np.array(splits) == TEST
    return _Archive(
        np.array(report_ids), np.array(chances), is_held_out, findings, sites, patients, text_hashes
    )


def _check_unchanged(project: Project, round_: Round, from_size: int) -> None:
    if rounds.active_job(project) or project.current_round_id != round_.pk:
        raise Refusal("A round is under way. Wait for it to end, then enlarge the evaluation set.")
    if (size := size_of(project)) != from_size:
        raise Refusal(
            f"The evaluation set has changed since this page was opened: it holds {size:,} reports now. "
            "Send this again to add more."
        )


def _draw(project: Project, archive: _Archive, count: int, random: np.random.Generator) -> list[int]:
    """Choose the reports, and store everyone's new chance."""
    patients, texts = _touched_by_gold(project)
    pairs = zip(archive.patients, archive.text_hashes, strict=True)
    is_free = ~archive.is_held_out & [
        patient not in patients and text not in texts for patient, text in pairs
    ]
    if not is_free.any():
        raise Refusal(
            "Every report has been read, waits in the queue, or shares a patient or a text "
            "with one that has. Import more, then run a round."
        )
    kept = is_free | archive.is_held_out
    report_ids, before, sites = (
        archive.report_ids[kept],
        archive.chances[kept],
        list(compress(archive.sites, kept)),
    )
    drawn, chances = enlarge_evaluation_set(
        archive.findings[kept], sites, before, is_free[kept], count, random
    )
    has_risen = chances != before
    for chance in np.unique(chances[has_risen]).tolist():
        for chunk in chunks(report_ids[has_risen & (chances == chance)].tolist()):
            Report.objects.filter(pk__in=chunk).update(evaluation_chance=chance)
    return [int(pk) for pk in report_ids[drawn]]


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
