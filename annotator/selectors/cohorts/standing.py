"""A cohort's size, and how many of its reports are likely to be wrongly in or out. Only totals leave here."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from annotator.models import Cohort, Membership, Project, QueueItem
from annotator.selectors.cohorts import criteria
from annotator.selectors.cohorts.matching import Matching
from annotator.selectors.columns.hidden import blind_reports
from mlcore.annotation import Floats, Mask
from mlcore.errors import Refusal
from mlcore.evaluation import (
    FEWEST_BLIND,
    FEWEST_EXAMPLES,
    NO,
    UNKNOWN,
    YES,
    Estimate,
    Evidence,
    Lack,
    estimate_share,
)
from mlcore.scheme import Scheme


class Counts(NamedTuple):
    reports: int
    # A report without a patient's id counts as a patient.
    patients: int
    # Reports that are in whatever the model says.
    confirmed: int


@dataclass(frozen=True)
class Errors:
    """How many of the reports that rest on the model's word it has placed wrongly."""

    among: int
    read_blind: int
    expected: Estimate | None
    why_none: str | None = None

    def __str__(self) -> str:
        if (it := self.expected) is None:
            return f"not known ({self.why_none})"
        if not self.among:
            return "none, as no report there rests on the model"
        return (
            f"about {it.value:,.0f} (95% interval {it.low:,.0f} to {it.high:,.0f}) of {self.among:,} unread"
        )

    def as_json(self) -> dict[str, Any]:
        it = self.expected
        figures = {"estimate": it and it.value, "low": it and it.low, "high": it and it.high}
        return {"among": self.among, "read_blind": self.read_blind, **figures, "why_none": self.why_none}


@dataclass(frozen=True)
class SampleResult:
    round: int | None
    size: int
    waiting: int
    read: int
    # None: so few are read that it would give away their answers.
    confirmed: int | None

    @property
    def share(self) -> Estimate | None:
        return None if self.confirmed is None else Estimate.of_share(self.confirmed, self.read)


def fault(cohort: Cohort, scheme: Scheme) -> str:
    """Why its criteria do not fit this scheme. Empty: they do."""
    try:
        criteria.read(cohort.criteria, scheme)
    except Refusal as refusal:
        return str(refusal)
    return ""


def broken_by(project: Project, before: Scheme, after: Scheme) -> list[str]:
    """The names of the cohorts that fit the one scheme and not the other."""
    return [it.name for it in project.cohorts.order_by("name") if fault(it, after) and not fault(it, before)]


def summary(cohort: Cohort, scheme: Scheme) -> dict[str, Any]:
    """What can be said of it without a look at the reports."""
    broken = fault(cohort, scheme)
    told = None if broken else criteria.told(criteria.read(cohort.criteria, scheme), scheme)
    return {
        "id": cohort.pk,
        "name": cohort.name,
        "criteria": cohort.criteria,
        "told": told,
        "fault": broken or None,
    }


