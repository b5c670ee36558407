"""Withdraws a patient. This is the one place where readings are deleted."""

import re
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import OperationalError, connection, transaction
from django.db.models import Min, QuerySet
from django.template.defaultfilters import pluralize

from annotator.models import (
    Amendment,
    Job,
    Project,
    QueueItem,
    Reading,
    Release,
    Report,
    Round,
    Training,
    Withdrawal,
)
from annotator.selectors.export import release_files
from annotator.selectors.patient_keys import deidentifier
from annotator.services.archive import columns, staging
from annotator.services.learning import rounds
from annotator.services.privacy import audit
from annotator.storage import kept
from mlcore.errors import Refusal

# What the other jobs were given or have left may quote a report.
_JOBS_KEPT = (Job.Kind.ROUND, Job.Kind.RELEASE, Job.Kind.VALIDATION)
# A shorter id may be any number in a sentence.
_SHORTEST_ID = 4


@dataclass(frozen=True)
class Extent:
    reports: int
    readings: int

    def __str__(self) -> str:
        counts = {"report": self.reports, "reading": self.readings}
        return " and ".join(f"{count:,} {noun}{pluralize(count)}" for noun, count in counts.items())


def extent(project: Project, patient: str) -> Extent:
    """What withdrawing would delete."""
    reports = _reports(project, patient)
    readings = Reading.objects.filter(item__report__in=reports, revision=1)
    return Extent(reports.values("external_id").distinct().count(), readings.count())


def withdraw(project: Project, patient: str, author: User | None = None) -> str:
    """Returns the outcome. For a patient who is withdrawn already, it only erases the leftovers again."""
    audit.store_waiting()
    _check_no_job(project)
    # An import from the command line is no job, and may be bringing more of the patient's reports.
    with staging.alone(project, in_request=True), transaction.atomic():
        project.lock()
        _check_no_job(project)
        gone = extent(project, patient)
        outcome = "This patient was withdrawn already."
        if gone.reports:
            marked = _delete(project, patient.strip(), author)
            outcome = (
                f"The patient is withdrawn. Deleted: {gone}. "
                f"Releases marked: {marked.releases.count():,}. Rounds marked: {marked.rounds.count():,}."
            )
    columns.prune()
    if not _erase_free_pages():
        raise Refusal(
            f"{outcome} But the database's file could not be rewritten, and may still hold the deleted text. "
            "Free as much disk space as the file takes, let exports end, then withdraw the patient again."
        )
    return outcome


def _check_no_job(project: Project) -> None:
    if project.jobs.filter(state__in=Job.ACTIVE).exists():
        raise Refusal("A job is under way, and may hold the reports. Wait for it to end, or cancel it.")


def _reports(project: Project, patient: str) -> QuerySet[Report]:
    patient = patient.strip()
    key = deidentifier().patient_key(patient)
    theirs = project.reports.filter(patient__in=[patient, key]).exclude(patient="")
    if not theirs.exists() and not any(
        key in keys for keys in project.withdrawals.values_list("keys", flat=True)
    ):
        raise Refusal(
            "No report of this project has that patient id. Write it as the imported file did, "
            "with its leading zeros, hyphens and capitals."
        )
    # An earlier revision may lack the patient.
    return project.reports.filter(external_id__in=theirs.values("external_id"))


