"""The reports that a round holds in memory: all of a small archive, and a sample of a large one."""

import random
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db.models import Case, QuerySet, When

from annotator.models import Project, QueueItem, Round
from annotator.models.reports import Report, ReportQuerySet, text_hash
from annotator.models.schemes import scheme_of
from annotator.selectors import labellers
from annotator.selectors.reading import backlog
from annotator.selectors.reading.consensus import linking_version, marking_version
from annotator.storage.bulk import chunks
from mlcore.annotation import with_asked
from mlcore.loop import RoundSettings
from mlcore.records import TEST, Record

# A learner takes fewer unread reports than this, however many there are.
SAMPLE = 5000
_SAMPLED_PER_PICK = 4
# The sample is topped up to this many of each labeller's reports.
_VOTED = 2000
_IDS_A_QUERY = 5000
_COLUMNS = "pk", "external_id", "text", "site", "patient", "split"


def replaceable(project: Project) -> QuerySet[QueueItem]:
    """The earlier rounds' picks that nobody has taken."""
    return backlog.unclaimed(project.items.filter(round__isnull=False, state__in=QueueItem.UNANSWERED))


def staying(project: Project) -> QuerySet[QueueItem]:
    return project.items.filter(state__in=QueueItem.WAITING).exclude(pk__in=replaceable(project))


class Unread:
    def __init__(self, project: Project) -> None:
        evaluation = list(project.reports.included().filter(split=TEST).values_list("text_hash", "patient"))
        self._evaluation_texts = {text for text, _ in evaluation}
        self._evaluation_patients = {patient for _, patient in evaluation} - {""}
        self._taken_texts = {
            *project.gold.filter(report__exclusion="").values_list("report__text_hash", flat=True),
            *staying(project).filter(report__exclusion="").values_list("report__text_hash", flat=True),
        }

    def holds(self, record: Record) -> bool:
        """It has no gold, and shares neither its patient nor its text with the evaluation set."""
        return not (
            record.is_gold
            or record.patient in self._evaluation_patients
            or text_hash(record.text) in self._evaluation_texts
        )

    def may_be_picked(self, record: Record) -> bool:
        return self.holds(record) and text_hash(record.text) not in self._taken_texts


def learning_records(reports: ReportQuerySet) -> Iterator[tuple[int, Record]]:
    """Yield each report's primary key and record. The evaluation set's gold is withheld."""
    marked_under = Case(When(gold__annotation__has_key="spans", then=marking_version()))
    versions = marked_under, linking_version(), "gold__version"
    rows = reports.order_by("pk").values_list(*_COLUMNS, "gold__annotation", *versions)
    for row in rows.iterator(chunk_size=5000):
        pk, external_id, text, site, patient, split, gold, marked, linked, read_under = row
        if split == TEST:
            gold = marked = None
        if gold and gold.findings:
            gold = replace(gold, findings=with_asked(gold.findings, scheme_of(read_under)))
        record = Record(external_id, text, site, patient, split=split).with_annotation(gold)
        if marked:
            types, links = scheme_of(marked).span_types, scheme_of(linked or marked).relation_types
            record = replace(record, span_types=frozenset(types), relation_types=frozenset(links))
        yield pk, record


def records_by_id(report_ids: Iterable[int]) -> dict[int, Record]:
    """In the order of their primary keys."""
    records = {}
    for chunk in chunks(sorted(report_ids), _IDS_A_QUERY):
        read = []
        # Most have no gold, and are read twice as fast without its columns.
        rows = _among(chunk).order_by("pk").values_list(*_COLUMNS, "gold__pk")
        for pk, external_id, text, site, patient, split, gold in rows:
            records[pk] = Record(external_id, text, site, patient, split=split)
            read += [gold] if gold else []
        records.update(learning_records(Report.objects.filter(pk__in=read)))
    return records


def _among(report_ids: list[int]) -> ReportQuerySet:
    """They are sorted. A shard has few gaps, and naming those makes a much shorter query."""
    first, last = report_ids[0], report_ids[-1]
    if last - first >= 2 * len(report_ids):
        return Report.objects.filter(pk__in=report_ids)
    return Report.objects.filter(pk__range=(first, last)).exclude(
        pk__in={*range(first, last)} - {*report_ids}
    )


def training_gold(project: Project) -> dict[int, Record]:
    """Without the evaluation set, its patients' other reports and copies of its texts."""
    held_out = list(project.reports.filter(split=TEST).values_list("text_hash", "patient"))
    texts, patients = {text for text, _ in held_out}, {patient for _, patient in held_out} - {""}
    gold = project.gold.filter(report__exclusion="").values_list("pk", "report__text_hash", "report__patient")
    return records_by_id(pk for pk, text, patient in gold if text not in texts and patient not in patients)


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
    shuffled = _shuffled(others, random.Random(f"{settings.seed} {len(always)}"))
    sample = records_by_id([*always.intersection(report_ids), *islice(shuffled, size)])
    # Where most reports repeat a few texts, a sample may hold too few for a batch.
    texts = {record.text for record in sample.values() if unread.may_be_picked(record)}
    rest = _in_order(shuffled)
    while len(texts) < settings.size and (found := next(rest, None)):
        pk, record = found
        if record.text not in texts and unread.may_be_picked(record):
            texts.add(record.text)
            sample[pk] = record
    return dict(sorted(sample.items()))


def voted_among(rest: Sequence[int], round_: Round, sample: Container[int]) -> dict[int, Record]:
    """Reports outside the sample that a labeller has answered.

    A language model answers few of a large archive, and chance would leave nearly all of those out.
    """
    chosen, draw = set[int](), random.Random(round_.number)
    for labeller in labellers.of_round(round_) if rest else ():
        answered = set(labeller.stored.filter(failure="").values_list("report", flat=True))
        lacking, others = _VOTED - sum(pk in sample for pk in answered), sorted(answered.intersection(rest))
        chosen.update(draw.sample(others, min(max(lacking, 0), len(others))))
    return records_by_id(chosen)


def _shuffled(report_ids: list[int], draw: random.Random) -> Iterator[int]:
    """Takes them out of the list, and only as many as are asked for."""
    while report_ids:
        at = draw.randrange(len(report_ids))
        report_ids[at], report_ids[-1] = report_ids[-1], report_ids[at]
        yield report_ids.pop()


def _in_order(report_ids: Iterable[int]) -> Iterator[tuple[int, Record]]:
    for chunk in chunks(report_ids):
        records = records_by_id(chunk)
        yield from ((pk, records[pk]) for pk in chunk if pk in records)
