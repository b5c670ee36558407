"""Launching rounds. The work itself is in `jobs.learning_round`, which only a job's process imports."""

import shutil
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import Job, Project, Round, Training, Verdict
from annotator.selectors import patient_keys, provenance
from annotator.selectors.evaluation import sites
from annotator.services.background import jobs
from annotator.services.labellers import asking
from annotator.services.learning import predictions
from annotator.storage import kept
from mlcore.errors import Refusal
from mlcore.loop import RoundSettings

# In a job's parameters: the round whose model it pins when it publishes. Until then nothing changes.
PIN = "pin"
# Likewise: how many more reports the language model may be asked about. It is no setting of the round's,
# so that no later round takes it over.
LLM = "llm"
MOST_ASKED = 10_000_000


def launch(project: Project, settings: RoundSettings, author: User | None = None, *, llm: int = 0) -> Job:
    if not 0 <= llm <= MOST_ASKED:
        raise Refusal(
            f"The language model can be asked about 0 to {MOST_ASKED:,} reports. Give such a number."
        )
    if llm and not project.scheme.labels:
        raise Refusal(
            "The language model answers labels, and this scheme has none. Launch the round without it."
        )
    return _launch(project, asdict(settings) | ({LLM: llm, **asking.consent()} if llm else {}), author)


def _launch(project: Project, params: dict[str, Any], author: User | None) -> Job:
    if not project.reports.included().exists():
        raise Refusal(f"The project '{project.name}' has no reports. Import some first.")
    return jobs.launch(project, Job.Kind.ROUND, params, author)


def active_job(project: Project) -> Job | None:
    jobs.fail_abandoned()
    return project.jobs.filter(kind=Job.Kind.ROUND, state__in=Job.ACTIVE).first()


def scores_on_one_core(job: Job) -> bool:
    """A neural network takes every core by itself, and much memory in each process."""
    project = job.project
    pinned = (
        project.rounds.filter(number=job.params[PIN]).first() if PIN in job.params else project.pinned_round
    )
    settings = provenance.origin_of(pinned).round.settings if pinned else job.params
    return bool(settings.get("learner") == RoundSettings.learner)


def next_settings(project: Project) -> RoundSettings:
    """The last round's settings, with a seed of its own."""
    if project.current_round is None:
        return RoundSettings()
    return replace(RoundSettings(**project.current_round.settings), seed=project.current_round.number)


def launch_if_due(project: Project) -> None:
    if not project.auto_round_every:
        return
    # Counted from the last launch, so that a round that fails is not tried again after every reading.
    last = project.jobs.filter(kind=Job.Kind.ROUND).order_by("-created_at").first()
    read = Verdict.objects.filter(item__project=project, created_at__gt=(last or project).created_at)
    if not (last and last.active) and read.count() >= project.auto_round_every:
        # Another reader's save may have launched it first.
        with suppress(Refusal), transaction.atomic():
            # The reader does not wait for a job that has the project: a later save launches it.
            if Project.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=project.pk).first():
                launch(project, next_settings(project))


@transaction.atomic
def pin(project: Project, round_: Round, author: User | None = None) -> Job:
    """Go back to a round's model: score the archive with it, and train no other until it is unpinned."""
    project.lock()
    if active_job(project):
        raise Refusal("A round is under way. Wait for it to end, or cancel it, then pin the model.")
    if warning := patient_keys.withdrawal_warning(round_):
        raise Refusal(warning)
    return _launch(project, asdict(next_settings(project)) | {PIN: round_.number}, author)


def launch_validation(project: Project, site: str = "", author: User | None = None) -> Job:
    """Hold out this site, or each in turn, training as the next round would."""
    if len(sites.with_training_gold(project)) < 2:
        raise Refusal(
            "Holding a site out needs training gold from two sites or more. Read more reports first."
        )
    params = {"site": site, "settings": asdict(next_settings(project))}
    return jobs.launch(project, Job.Kind.VALIDATION, params, author)


def unpin(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(pinned_round=None)


def clear_unfinished(project: Project) -> None:
    """What stopped rounds left. One that got as far as its queue keeps its row and its items' suggestions."""
    kept.remove_unfinished(project.pk)
    for leftover in project.rounds.filter(published_at=None):
        # First, so that no worker that still helps can store more.
        leftover.job.shards.all().delete()
        queued = list(leftover.items.values_list("report", flat=True))
        predictions.delete(leftover, but=queued)
        for folder in (leftover.model_folder, leftover.job.folder):
            shutil.rmtree(folder, ignore_errors=True)
        Training.objects.filter(round=leftover).delete()
        if not queued:
            leftover.delete()