def _delete(project: Project, patient: str, author: User | None) -> Withdrawal:
    hide, reports = deidentifier(), _reports(project, patient)
    ids = set(reports.values_list("external_id", flat=True))
    withdrawal = project.withdrawals.create(
        keys=[hide.patient_key(patient), *sorted(map(hide.report_key, ids))],
        report_count=len(ids),
        author=author,
    )
    withdrawal.releases.set(release for release in project.releases.all() if _holds(release, ids, patient))
    # No page lists the model of a round that never ended, so it cannot be marked.
    rounds.clear_unfinished(project)
    withdrawal.rounds.set(_rounds_that_used(project, reports))
    if withdrawal.rounds.filter(pk=project.pinned_round_id or 0).exists():
        project.pinned_round = None
        project.save(update_fields=["pinned_round"])
    for training in Training.objects.filter(round__withdrawals=withdrawal):
        training.report_ids = [hide.report_key(it) if it in ids else it for it in training.report_ids]
        training.suggested_terms = {}
        training.save()
    # A pinned round also checks gold that came after its model.
    keys = {str(pk) for pk in reports.values_list("pk", flat=True)}
    for training in Training.objects.filter(round__project=project).iterator(1):
        training.out_of_fold = {it: labels for it, labels in training.out_of_fold.items() if it not in ids}
        training.out_of_fold_marks = {
            pk: it for pk, it in training.out_of_fold_marks.items() if pk not in keys
        }
        training.save(update_fields=["out_of_fold", "out_of_fold_marks"])
    _forget_mentions(project, [patient, *ids])
    # An import may have moved a report to another patient, and taking that back must not bring this one back.
    for amendment in Amendment.objects.filter(batch__project=project, before__has_key="patient"):
        if amendment.before["patient"] in (patient, hide.patient_key(patient)):
            amendment.before["patient"] = ""
            amendment.save(update_fields=["before"])
    audit.key_reports(project, ids)
    _drop_jobs_and_their_files(project)
    # Wait for any reading that is being saved, so that it goes too.
    list(QueueItem.objects.filter(report__in=reports).select_for_update(of=["self"]).values_list("pk"))
    Reading.objects.filter(item__report__in=reports).delete()
    kept.forget(project.pk, reports.values_list("pk", flat=True))
    reports.delete()
    project.answer_sets.filter(answers=None).delete()
    return withdrawal


def _holds(release: Release, ids: set[str], patient: str) -> bool:
    # It may hold a report of theirs that has since left the project.
    theirs = (patient, deidentifier().patient_key(patient))
    try:
        return any(it in ids or whose in theirs for it, whose in release_files.reports_in(release))
    except Refusal:
        # Its file is missing or changed, so nothing shows that it is clear.
        return True


def _rounds_that_used(project: Project, reports: QuerySet[Report]) -> QuerySet[Round]:
    """Unread reports train too, so every model made since the first one came may have used it."""
    arrived = reports.aggregate(first=Min("batch__created_at"))["first"]
    published = project.rounds.published()
    return published.exclude(model_id__in=published.filter(published_at__lt=arrived).values("model_id"))


def _forget_mentions(project: Project, ids: Iterable[str]) -> None:
    """Notes on other reports, cohorts and files' names may give the patient's or a report's id."""
    if not (long_ids := [re.escape(it) for it in ids if len(it) >= _SHORTEST_ID]):
        return
    mention = re.compile(rf"(?<![^\W_])(?:{'|'.join(long_ids)})(?![^\W_])", re.IGNORECASE)
    for note in project.notes.all():
        if mention.search(note.text):
            note.delete()
    for cohort in project.cohorts.all():
        cohort.criteria = _without(mention, cohort.criteria)
        cohort.name = f"Cohort {cohort.pk} (renamed)" if mention.search(cohort.name) else cohort.name
        cohort.save(update_fields=["criteria", "name"])
    for batch in project.batches.all():
        names = [
            deidentifier().file_name(name) if mention.search(name) else name for name in batch.file_names
        ]
        project.batches.filter(pk=batch.pk).update(file_names=names)


def _without(mention: re.Pattern[str], criteria: Any, key: str = "") -> Any:
    if isinstance(criteria, dict):
        return {name: _without(mention, it, name) for name, it in criteria.items()}
    if isinstance(criteria, list):
        return [_without(mention, it) for it in criteria]
    is_typed = key in ("words", "is", "contains") and mention.search(str(criteria))
    return mention.sub("(withdrawn)", str(criteria)) if is_typed else criteria


def _drop_jobs_and_their_files(project: Project) -> None:
    uploads = Path(settings.HOME, "uploads").glob(f"{project.pk}-*")
    for folder in [*uploads, *(job.folder for job in project.jobs.all())]:
        if folder.exists():
            shutil.rmtree(folder)
    project.jobs.exclude(kind__in=_JOBS_KEPT).delete()


def _erase_free_pages() -> bool:
    """SQLite keeps deleted rows in free pages and in its write-ahead log, until both are written anew."""
    if connection.vendor != "sqlite":
        return True
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            # With -1 pages, a web process is copying the log just now, and SQLite does not wait for that.
            while (done := cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone())[:2] == (1, -1):
                time.sleep(0.05)
    except OperationalError:
        return False
    return not done[0]
