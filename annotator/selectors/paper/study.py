"""What happened in a project, as counts. Nothing here names a report, a patient or a reader."""

from collections import Counter
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Max, Min, Q, Sum

from annotator.models import Project, Reading, Reason
from annotator.selectors import labellers
from annotator.selectors.evaluation import entity_scores, finding_scores, label_scores, sites
from annotator.selectors.export import conduct
from annotator.selectors.prevalence import estimates
from annotator.selectors.quality import disputes, independence
from mlcore.records import TEST, TRAIN


class Part(NamedTuple):
    """The included reports of the evaluation set, or the others."""

    reports: int = 0
    patients: int = 0
    without_patient: int = 0
    undated: int = 0
    first: date | None = None
    last: date | None = None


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


class Study:
    def __init__(self, project: Project) -> None:
        self.project, self.scheme, self.round = project, project.scheme, project.current_round
        self.included = project.reports.included()
        self.sample, self.exclusions = conduct.evaluation_sample(project), conduct.exclusions(project)
        withdrawn = project.withdrawals.aggregate(patients=Count("*"), reports=Sum("report_count", default=0))
        self.withdrawn_patients, self.withdrawn = withdrawn["patients"], withdrawn["reports"]
        self.rounds, self.labellers = project.rounds.published().count(), labellers.of_project(project.pk)
        self.disputed, self.validated = disputes.waiting(project).count(), sites.validated(project)
        self.scores, self.findings, self.entities = None, None, None
        if round_ := self.round:
            round_.project = project
            if round_.scheme.classified.labels:
                self.scores = label_scores.with_accuracy(round_)
            if round_.scheme.has_values:
                self.findings = finding_scores.of_round(round_)
            if round_.scheme.spans:
                self.entities = entity_scores.of_round(round_)

    @cached_property
    def scored(self) -> int:
        """The evaluation reports behind the scores: the most, where labels, details and entities differ."""
        kinds = self.scores and self.scores[0], self.findings, self.entities
        return max((it.evaluation.reports for it in kinds if it and it.evaluation), default=0)

    @cached_property
    def parts(self) -> dict[str, Part]:
        """By split."""
        rows = self.included.values_list("split").annotate(
            size=Count("*"),
            patients=Count("patient", distinct=True, filter=~Q(patient="")),
            unnamed=Count("pk", filter=Q(patient="")),
            undated=Count("pk", filter=Q(date=None)),
            first=Min("date"),
            last=Max("date"),
        )
        return {TRAIN: Part(), TEST: Part()} | {split: Part(*counts) for split, *counts in rows}

    @cached_property
    def whole(self) -> Part:
        rest, held_out = self.parts[TRAIN], self.parts[TEST]
        dates = [it for part in (rest, held_out) for it in (part.first, part.last) if it]
        return Part(
            rest.reports + held_out.reports,
            rest.patients + held_out.patients - self.shared_patients,
            rest.without_patient + held_out.without_patient,
            rest.undated + held_out.undated,
            min(dates, default=None),
            max(dates, default=None),
        )

    @cached_property
    def shared_patients(self) -> int:
        """Those with reports both in the evaluation set and outside it."""
        held_out = self.included.filter(split=TEST).exclude(patient="").values("patient")
        return self.included.filter(~Q(split=TEST), patient__in=held_out).values("patient").distinct().count()

    @cached_property
    def sites(self) -> dict[str, Counter[str]]:
        """Each site's reports by split, the largest first."""
        found: dict[str, Counter[str]] = {}
        for split, site, count in self.included.values_list("split", "site").annotate(Count("pk")):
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
        return estimates.of_project(self.project) if has_any else None
