"""Sets new reports aside at random, to be read blind and never trained on."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from annotator.models import Batch, Project, QueueItem, Reason
from annotator.services.reading import queue
from mlcore.evaluation import CERTAIN
from mlcore.records import TEST, TRAIN

DEFAULT_SIZE = 300


@dataclass(slots=True)
class Arrival:
    """What the draw needs of a report that is not stored yet. There may be a million."""

    patient: str
    split: str
    has_gold: bool
    # Of entering the evaluation set.
    chance: float = 0


@dataclass(frozen=True)
class Pool:
    """What the draw needs of the reports that are there already."""

    size: int
    held_out: int
    # How many earlier imports have drawn.
    drawn: int
    # A patient whose gold has trained a model cannot test it.
    trained: set[str]

    @classmethod
    def of(cls, project: Project) -> "Pool":
        reports, training = project.reports.current(), project.gold.filter(report__split=TRAIN)
        return cls(
            reports.count(),
            reports.filter(split=TEST).count(),
            sum(project.batches.values_list("drawn", flat=True)),
            set(training.values_list("report__patient", flat=True)) - {""},
        )


def draw(batch: Batch, pool: Pool, arrivals: Sequence[Arrival]) -> None:
    """Mark a share of an import's unread reports, beside those that came marked already."""
    project = batch.project
    brought = [report for report in arrivals if report.split == TEST]
    for report in brought:
        report.chance = 1
    unread = (report for report in arrivals if not report.has_gold)
    eligible = [report for report in unread if report.split == TRAIN and report.patient not in pool.trained]
    count = max(0, min(_wanted(project, pool, len(arrivals), len(eligible)) - len(brought), len(eligible)))
    batch.drawn = count
    for report in eligible:
        report.chance = min(count / len(eligible), CERTAIN)
    # Whole patients, since a drawn patient's other reports can never train.
    by_patient: dict[str | int, list[Arrival]] = defaultdict(list)
    for place, report in enumerate(eligible):
        by_patient[report.patient or place].append(report)
    patients = list(by_patient.values())
    random.Random(f"{project.name} {pool.size}").shuffle(patients)
    for report in islice(chain.from_iterable(patients), count):
        report.split = TEST


def _wanted(project: Project, pool: Pool, arriving: int, eligible: int) -> int:
    size = DEFAULT_SIZE if project.evaluation_size is None else project.evaluation_size
    shortfall = size - pool.held_out
    if project.evaluation_size is None:
        # A tenth of the archive, and no more of this import: it must not make up for others.
        shortfall = min(shortfall, (pool.size + arriving) // 10 - pool.held_out, math.ceil(eligible / 10))
    # Later imports are sampled at the same rate, but one import never asks for more than a whole set.
    in_proportion = min(size, round(arriving * pool.drawn / pool.size)) if pool.size else 0
    return max(shortfall, in_proportion)


def queue_unread(project: Project) -> int:
    """Queue the evaluation reports that have no gold, in random order, so that any part read is a sample."""
    unread = project.reports.included().filter(split=TEST, gold=None).order_by("pk")
    shuffle = random.Random(project.name)
    items = [
        QueueItem(report_id=report_id, reason=Reason.EVALUATION, priority=shuffle.random() * DEFAULT_SIZE)
        for report_id in unread.values_list("pk", flat=True)
    ]
    return len(queue.add(project, items))
