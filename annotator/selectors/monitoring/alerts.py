"""What needs a look, and whether a round would help. No message quotes a report: they end up in logs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from annotator.models import Project, Round
from annotator.selectors import patient_keys
from annotator.selectors.columns.reports import Columns
from annotator.selectors.monitoring.tallies import Tallies, Tally
from annotator.selectors.phrases import first_few
from annotator.selectors.prevalence.estimates import USUAL_UNFAMILIAR
from mlcore.evaluation import Estimate, exceeds, wording

UNLABELLED, UNFAMILIAR = "unlabelled", "unfamiliar"
# The share of unfamiliar reports that no archive should have.
_MOST_UNFAMILIAR = 0.1
_MOST_ERROR = 0.1
# A shift is news for this many months. One with fewer reports, such as a mistyped date's, does not count.
_RECENT_MONTHS, _FEWEST_IN_A_MONTH = 2, 10


@dataclass(frozen=True)
class Alert:
    kind: str
    message: str
    run_round: bool = True


class Monitor:
    def __init__(self, project: Project, reports: Columns | None = None) -> None:
        self._project, self.round = project, project.current_round
        self.tallies = Tallies(Columns(project) if reports is None else reports)
        self.alerts = list(self._alerts())

    @property
    def run_round(self) -> bool:
        return any(alert.run_round for alert in self.alerts)

    @property
    def verdict(self) -> str:
        if not self.tallies.rows:
            return "There are no reports yet."
        if self.run_round:
            return "Run a round."
        return "Something needs a look, but no round is due." if self.alerts else "Nothing needs a look."

    @property
    def notes(self) -> list[str]:
        if self.round and self.tallies.before_training.labelled and not self.tallies.can_tell:
            return [
                "This model is of an earlier release. The next will mark unfamiliar reports and new words."
            ]
        return []

    def as_json(self) -> dict[str, Any]:
        return {
            "round": self.round and self.round.number,
            "needs_a_look": bool(self.alerts),
            "run_round": self.run_round,
            "alerts": list(map(asdict, self.alerts)),
            "notes": self.notes,
            "since_training": self.tallies.since_training.as_json(),
            "rows": [row.as_json() for row in self.tallies.rows],
        }

    def _alerts(self) -> Iterator[Alert]:
        if not self.tallies.rows:
            return
        if self.round is None:
            yield Alert("no_model", "No model has labelled the reports yet.")
            return
        if warning := patient_keys.withdrawal_warning(self.round):
            yield Alert("withdrawal", f"{warning} Until then, new reports get no labels.")
        if self.round.version_id != self._project.version.pk:
            yield Alert("scheme", f"The scheme has changed since round {self.round.number}.")
        parts = self.tallies.before_training, self.tallies.since_training
        if waiting := sum(it.reports - it.labelled for it in parts):
            message = (
                f"Reports that the model has not labelled: {waiting:,}. Import with --label to avoid this."
            )
            yield Alert(UNLABELLED, message, run_round=False)
        yield from self._unfamiliar()
        yield from self._new_wording()
        yield from self._shifts()
        yield from self._error(self.round)

    @property
    def _groups(self) -> list[Tally]:
        """Newest first. New reports may bear any dates, so they are also a group by themselves."""
        return [self.tallies.since_training, *sorted(self.tallies.rows, key=_month, reverse=True)]

    def _unfamiliar(self) -> Iterator[Alert]:
        known, groups = self.tallies.before_training, self._groups
        usual = min(max(known.unfamiliar_share or 0, USUAL_UNFAMILIAR), _MOST_UNFAMILIAR / 2)
        if many := [it for it in groups if exceeds(it.unfamiliar or 0, it.labelled, usual, len(groups))]:
            places = first_few(
                [f"{it.unfamiliar:,} of {it.labelled:,} {_place(it)}" for it in _narrowest(many)]
            )
            remedy = "Exclude those that do not belong, and read some of the others before the round."
            yield Alert(UNFAMILIAR, f"Many reports are unfamiliar to the model: {places}. {remedy}")

    def _new_wording(self) -> Iterator[Alert]:
        # Words that a round has met and still does not know are those of unfamiliar reports.
        if self.tallies.since_training.labelled:
            recent = [self.tallies.since_training, *self._recent]
            if places := [_place(it) for it in _narrowest([it for it in recent if it.new_words])]:
                yield Alert("new_wording", f"Words new to the model recur in reports: {first_few(places)}.")

    @property
    def _recent(self) -> list[Tally]:
        months = [
            it.month for it in self.tallies.rows if it.site is None and it.labelled >= _FEWEST_IN_A_MONTH
        ]
        return [it for it in self._groups if it.month in months[-_RECENT_MONTHS:]]

    def _shifts(self) -> Iterator[Alert]:
        moved = [
            f"{shift.question.title} from {wording.percent(shift.before)} to {wording.percent(shift.share)} "
            f"{_place(it)}"
            for it in self._recent
            for shift in it.shifts
        ]
        if moved:
            remedy = "Read a few such reports: the patients may have changed, or the wording."
            yield Alert("shift", f"Labels have shifted: {first_few(moved)}. {remedy}", run_round=False)

    def _error(self, round_: Round) -> Iterator[Alert]:
        audited = [it for it in self.tallies.audit.read if it.round_number == round_.number]
        error = Estimate.of_share(sum(bool(it.errors) for it in audited), len(audited))
        if error and error.low > _MOST_ERROR:
            yield Alert(
                "error", f"Of this round's audited automatic labels, {wording.share(error)} were wrong."
            )


def _month(tally: Tally) -> str:
    return tally.month or ""


def _place(tally: Tally) -> str:
    if tally.month is None:
        return "among those imported since it was trained"
    return f"in {tally.month}" + (f" at {tally.site}" if tally.site else "")


def _narrowest(groups: Sequence[Tally]) -> list[Tally]:
    """A month goes without saying where one of its sites is named."""
    told = {it.month for it in groups if it.site}
    return [it for it in groups if it.site or it.month not in told]
