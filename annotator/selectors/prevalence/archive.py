"""The whole archive as arrays: the model's answers, the gold and the groups. Only totals may be shown."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from operator import itemgetter
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import F, FilteredRelation, Q, QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Substr
from pydantic_core import from_json

from annotator.models import Project, Report, Training
from annotator.models.schemes import scheme_of
from annotator.selectors import best_answers
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.selectors.prevalence.blind_sample import BlindSample
from mlcore.annotation import ABSTAINS, NOT_ASSESSED, Floats, LabelEncoder, Mask, Rows, States
from mlcore.errors import Refusal
from mlcore.evaluation import NO, UNKNOWN, YES, Answers, Evidence, scorable_gold
from mlcore.records import TEST
from mlcore.scheme import ABSENT, PRESENT, Label

SITE, YEAR, MONTH, DATE = "site", "year", "month", "date"
NOT_GIVEN = "(not given)"
MOST_GROUPS = 600
_LOOKED_AT = 300
_FIELDS: dict[str, Any] = {
    SITE: F("site"),
    MONTH: Substr(Cast("date", TextField()), 1, 7),
    DATE: Cast("date", TextField()),
}


class Archive:
    """Each array has an item for each included report, in the order of `report_ids`."""

    def __init__(
        self, project: Project, by: Iterable[str] = (), among: QuerySet[Report] | None = None
    ) -> None:
        """`by` names the groupings that will be asked for, so that one query fetches all.

        `among` takes the place of the included reports.
        """
        self.project, self.round = project, project.current_round
        self.scheme = project.scheme.classified
        self._encoder = LabelEncoder(self.scheme)
        self._weighted: dict[bytes, tuple[Floats, Floats]] = {}
        fields: dict[str, Any] = {it: _FIELDS.get(it, Cast("meta", TextField())) for it in map(_field_of, by)}
        reports = (project.reports.included() if among is None else among).annotate(
            said=FilteredRelation(
                "predictions", condition=Q(predictions__round=project.current_round_id or 0)
            )
        )
        names = "pk", "batch", "evaluation_chance", "split", "patient", "said__states"
        rows = list(reports.order_by("pk").values_list(*names, *fields.values()))
        columns = columns_of(rows, len(names) + len(fields))
        ids, batches, chances, splits, patients, self._packed, *grouping = columns
        self._fields = dict(zip(fields, grouping, strict=True))
        self.report_ids = np.array(ids, np.intp)
        _, self.patients = _numbered([patient or pk for patient, pk in zip(patients, ids, strict=True)])
        self._patient_ids = patients
        self._load_gold()
        is_held_out = np.array([split == TEST for split in splits], bool)
        self.sample = BlindSample(
            project, np.array(batches, np.intp), np.array(chances, float), is_held_out, self._has_gold
        )

    def _load_gold(self) -> None:
        # As text, since most reports share their answers with many others.
        as_text = Cast("version", TextField()), KeyTextTransform("labels", "annotation")
        stored = self.project.gold.values_list("pk", "report__external_id", *as_text)
        included = set(self.report_ids.tolist())
        gold = [row for row in stored if row[0] in included]
        ids, self._gold_ids, self._gold_versions, labels = columns_of(gold, 4)
        self._gold_rows = np.searchsorted(self.report_ids, ids)
        answers, places = _numbered(labels)
        self._gold = scorable_gold(self.scheme, [from_json(it or "{}") for it in answers])[places]
        self._has_gold = np.zeros(len(self), bool)
        self._has_gold[self._gold_rows] = True

    def __len__(self) -> int:
        return len(self.report_ids)

    @cached_property
    def has_patient(self) -> Mask:
        return np.fromiter(map(bool, self._patient_ids), bool, len(self))

    def evidence(self, label: Label, state: str) -> Evidence:
        """Whether each report has this state."""
        gold = np.full(len(self), UNKNOWN, np.int8)
        said = self._gold[:, self._encoder.place[label.key]]
        is_settled = self._settled_by_parent(label)
        is_known = (said != NOT_ASSESSED) | self._left_empty(label, said, is_settled)
        gold[self._gold_rows[is_known]] = said[is_known] == label.states.index(state)
        weights, chances = self.weighted(gold != UNKNOWN)
        weights = weights.copy()
        weights[self._gold_rows] *= self._evening(is_known, is_settled)
        return Evidence(self._predicted(label, state), gold, weights, chances, self.patients)

    def weighted(self, is_answered: Mask) -> tuple[Floats, Floats]:
        """As `BlindSample.weighted`. Most labels are answered in the same reports."""
        if (key := is_answered.tobytes()) not in self._weighted:
            self._weighted[key] = self.sample.weighted(is_answered)
        return self._weighted[key]

    def _settled_by_parent(self, label: Label) -> Mask:
        """By gold report: whether its parent's state leaves no question about this label."""
        if label.parent is None:
            return np.zeros(len(self._gold), bool)
        states = self.scheme.by_key[label.parent].states
        settling = [it for it in states if it != PRESENT] if label.describes_parent else [ABSENT]
        places = [place for place, state in enumerate(states) if state in settling]
        return np.isin(self._gold[:, self._encoder.place[label.parent]], places)

    def _left_empty(self, label: Label, said: States, is_settled: Mask) -> Mask:
        """By gold report: whether a choice is known to have no option there."""
        if label.default is not None:
            return np.zeros(len(said), bool)
        # Gold does not tell an empty answer from none, so go by whether its scheme's gold ever has one.
        versions, numbers = _numbered(self._gold_versions)
        is_asked = np.bincount(numbers, said != NOT_ASSESSED, len(versions)) > 0
        is_asked &= np.array([label.key in scheme_of(UUID(it)).by_key for it in versions], bool)
        above = self._gold[:, [self._encoder.place[label.parent]]] if label.parent else self._gold
        return np.asarray(is_settled | (is_asked[numbers] & (above != NOT_ASSESSED).any(axis=1)))

    def _evening(self, is_known: Mask, is_settled: Mask) -> Floats:
        """Factors for the gold's weights. Answers that a parent settles must not crowd out the others."""
        factors, is_blind = np.ones(len(is_known)), self.sample.is_held_out[self._gold_rows]
        for alike in is_blind & is_settled, is_blind & ~is_settled:
            if alike.any():
                if not is_known[alike].any():
                    return factors * 0
                factors[alike] = is_known[is_blind].mean() / is_known[alike].mean()
        return factors

    def is_modelled(self, label: Label, state: str) -> bool:
        then = self.round.scheme.classified.by_key.get(label.key) if self.round else None
        return then is not None and state in then.states

    def _predicted(self, label: Label, state: str) -> Answers:
        if not (self.round and self.is_modelled(label, state)):
            return np.full(len(self), UNKNOWN, np.int8)
        then = self.round.scheme.classified.by_key
        said = self.unseen_states[list(then).index(label.key)]
        answers = np.where(said == then[label.key].states.index(state), np.int8(YES), np.int8(NO))
        answers[said == ABSTAINS] = UNKNOWN
        return answers

    @cached_property
    def states(self) -> States:
        """The model's, by label and then report."""
        assert self.round is not None
        return unpack_array(self.round.scheme, self._packed).T

    @cached_property
    def is_scored(self) -> Mask:
        return np.array([it is not None for it in self._packed], bool)

    @cached_property
    def is_unfamiliar(self) -> Mask:
        marked = best_answers.unfamiliar(self.project).values_list("report", flat=True)
        return np.isin(self.report_ids, list(marked))

    @cached_property
    def unseen_states(self) -> States:
        """The model errs less on what it trained on, so there its folds answer."""
        assert self.round is not None
        states, unseen = self.states.T.copy(), {}
        trainings = Training.objects.filter(round__model_id=self.round.model_id).order_by("-round__number")
        for out_of_fold in trainings.values_list(Cast("out_of_fold", TextField()), flat=True):
            unseen.update(from_json(out_of_fold))
        trained = [at for at, name in enumerate(self._gold_ids) if name in unseen]
        answers = LabelEncoder(self.round.scheme).encode_all(unseen[self._gold_ids[at]] for at in trained)
        states[self._gold_rows[trained]] = answers
        return np.ascontiguousarray(states.T)

    @cached_property
    def unlabelled(self) -> int:
        """The reports that the current round has not seen."""
        return self._packed.count(None)

    @cached_property
    def columns(self) -> list[str]:
        return further_columns(self.project, self.report_ids.tolist())

    def values(self, by: str) -> set[str]:
        """The sites or the months."""
        return {it or NOT_GIVEN for it in set(self._fields[by])}

    def cells(self, by: str) -> tuple[list[str], Rows]:
        """A column's texts, empty where it is not given, and the place among them of each report's."""
        field = _field_of(by)
        stored, numbers = _numbered(self._fields[field])
        if field in _FIELDS:
            values = [(it or "")[: 4 if by == YEAR else None] for it in stored]
        else:
            values = self._column(by, [from_json(it) for it in stored])
        return values, numbers

    def groups(self, by: str) -> dict[str, Rows]:
        """The rows of each site, year, month or value of a column, in the order to show them."""
        values, numbers = self.cells(by)
        names = sorted({it or NOT_GIVEN for it in values}, key=_natural)
        if len(names) > MOST_GROUPS:
            raise Refusal(
                f"'{by}' has {len(names):,} values, and the limit is {MOST_GROUPS}. Choose a wider grouping."
            )
        places = {name: place for place, name in enumerate(names)}
        groups = np.array([places[it or NOT_GIVEN] for it in values], np.int16)[numbers]
        parts = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups)))
        return dict(zip(names, parts, strict=False))

    def _column(self, wanted: str, metas: list[dict[str, Any]]) -> list[str]:
        known = set[str]().union(*metas)
        wanted = wanted if wanted in known else wanted.removeprefix("meta.")
        # Files spell one heading in several cases.
        names = sorted(it for it in known if it.casefold() == wanted.casefold())
        if not names:
            offered = ", ".join([SITE, YEAR, MONTH, *self.columns])
            raise Refusal(f"No report has a column '{wanted}'. Choose one of: {offered}.")
        return [next((_text(meta[it]) for it in names if it in meta), "") for meta in metas]


