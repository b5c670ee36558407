"""What happened in a project, as counts. Nothing here names a report, a patient or a reader."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Count, Sum

from annotator.models import Project, Reading, Reason
from annotator.selectors import labellers
from annotator.selectors.evaluation import entity_scores, finding_scores, label_scores, sites
from annotator.selectors.export import conduct
from annotator.selectors.prevalence import estimates
from annotator.selectors.prevalence.archive import Archive
from annotator.selectors.quality import disputes, independence
from mlcore.annotation import Mask
from mlcore.records import TEST, TRAIN


class Part(NamedTuple):
    """The included reports of the evaluation set, or the others, or all."""

    reports: int
    patients: int
    without_patient: int
    undated: int
    # Empty: no report has a date.
    first: str
    last: str


class Readings(NamedTuple):
    readers: int
    adjudicators: int
    readings: int
    blind: int
    # Reports.
    read: int
    read_twice: int
    adjudicated: int
    pilot: int


class Labelling(NamedTuple):
    """What the current model has made of the included reports."""

    after_round: int
    unlabelled: int
    unfamiliar: int
    # Without gold, and outside the evaluation set.
    unfamiliar_unread: int


class Study:
    def __init__(self, project: Project) -> None:
        self.project, self.scheme, self.round = project, project.scheme, project.current_round
        self.archive = Archive(project)
        is_held_out = self.archive.is_held_out
        self.whole = self._part(np.ones_like(is_held_out))
        self.parts = {TEST: self._part(is_held_out), TRAIN: self._part(~is_held_out)}
        self.sample, self.exclusions = conduct.evaluation_sample(project), conduct.exclusions(project)
        withdrawn = project.withdrawals.aggregate(patients=Count("*"), reports=Sum("report_count", default=0))
        self.withdrawn_patients, self.withdrawn = withdrawn["patients"], withdrawn["reports"]
        self.rounds, self.labellers = project.rounds.published().count(), labellers.of_project(project.pk)
        self.disputed, self.validated = disputes.waiting(project).count(), sites.validated(project)
        self.scores, self.findings, self.entities, self.relations = None, None, None, None
        if round_ := self.round:
            round_.project = project
            if round_.scheme.classified.labels:
                self.scores = label_scores.with_accuracy(round_)
            if round_.scheme.has_values:
                self.findings = finding_scores.of_round(round_)
            if round_.scheme.spans:
                self.entities = entity_scores.of_round(round_)
            if round_.scheme.relations:
                self.relations = entity_scores.relations(round_)

    @cached_property
    def scored(self) -> int:
        """The evaluation reports behind the scores: the most, where labels, details and entities differ."""
        kinds = self.scores and self.scores[0], self.findings, self.entities
        return max((it.evaluation.reports for it in kinds if it and it.evaluation), default=0)

    @cached_property
    def labelling(self) -> Labelling:
        if self.round is None:
            return Labelling(0, 0, 0, 0)
        archive = self.archive
        later = self.project.batches.filter(created_at__gt=self.round.published_at)
        is_later = archive.imported_in(later.values_list("pk", flat=True))
        is_unfamiliar, is_unread = archive.is_unfamiliar, ~archive.has_gold & ~archive.is_held_out
        masks = is_later & archive.is_scored, ~archive.is_scored, is_unfamiliar, is_unfamiliar & is_unread
        return Labelling(*(int(it.sum()) for it in masks))

    def _part(self, is_in: Mask) -> Part:
        archive, has_patient = self.archive, self.archive.patients >= 0
        counts = archive.dates.only(is_in).counts()
        dates = counts.keys() - {""}
        reports, unnamed = (int(np.count_nonzero(it)) for it in (is_in, is_in & ~has_patient))
        named = archive.count_patients(is_in & has_patient)
        return Part(
            reports, named, unnamed, counts.get("", 0), min(dates, default=""), max(dates, default="")
        )

    @property
    def shared_patients(self) -> int:
        """Those with reports both in the evaluation set and outside it."""
        return sum(it.patients for it in self.parts.values()) - self.whole.patients

    @cached_property
    def sites(self) -> dict[str, Counter[str]]:
        """Each site's reports by split, the largest first."""
        found: dict[str, Counter[str]] = {}
        for split, is_in in (TEST, self.archive.is_held_out), (TRAIN, ~self.archive.is_held_out):
            for site, count in self.archive.sites.only(is_in).counts().items():
                if site:
                    found.setdefault(site, Counter())[split] = count
        return dict(sorted(found.items(), key=lambda it: (-it[1].total(), it[0])))

    @cached_property
    def gold(self) -> Counter[str]:
        """The included reports' gold, by source."""
        gold = self.project.gold.filter(report__exclusion="")
        return Counter(dict(gold.values_list("source").annotate(Count("pk"))))

    @cached_property
    def readings(self) -> Readings:
        counted = independence.countable(self.project)
        read, ruled = (counted.filter(kind=it) for it in (Reading.Kind.READING, Reading.Kind.ADJUDICATION))
        rows = set(read.values_list("item", "item__report", "reader", "blind", "item__reason"))
        readers = Counter((item, report) for item, report, *_ in {row[:3] for row in rows})
        rulings = set(ruled.values_list("item__report", "reader"))
        return Readings(
            readers=len({row[2] for row in rows}),
            adjudicators=len({reader for _, reader in rulings}),
            readings=readers.total(),
            # Blind only if every revision was.
            blind=readers.total() - sum(not row[3] for row in rows),
            read=len({report for _, report in readers}),
            read_twice=len({report for (_, report), count in readers.items() if count > 1}),
            adjudicated=len({report for report, _ in rulings}),
            pilot=len({row[1] for row in rows if row[4] == Reason.PILOT}),
        )

    @cached_property
    def prevalence(self) -> estimates.Table | None:
        has_any = self.whole.reports and self.scheme.classified.labels
        return estimates.Table(self.archive, estimates.questions(self.scheme)) if has_any else None
