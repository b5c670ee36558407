"""The whole archive as arrays: the model's answers, the gold and the groups. Only totals may be shown."""

from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotator.models import Project, Training
from annotator.models.schemes import scheme_of
from annotator.selectors.columns.reports import Columns
from annotator.selectors.prevalence.blind_sample import BlindSample
from annotator.storage.coded import Coded
from mlcore.annotation import ABSTAINS, NOT_ASSESSED, Floats, LabelEncoder, Mask, Rows, States
from mlcore.errors import Refusal
from mlcore.evaluation import UNKNOWN, Answers, Evidence, scorable_gold
from mlcore.scheme import ABSENT, PRESENT, Label

SITE, YEAR, MONTH, DATE = "site", "year", "month", "date"
NOT_GIVEN = "(not given)"
MOST_GROUPS = 600
# How much of a date's text each grouping keeps.
_DATE_LENGTHS = {YEAR: 4, MONTH: 7, DATE: 10}


class _Gold(NamedTuple):
    """Each has an item for each of the archive's reports with gold."""

    rows: Rows
    external_ids: list[str]
    versions: Coded
    states: States


class Archive(Columns):
    def __init__(self, project: Project, *, with_excluded: bool = False) -> None:
        super().__init__(project, with_excluded=with_excluded)
        self.scheme = project.scheme.classified
        self._encoder = LabelEncoder(self.scheme)

    @cached_property
    def _gold(self) -> _Gold:
        # As text, since most reports share their answers with many others.
        as_text = Cast("version", TextField()), KeyTextTransform("labels", "annotation")
        stored = list(self.project.gold.values_list("pk", "report__external_id", *as_text))
        rows = self.rows_of(np.array([it[0] for it in stored], np.int64))
        gold = [it for it, row in zip(stored, rows.tolist(), strict=True) if row >= 0]
        answers = Coded.of(it[3] for it in gold)
        states = scorable_gold(self.scheme, [from_json(it or "{}") for it in answers.values])[answers.codes]
        return _Gold(rows[rows >= 0], [it[1] for it in gold], Coded.of(it[2] for it in gold), states)

    @cached_property
    def sample(self) -> BlindSample:
        # Of the gold as it was read, whatever has been saved since.
        has_gold = np.zeros(len(self), bool)
        has_gold[self._gold.rows] = True
        return BlindSample(self, has_gold)

    def evidence(self, label: Label, state: str, kinds: Rows, predicted: Answers, patients: Rows) -> Evidence:
        """Whether reports have this state, with an item for each of these of the sample's kinds."""
        gold, own = np.full(len(self.sample.counts), UNKNOWN, np.int8), self.sample.kinds[self._gold.rows]
        said = self._gold.states[:, self._encoder.place[label.key]]
        is_settled = self._settled_by_parent(label)
        is_known = (said != NOT_ASSESSED) | self._left_empty(label, said, is_settled)
        gold[own[is_known]] = said[is_known] == label.states.index(state)
        weights, chances = self.sample.weighted(gold != UNKNOWN)
        weights[own] *= self._evening(is_known, is_settled)
        return Evidence(predicted, gold[kinds], weights[kinds], chances[kinds], patients)

    def weighted(self, is_answered: Mask) -> tuple[Floats, Floats]:
        """As `BlindSample.weighted`, by report."""
        weights, chances = self.sample.weighted(is_answered[self.sample.examples])
        return weights[self.sample.kinds], chances[self.sample.kinds]

    def _settled_by_parent(self, label: Label) -> Mask:
        """By gold report: whether its parent's state leaves no question about this label."""
        if label.parent is None:
            return np.zeros(len(self._gold.rows), bool)
        states = self.scheme.by_key[label.parent].states
        settling = [it for it in states if it != PRESENT] if label.describes_parent else [ABSENT]
        places = [place for place, state in enumerate(states) if state in settling]
        return np.isin(self._gold.states[:, self._encoder.place[label.parent]], places)

    def _left_empty(self, label: Label, said: States, is_settled: Mask) -> Mask:
        """By gold report: whether a choice is known to have no option there."""
        if label.default is not None:
            return np.zeros(len(said), bool)
        # Gold does not tell an empty answer from none, so go by whether its scheme's gold ever has one.
        versions, numbers = self._gold.versions.values, self._gold.versions.codes
        is_asked = np.bincount(numbers, said != NOT_ASSESSED, len(versions)) > 0
        is_asked &= np.array([label.key in scheme_of(UUID(it)).by_key for it in versions], bool)
        gold = self._gold.states
        above = gold[:, [self._encoder.place[label.parent]]] if label.parent else gold
        return np.asarray(is_settled | (is_asked[numbers] & (above != NOT_ASSESSED).any(axis=1)))

    def _evening(self, is_known: Mask, is_settled: Mask) -> Floats:
        """Factors for the gold's weights. Answers that a parent settles must not crowd out the others."""
        factors, is_blind = np.ones(len(is_known)), self.is_held_out[self._gold.rows]
        for alike in is_blind & is_settled, is_blind & ~is_settled:
            if alike.any():
                if not is_known[alike].any():
                    return factors * 0
                factors[alike] = is_known[is_blind].mean() / is_known[alike].mean()
        return factors

    def is_modelled(self, label: Label, state: str) -> bool:
        then = self.round.scheme.classified.by_key.get(label.key) if self.round else None
        return then is not None and state in then.states

    def predicted(self, label: Label, state: str) -> Answers:
        """Whether a model that did not see the report gives it this state."""
        if not (self.round and self.is_modelled(label, state)):
            return np.full(len(self), UNKNOWN, np.int8)
        said, place = self.unseen_states(label.key), self.round.scheme.by_key[label.key].states.index(state)
        # YES is 1, NO 0 and UNKNOWN -1.
        return np.asarray(np.subtract(said == place, said == ABSTAINS, dtype=np.int8))

    def unseen_states(self, key: str) -> States:
        """The model errs less on what it trained on, so there its folds answer."""
        assert self.round is not None
        states, (rows, answers) = self.states(key), self._out_of_fold
        states[rows] = answers[:, list(self.round.scheme.classified.by_key).index(key)]
        return states

    @cached_property
    def _out_of_fold(self) -> tuple[Rows, States]:
        assert self.round is not None
        unseen, names = {}, self._gold.external_ids
        trainings = Training.objects.filter(round__model_id=self.round.model_id).order_by("-round__number")
        for out_of_fold in trainings.values_list(Cast("out_of_fold", TextField()), flat=True):
            unseen.update(from_json(out_of_fold))
        trained = [at for at, name in enumerate(names) if name in unseen]
        answers = LabelEncoder(self.round.scheme).encode_all(unseen[names[at]] for at in trained)
        return self._gold.rows[trained], answers

    @cached_property
    def unlabelled(self) -> int:
        """The reports that the current round has not seen."""
        return len(self) - int(np.count_nonzero(self.is_scored))

    @property
    def columns(self) -> list[str]:
        return further_columns(self)

    def values_of(self, by: str) -> set[str]:
        """The sites or the months."""
        return {it or NOT_GIVEN for it in self.cells(by).counts()}

    def cells(self, by: str) -> Coded:
        """A column's texts, empty where it is not given."""
        if by in _DATE_LENGTHS:
            return Coded([it[: _DATE_LENGTHS[by]] for it in self.dates.values], self.dates.codes)
        return self.sites if by == SITE else self._column(by)

    def groups(self, by: str) -> Coded:
        """Each report's site, year, month or value of a column. The names are in the order to show them."""
        groups = self.cells(by).named(lambda it: it or NOT_GIVEN, key=_natural)
        if (count := len(groups.values)) > MOST_GROUPS:
            raise Refusal(
                f"'{by}' has {count:,} values, and the limit is {MOST_GROUPS}. Choose a wider grouping."
            )
        return groups

    def _column(self, wanted: str) -> Coded:
        wanted = wanted if wanted in self.further_names else wanted.removeprefix("meta.")
        # Files spell one heading in several cases.
        spellings = [self.further(it) for it in self.further_names if it.casefold() == wanted.casefold()]
        values: list[Any] = [""]
        codes = np.zeros(len(self), np.intp)
        for cells in reversed(spellings):
            np.copyto(codes, cells.codes + len(values), where=cells.where(lambda it: it is not None))
            values += [it or "" for it in cells.values]
        if not codes.any():
            offered = ", ".join([SITE, YEAR, MONTH, *self.columns])
            raise Refusal(f"No report has a column '{wanted}'. Choose one of: {offered}.")
        return Coded(values, codes)


def further_columns(reports: Columns) -> list[str]:
    """Their names, as a search or a grouping takes them."""
    names = sorted(reports.further_names, key=str.casefold)
    return [f"meta.{it}" if it.lower() in (SITE, YEAR, MONTH, DATE) else it for it in names]


def _natural(name: str) -> tuple[bool, bool, float, str, str]:
    is_number = name.replace(".", "", 1).isdecimal()
    return name == NOT_GIVEN, not is_number, float(name) if is_number else 0, name.casefold(), name
