"""What the current model has made of the archive, counted by month and site."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db.models import FilteredRelation, Q, TextField
from django.db.models.functions import Cast, Substr
from django.utils import timezone

from annotator.models import Project, Round
from annotator.selectors.evaluation import automatic_labels
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.selectors.prevalence.archive import NOT_GIVEN, columns_of
from annotator.selectors.prevalence.estimates import Question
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

    def __init__(self, project: Project) -> None:
        round_ = project.current_round
        said = FilteredRelation("predictions", condition=Q(predictions__round=project.current_round_id or 0))
        month = Substr(Cast("date", TextField()), 1, 7)
        columns = "pk", "batch", month, "site", "said__states", "said__unfamiliar", "said__new_words"
        rows = list(project.reports.included().annotate(said=said).values_list(*columns))
        ids, batches, dated, sites, packed, marks, self._words = columns_of(rows, len(columns))
        imports = dict(project.batches.values_list("pk", "created_at"))
        imported = {pk: f"{timezone.localtime(time):%Y-%m}" for pk, time in imports.items()}
        months = [it or imported[batch] for it, batch in zip(dated, batches, strict=True)]
        self.months, month_of = _numbered(months, {it: it for it in set(months)})
        self.sites, site_of = _numbered(sites, _site_names(sites))
        self.can_tell = marks.count(None) < len(marks)
        self._is_labelled = np.array([it is not None for it in packed], bool)
        self._is_unfamiliar = np.array(list(map(bool, marks)), bool)
        self._has_words = np.array(list(map(bool, self._words)), bool)
        self.audit = automatic_labels.of_project(project)
        self._is_audited, self._is_wrong = (
            np.isin(ids, [it.report_id for it in found]) for found in (self.audit.read, self.audit.wrong)
        )
        cell_of = month_of * len(self.sites) + site_of
        # Oldest month first. Each month's sites follow its total.
        self.rows: list[Tally] = []
        for at, in_month in _grouped(month_of, np.arange(len(rows))).items():
            self.rows.append(self._tally(in_month, self.months[at]))
            if len(self.sites) > 1:
                by_site = _grouped(site_of, in_month).items()
                self.rows += [self._tally(some, self.months[at], self.sites[site]) for site, some in by_site]
        # A pinned round's model is older than the round.
        trained = round_ and project.rounds.filter(model_id=round_.model_id).earliest("number").job.created_at
        is_new = np.isin(batches, [pk for pk, time in imports.items() if trained and time > trained])
        self.since_training = self._tally(np.flatnonzero(is_new))
        self.before_training = self._tally(np.flatnonzero(~is_new), with_words=False)
        if round_:
            self._add_shifts(round_, packed, cell_of)

    def _tally(
        self, rows: Rows, month: str | None = None, site: str | None = None, *, with_words: bool = True
    ) -> Tally:
        def count(among: Mask) -> int:
            return int(among[rows].sum())

        labelled, unfamiliar = count(self._is_labelled), count(self._is_unfamiliar) if self.can_tell else None
        tally = Tally(month, site, len(rows), labelled, unfamiliar)
        tally.audited, tally.wrong = count(self._is_audited), count(self._is_wrong)
        least = max(_FEWEST_WITH_A_WORD, _LEAST_SHARE_WITH_A_WORD * labelled)
        if with_words and count(self._has_words) >= least:
            words = Counter(
                " ".join([self._words[row] for row in rows[self._has_words[rows]].tolist()]).split()
            )
            frequent = (it for it in words.items() if it[1] >= least)
            tally.new_words = sorted(frequent, key=lambda it: (-it[1], it[0]))[:_MOST_WORDS]
        return tally

    def _add_shifts(self, round_: Round, packed: list[str | None], cell_of: Rows) -> None:
        """Among the familiar reports: the model's answers to the others mean little."""
        questions = [
            (place, label, state)
            for place, label in enumerate(round_.scheme.classified.labels)
            for state in label.positives
        ]
        if not (questions and packed):
            return
        counts_in, shape = self._is_labelled & ~self._is_unfamiliar, (len(self.months), len(self.sites))
        states, cells = (
            np.ascontiguousarray(unpack_array(round_.scheme, packed)[counts_in].T),
            cell_of[counts_in],
        )

        def by_cell(some: Rows) -> Any:
            return np.bincount(some, minlength=shape[0] * shape[1]).reshape(shape)

        sizes = by_cell(cells)
        counts = np.dstack(
            [by_cell(cells[states[at] == it.states.index(state)]) for at, it, state in questions]
        )
        series: dict[str | None, Any] = {None: (counts.sum(axis=1), sizes.sum(axis=1))}
        if len(self.sites) > 1:
            series |= {site: (counts[:, at], sizes[:, at]) for at, site in enumerate(self.sites)}
        tallies = {(it.month, it.site): it for it in self.rows}
        for site, (counted, of) in series.items():
            for month, column, share, before in shifts(counted, of, len(questions) * len(series)):
                shift = LabelShift(Question(*questions[column][1:]), share, before)
                tallies[self.months[month], site].shifts.append(shift)


def _site_names(sites: list[str]) -> dict[str, str]:
    by_size = Counter(sites).most_common()
    return {it: it or NOT_GIVEN if at < _MOST_SITES else OTHER_SITES for at, (it, _) in enumerate(by_size)}


def _numbered(values: list[str], names: dict[str, str]) -> tuple[list[str], Rows]:
    """The names in order, and the place of each value's."""
    ordered = sorted(set(names.values()))
    places = {value: ordered.index(name) for value, name in names.items()}
    return ordered, np.fromiter(map(places.__getitem__, values), np.intp, len(values))


def _grouped(numbers: Rows, rows: Rows) -> dict[int, Rows]:
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    found, starts = np.unique(numbers[rows], return_index=True)
    return dict(zip(found.tolist(), np.split(rows, starts[1:]), strict=False))
