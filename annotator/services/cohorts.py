"""Saves and deletes cohorts, and sends samples of them to be read."""

import random
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import Cohort, Project, QueueItem, Reason
from annotator.models.cohorts import LONGEST_NAME
from annotator.selectors import round_sample
from annotator.selectors.cohorts import standing
from annotator.selectors.cohorts.criteria import read
from annotator.selectors.cohorts.standing import Standing
from annotator.selectors.reading import backlog
from annotator.services.reading import queue
from annotator.storage import storable
from mlcore.errors import Refusal
from mlcore.evaluation import FEWEST_BLIND

USUAL_SAMPLE, LARGEST_SAMPLE = 50, 500


def named(project: Project, name: str) -> Cohort | None:
    """Whatever its case."""
    wanted = " ".join(name.split()).casefold()
    return next((it for it in project.cohorts.all() if it.name.casefold() == wanted), None)


def save(
    project: Project, name: str, criteria: Any, author: User | None = None, cohort: Cohort | None = None
) -> Cohort:
    """Store a new one, or change `cohort`. The same name and criteria twice store one."""
    name = " ".join(name.split())
    storable.check(name, "The name")
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"Give the cohort a name of up to {LONGEST_NAME} characters.")
    # Only a look at the reports shows a misspelt column.
    asked = Standing(Cohort(project=project, criteria=criteria)).matching.criteria
    with transaction.atomic():
        project.lock()
        if (twin := named(project, name)) and twin != cohort:
            if cohort is None and twin.criteria == criteria:
                return twin
            raise Refusal(
                f"A cohort named '{twin.name}' exists already. Choose another name, or edit that one."
            )
        if cohort is None:
            return project.cohorts.create(name=name, criteria=criteria, author=author)
        _reload(cohort)
        if standing.fault(cohort, project.scheme) or read(cohort.criteria, project.scheme) != asked:
            _drop_sample(cohort)
        cohort.name, cohort.criteria = name, criteria
        cohort.save()
    return cohort


@transaction.atomic
def delete(cohort: Cohort) -> None:
    cohort.project.lock()
    _drop_sample(cohort)
    cohort.delete()


def _reload(cohort: Cohort) -> None:
    try:
        cohort.refresh_from_db(fields=["name", "criteria", "sample_round", "sample_reach"])
    except Cohort.DoesNotExist:
        raise Refusal("That cohort has just been deleted. Save it as a new one.") from None


def _drop_sample(cohort: Cohort) -> None:
    """Its readings stay. What nobody has begun, and no other cohort has drawn, leaves the queue."""
    others = Cohort.sample.through.objects.exclude(cohort=cohort).values("report")
    items = cohort.project.items.filter(reason=Reason.COHORT, report__in=cohort.sample.all())
    queue.withdraw(backlog.unclaimed(items.exclude(report__in=others)))
    cohort.sample.clear()


def send_sample(cohort: Cohort, size: int = USUAL_SAMPLE) -> int:
    """Have unread members read blind. Returns how many: none while the last sample waits."""
    if not FEWEST_BLIND <= size <= LARGEST_SAMPLE:
        raise Refusal(f"Give a sample's size from {FEWEST_BLIND} to {LARGEST_SAMPLE}.")
    project, seen = cohort.project, (cohort.criteria, cohort.project.current_round_id)
    # Before the lock is taken, since readers' saves wait for that.
    found = Standing(cohort)
    report_ids = found.matching.archive.report_ids
    unread = set(report_ids[found.is_unread & found.matching.is_member].tolist())
    with transaction.atomic():
        project.lock()
        _reload(cohort)
        if seen != (cohort.criteria, project.current_round_id):
            raise Refusal("The cohort or the model has just changed. Look at it again, then send the sample.")
        waiting = backlog.waiting(project)
        if waiting.filter(report__in=cohort.sample.all()).exists():
            return 0
        # These will not be read blind, or not for every label.
        usable = backlog.unclaimed(waiting).filter(only_labels=[]) | waiting.filter(
            blind=True, only_labels=[]
        )
        free = sorted(unread - {*waiting.exclude(pk__in=usable).values_list("report", flat=True)})
        if not free:
            raise Refusal("No report is in this cohort on the model's word alone, so there is none to check.")
        drawn = random.sample(free, min(size, len(free)))
        _queue_blind(project, drawn)
        if cohort.sample_round_id != project.current_round_id or cohort.sample_reach != report_ids[-1]:
            cohort.sample.clear()
        cohort.sample.add(*drawn)
        cohort.sample_round, cohort.sample_reach = project.current_round, int(report_ids[-1])
        cohort.save()
    return len(drawn)


def sent(count: int) -> str:
    """The outcome of `send_sample`."""
    return (
        f"Reports queued for blind reading: {count:,}." if count else "The sample waits in the queue already."
    )


def _queue_blind(project: Project, report_ids: list[int]) -> None:
    """In the order drawn, so that any part read is a sample. A round's picks count too."""
    queue.withdraw(round_sample.replaceable(project).filter(report__in=report_ids))
    staying = dict(backlog.waiting(project).filter(report__in=report_ids).values_list("report", "pk"))
    fresh = []
    for place, report_id in enumerate(report_ids):
        # After what an admin asked for, and before a round's picks.
        fields = {"priority": queue.REQUEST_PRIORITY * (1 - place / len(report_ids)) / 2, "blind": True}
        if report_id in staying:
            # An evaluation report keeps its place, since that order must stay random too.
            QueueItem.objects.filter(pk=staying[report_id], blind=False).update(**fields)
        else:
            fresh.append(QueueItem(report_id=report_id, reason=Reason.COHORT, **fields))
    queue.add(project, fresh)
