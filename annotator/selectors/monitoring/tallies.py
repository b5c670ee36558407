"""What the current model has made of the archive, counted by month and site."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
from django.utils import timezone

from annotator.models import Round
from annotator.selectors.columns.reports import Columns
from annotator.selectors.columns.tables import CANNOT_TELL
from annotator.selectors.evaluation import automatic_labels, entity_errors
from annotator.selectors.prevalence.archive import NOT_GIVEN
from annotator.selectors.prevalence.estimates import Question
from annotator.storage.coded import Coded
from mlcore.annotation import Mask, Rows
from mlcore.evaluation import Estimate, shifts

OTHER_SITES = "(other sites)"
_MOST_SITES = 30
# A word that the model has not seen is new wording once this many of a group's reports have it.
_FEWEST_WITH_A_WORD, _LEAST_SHARE_WITH_A_WORD, _MOST_WORDS = 8, 0.05, 12


@dataclass(frozen=True)
class LabelShift:
    question: Question
    share: float
    before: float

    def as_json(self) -> dict[str, Any]:
        label, state = self.question
        return {"label": label.key, "state": state, "share": self.share, "before": self.before}


@dataclass
class Tally:
    """Of some reports. A month or a site of None stands for all."""

    month: str | None = None
    site: str | None = None
    reports: int = 0
    labelled: int = 0
    # None: the model cannot tell.
    unfamiliar: int | None = None
    # With the number of reports that have each. They come from reports, so only an admin's page shows them.
    new_words: list[tuple[str, int]] = field(default_factory=list)
    shifts: list[LabelShift] = field(default_factory=list)
    audited: int = 0
    wrong: int = 0

    @property
    def unfamiliar_share(self) -> float | None:
        return self.unfamiliar / self.labelled if self.labelled and self.unfamiliar is not None else None

    @property
    def error(self) -> Estimate | None:
        return Estimate.of_share(self.wrong, self.audited)

    def as_json(self) -> dict[str, Any]:
        error = self.error
        return {
            **{name: getattr(self, name) for name in ("month", "site", "reports", "labelled", "unfamiliar")},
            "unfamiliar_share": self.unfamiliar_share,
            "new_words": len(self.new_words),
            "shifts": [it.as_json() for it in self.shifts],
            "audited": self.audited,
            "wrong": self.wrong,
            "error": error and {"estimate": error.value, "low": error.low, "high": error.high},
        }


class Tallies:
    """A report without a date counts in the month of its import."""

    def __init__(self, reports: Columns) -> None:
        self._reports, project = reports, reports.project
        imports = dict(project.batches.values_list("pk", "created_at"))
        months, sites = _months(reports, imports), _sites(reports)
        self.months: list[str] = months.values
        self.sites: list[str] = sites.values
        self.can_tell = bool((reports.unfamiliarity != CANNOT_TELL).any())
        audit = automatic_labels.of_project if project.scheme.labels else entity_errors.audit
        self.audit: automatic_labels.Audit[Any] = audit(project)
        self._word_rows, words = reports.new_words()
        self._words = words.named()
        cell_of, width = months.codes * len(self.sites) + sites.codes, len(self.sites)
        by_site = self._tallies(cell_of, len(self.months) * width) if width > 1 else []
        # Oldest month first. Each month's sites follow its total.
        self.rows: list[Tally] = []
        for at, (month, total) in enumerate(
            zip(self.months, self._tallies(months.codes, len(self.months)), strict=True)
        ):
            for site, tally in [(None, total), *zip(self.sites, by_site[at * width :], strict=False)]:
                tally.month, tally.site = month, site
                self.rows += [tally] if tally.reports else []
        # A pinned round's model is older than the round.
        round_ = project.current_round
        trained = round_ and project.rounds.filter(model_id=round_.model_id).earliest("number").job.created_at
        is_new = reports.imported_in(pk for pk, time in imports.items() if trained and time > trained)
        self.before_training, self.since_training = self._tallies(is_new.astype(np.intp), 2)
        self.before_training.new_words = []
        if round_:
            self._add_shifts(round_, cell_of)

    def _tallies(self, groups: Rows, count: int) -> list[Tally]:
        """For each group's number, without its month and site."""
        reports = self._reports

        def by_group(rows: Rows | Mask) -> Rows:
            return np.bincount(groups[rows], minlength=count)

        audited, wrong = (
            by_group(reports.mask(np.array([it.report_id for it in found], np.int64)))
            for found in (self.audit.read, self.audit.wrong)
        )
        sizes = np.bincount(groups, minlength=count)
        labelled, unfamiliar = sizes - by_group(~reports.is_scored), by_group(reports.is_unfamiliar)
        tallies = [
            Tally(None, None, size, scored, odd if self.can_tell else None, audited=read, wrong=errors)
            for size, scored, odd, read, errors in np.c_[sizes, labelled, unfamiliar, audited, wrong].tolist()
        ]
        width = max(len(self._words.values), 1)
        pairs, uses = np.unique(groups[self._word_rows] * width + self._words.codes, return_counts=True)
        group, word = np.divmod(pairs, width)
        least = np.maximum(_FEWEST_WITH_A_WORD, _LEAST_SHARE_WITH_A_WORD * labelled)
        frequent = np.flatnonzero(uses >= least[group])
        for at in frequent[np.argsort(-uses[frequent], kind="stable")]:
            if len(found := tallies[group[at]].new_words) < _MOST_WORDS:
                found.append((self._words.values[word[at]], int(uses[at])))
        return tallies

    def _add_shifts(self, round_: Round, cell_of: Rows) -> None:
        """Among the familiar reports: the model's answers to the others mean little."""
        reports = self._reports
        questions = [Question(it, state) for it in round_.scheme.classified.labels for state in it.positives]
        if not (questions and len(reports)):
            return
        counts_in, shape = reports.is_scored & ~reports.is_unfamiliar, (len(self.months), len(self.sites))

        def by_cell(is_in: Mask) -> Any:
            cells = cell_of[np.flatnonzero(is_in & counts_in)]
            return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

        sizes = by_cell(counts_in)
        counts = np.dstack(
            [by_cell(reports.has_state(it.key, [it.states.index(at)])) for it, at in questions]
        )
        series: dict[str | None, Any] = {None: (counts.sum(axis=1), sizes.sum(axis=1))}
        if len(self.sites) > 1:
            series |= {site: (counts[:, at], sizes[:, at]) for at, site in enumerate(self.sites)}
        tallies = {(it.month, it.site): it for it in self.rows}
        for site, (counted, of) in series.items():
            for month, column, share, before in shifts(counted, of, len(questions) * len(series)):
                shift = LabelShift(questions[column], share, before)
                tallies[self.months[month], site].shifts.append(shift)


def _months(reports: Columns, imports: dict[int, datetime]) -> Coded:
    dates = reports.dates
    if "" in dates.values:
        imported = [f"{timezone.localtime(imports.get(pk)):%Y-%m}" for pk in reports.batches.values]
        codes = np.where(dates.where(bool), dates.codes, reports.batches.codes + len(dates.values))
        dates = Coded([*dates.values, *imported], codes)
    return dates.named(lambda it: it[:7])


def _sites(reports: Columns) -> Coded:
    largest = dict(Counter(reports.sites.counts()).most_common(_MOST_SITES))
    return reports.sites.named(lambda it: it or NOT_GIVEN if it in largest else OTHER_SITES)
