"""The reports that a round holds in memory: all of a small archive, and a sample of a large one."""

import random
from collections.abc import Iterator, Sequence

from annotator.models import Project
from annotator.selectors.learning.training_records import records_by_id
from annotator.selectors.learning.unread import Unread
from annotator.storage.chunks import chunks
from mlcore.loop import RoundSettings
from mlcore.records import TEST, Record

# A learner takes fewer unread reports than this, however many there are.
SAMPLE = 5000
_SAMPLED_PER_PICK = 4


def draw(
    project: Project, report_ids: Sequence[int], unread: Unread, settings: RoundSettings
) -> dict[int, Record]:
    """The gold, the evaluation set that must be kept from it, and other reports at random."""
    reports = project.reports.included()
    always = {
        *project.gold.values_list("pk", flat=True),
        *reports.filter(split=TEST).values_list("pk", flat=True),
    }
    others = [pk for pk in report_ids if pk not in always]
    size = max(SAMPLE, _SAMPLED_PER_PICK * settings.size)
    if len(others) <= size:
        return records_by_id(report_ids)
    # The gold's size is part of the seed, so that rounds with one seed do not all see the same reports.
    random.Random(f"{settings.seed} {len(always)}").shuffle(others)
    sample = records_by_id([*always.intersection(report_ids), *others[:size]])
    # Where most reports repeat a few texts, a sample may hold too few for a batch.
    texts = {record.text for record in sample.values() if unread.may_be_picked(record)}
    rest = _in_order(others[size:])
    while len(texts) < settings.size and (found := next(rest, None)):
        pk, record = found
        if record.text not in texts and unread.may_be_picked(record):
            texts.add(record.text)
            sample[pk] = record
    return dict(sorted(sample.items()))


def _in_order(report_ids: Sequence[int]) -> Iterator[tuple[int, Record]]:
    for chunk in chunks(report_ids):
        records = records_by_id(chunk)
        yield from ((pk, records[pk]) for pk in chunk if pk in records)