class Standing:
    def __init__(self, cohort: Cohort, viewer: Membership | None = None) -> None:
        """The cohort need not be saved. No figure tells a page's `viewer` a blind report's answer."""
        self.cohort, project = cohort, cohort.project
        self.matching = it = Matching(project, criteria.read(cohort.criteria, project.scheme))
        self._archive, self._is_shown = it.archive, np.ones(len(it.archive), bool)
        if viewer:
            blind = blind_reports(it.archive, viewer) & it.rests_on_labels
            if blind.sum() < FEWEST_EXAMPLES:
                self._is_shown = ~blind
        # The blind reports that are left out, for being so few that a count would give them away.
        self.hidden = int((~self._is_shown).sum())

    @cached_property
    def counts(self) -> Counts:
        members = self.matching.is_member & self._is_shown
        confirmed = members & (self.matching.gold == YES)
        return Counts(int(members.sum()), self._archive.count_patients(members), int(confirmed.sum()))

    @cached_property
    def undecided(self) -> tuple[int, int]:
        """The reports that are out for want of an answer: of a label, and of a column."""
        it = self.matching
        is_open, lacks_label = (it.best == UNKNOWN) & self._is_shown, it.rests_on_labels & ~it.is_labelled
        return int((is_open & lacks_label).sum()), int((is_open & ~lacks_label).sum())

    @cached_property
    def is_unread(self) -> Mask:
        """Whether a reading could still move it in or out."""
        it = self.matching
        return np.asarray(it.rests_on_labels & (it.gold == UNKNOWN) & ~it.is_read)

    @cached_property
    def unfamiliar(self) -> int:
        """The reports that are in or out on the word of a model that has seen nothing like them."""
        return int((self.is_unread & self._archive.is_unfamiliar).sum())

    @cached_property
    def _is_flagged(self) -> Mask:
        return np.where(self.is_unread, self.matching.is_member, self.matching.model == YES)

    @cached_property
    def _in_sample(self) -> Mask:
        cohort = self.cohort
        return self.matching.mask(cohort.sample.all() if cohort.pk else cohort.project.reports.none())

    @cached_property
    def _weighted(self) -> tuple[Floats, Floats]:
        # A reading that lacks one label may still settle a "no", and to count those would favour them.
        return self._archive.weighted(self.matching.is_read)

    @cached_property
    def false_inclusions(self) -> Errors:
        """From the evaluation set or from the cohort's own sample, whichever has more readings."""
        found = self._errors(self._is_flagged, NO, *self._weighted)
        is_read = self._in_sample & self.matching.is_read
        if (
            self.cohort.sample_round_id != self.cohort.project.current_round_id
            or is_read.sum() <= found.read_blind
        ):
            return found
        frame = (self.is_unread & self.matching.is_member) | is_read
        is_reached = self._archive.report_ids <= self.cohort.sample_reach
        return self._errors(frame, NO, is_read * (frame & is_reached).sum() / is_read.sum(), is_reached * 1.0)

    @cached_property
    def misses(self) -> Errors:
        return self._errors(~self._is_flagged, YES, *self._weighted)

    def _errors(self, side: Mask, wrong: int, weights: Floats, chances: Floats) -> Errors:
        """On one side of the model's line, count the unread reports whose gold would be `wrong`."""
        it, rows = self.matching, side & self.matching.rests_on_labels & self._is_shown
        gold = np.where(self.is_unread, UNKNOWN, (it.gold == YES) == (wrong == YES))
        # The model says of none that it is wrong, and of some nothing at all.
        predicted = np.where(np.where(self.is_unread, it.best, it.model) == UNKNOWN, UNKNOWN, NO)
        evidence = Evidence.of(predicted, gold, weights, chances, self._archive.patients).only(rows)
        among, blind = int((self.is_unread & rows).sum()), int(np.count_nonzero(evidence.weights))
        if not among:
            return Errors(0, blind, Estimate(0, 0, 0))
        share = estimate_share(evidence)
        if (whole := share.estimate) and blind >= FEWEST_BLIND:
            ends = (
                max(end * share.size - share.known_with, 0) for end in (whole.value, whole.low, whole.high)
            )
            return Errors(among, blind, Estimate(*ends))
        if share.lack == Lack.REACH:
            return Errors(
                among, blind, None, f"no blind reading speaks for {share.unreached:,} of the {among:,}"
            )
        return Errors(among, blind, None, f"too few read blind: {blind} of the {FEWEST_BLIND} needed")

    @cached_property
    def sample(self) -> SampleResult | None:
        if not self._in_sample.any():
            return None
        is_read, round_ = self._in_sample & self.matching.is_read, self.cohort.sample_round
        read, confirmed = int(is_read.sum()), int((is_read & (self.matching.gold == YES)).sum())
        waiting = QueueItem.objects.filter(report__in=self.cohort.sample.all(), state__in=QueueItem.WAITING)
        return SampleResult(
            round_.number if round_ else None,
            int(self._in_sample.sum()),
            int((self.matching.mask(waiting, "report") & ~is_read).sum()),
            read,
            confirmed if read >= FEWEST_EXAMPLES else None,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            **summary(self.cohort, self.cohort.project.scheme),
            **self.counts._asdict(),
            "undecided": sum(self.undecided),
            "unfamiliar": self.unfamiliar,
            "false_inclusions": self.false_inclusions.as_json(),
            "misses": self.misses.as_json(),
            "sample": self.sample and asdict(self.sample),
        }