def further_columns(project: Project, report_ids: Sequence[int]) -> list[str]:
    """Their names, as far as reports from all over the archive show them."""
    spread = [*report_ids[:: len(report_ids) // _LOOKED_AT + 1], *report_ids[-1:]]
    metas = project.reports.filter(pk__in=spread).values_list("meta", flat=True)
    names = sorted(set[str]().union(*metas), key=str.casefold)
    return [f"meta.{it}" if it.lower() in (SITE, YEAR, MONTH, DATE) else it for it in names]


def _field_of(by: str) -> str:
    return {SITE: SITE, YEAR: MONTH, MONTH: MONTH, DATE: DATE}.get(by, "meta")


def columns_of(rows: Sequence[tuple[Any, ...]], width: int) -> list[list[Any]]:
    # `zip(*rows)` would make an iterator for each row, and keep the garbage collector busy.
    return [list(map(itemgetter(place), rows)) for place in range(width)]


def _numbered(values: Sequence[Hashable]) -> tuple[list[Any], Rows]:
    """The distinct values, and each one's place among them."""
    places = defaultdict[Hashable, int](count().__next__)
    numbers = np.fromiter(map(places.__getitem__, values), np.intp, len(values))
    return list(places), numbers


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False).removesuffix(".0")


def _natural(name: str) -> tuple[bool, bool, float, str, str]:
    is_number = name.replace(".", "", 1).isdecimal()
    return name == NOT_GIVEN, not is_number, float(name) if is_number else 0, name.casefold(), name
