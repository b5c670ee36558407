"""A project's reports, and what the current round says of them."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np
from django.db.models import Q, QuerySet

from annotator.models import Batch, Project
from annotator.models.hiding import seeing_hidden
from annotator.selectors.columns import tables
from annotator.storage.blocks import Array, Block
from annotator.storage.coded import Coded
from annotator.storage.json_queries import OneOf
from mlcore.annotation import ABSTAINS, MODEL, Mask, Rows, States

_MANY_REPORTS = 50_000
_large = WeakSet["Columns"]()


class _Overlap(NamedTuple):
    """Of these reports and of another table's rows: those that the other has too."""

    here: Mask
    # None: they are the same.
    there: Mask | None


class Columns:
    """Each array has an item for each included report, in the order of `report_ids`."""

    def __init__(self, project: Project, *, with_excluded: bool = False) -> None:
        """`with_excluded` takes in all but the reports that a correction has replaced."""
        self.project, self.round = project, project.current_round
        hidden = _hidden()
        self._blocks = tables.REPORTS.blocks(project.pk)
        ids = joined(self._blocks, "ids")
        is_out = joined(self._blocks, "is_replaced" if with_excluded else "is_excluded", bool)
        # Before and after, since an import may begin or end in between.
        for first, last in hidden | _hidden():
            is_out |= (ids >= first) & (ids <= last)
        self._kept: Mask | slice = ~is_out if is_out.any() else slice(None)
        self.report_ids: Rows = ids[self._kept]
        if len(ids) >= _MANY_REPORTS:
            _large.add(self)

    def __len__(self) -> int:
        return len(self.report_ids)

    def rows_of(self, report_ids: Rows) -> Rows:
        """Of each of these, its place. -1: it is not here."""
        first, places = self._places
        return np.asarray(places.take(report_ids - first, mode="clip"))

    def mask(self, report_ids: Rows | QuerySet[Any], field: str = "pk") -> Mask:
        """The reports that are among these. A query should be one that finds few."""
        if isinstance(report_ids, QuerySet):
            report_ids = np.fromiter(report_ids.values_list(field, flat=True), np.int64)
        found = np.zeros(len(self) + 1, bool)
        found[self.rows_of(report_ids)] = True
        return found[:-1]

    def as_q(self, mask: Mask) -> Q:
        """For a query of reports."""
        return Q(OneOf("pk", self.report_ids[mask].tolist()))

    @cached_property
    def _places(self) -> tuple[int, Array]:
        """A table from primary key to place, with a margin for those that lie outside."""
        first, last = (self.report_ids[0] - 1, self.report_ids[-1] + 1) if len(self) else (0, 0)
        places = np.full(last - first + 1, -1, np.int32)
        places[self.report_ids - first] = np.arange(len(self), dtype=np.int32)
        return first, places

    def _array(self, name: str, dtype: type) -> Array:
        return joined(self._blocks, name, dtype)[self._kept]

    def _coded(self, name: str) -> Coded:
        return Coded.joined([it.coded(name) for it in self._blocks]).only(self._kept)

    def _overlap(self, blocks: Sequence[Block]) -> _Overlap:
        ids = joined(blocks, "ids")
        if np.array_equal(ids, self.report_ids):
            return _Overlap(np.ones(len(self), bool), None)
        rows, here = self.rows_of(ids), np.zeros(len(self) + 1, bool)
        here[rows] = True
        return _Overlap(here[:-1], rows >= 0)

    def _align(self, overlap: _Overlap, values: Array, otherwise: object) -> Array:
        """Another table's column, with an item for each of these reports. Both are in one order."""
        if overlap.there is None:
            return values
        aligned = np.full(len(self), otherwise, values.dtype)
        aligned[overlap.here] = values[overlap.there]
        return aligned

    # The reports' own columns

    @cached_property
    def batches(self) -> Coded:
        return self._coded("batch")

    @cached_property
    def chances(self) -> Coded:
        """Of entering the evaluation set."""
        return self._coded("chance")

    @cached_property
    def sites(self) -> Coded:
        return self._coded("site")

    @cached_property
    def is_held_out(self) -> Mask:
        return self._array("is_held_out", bool)

    @cached_property
    def is_excluded(self) -> Mask:
        return self._array("is_excluded", bool)

    @cached_property
    def has_gold(self) -> Mask:
        return self.mask(self.project.gold.all())

    @cached_property
    def patients(self) -> Rows:
        """A digest of the patient's id. A report without one has a negative number to itself."""
        return self._array("patient", np.int64)

    def count_patients(self, among: Mask) -> int:
        ordered = np.sort(self.patients[among])
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))

    @cached_property
    def days(self) -> Array:
        """From 1970, or `NO_DAY`."""
        return self._array("day", np.int32)

    @cached_property
    def dates(self) -> Coded:
        """As ISO text. Empty: it has none."""
        is_dated = self.days != tables.NO_DAY
        none = int(self.days.min(where=is_dated, initial=0)) - 1
        days = Coded.of_numbers(np.maximum(self.days, none, dtype=np.intp))
        texts = np.datetime_as_string(np.array(days.values, "datetime64[D]")).tolist()
        return Coded(
            ["" if day == none else it for day, it in zip(days.values, texts, strict=True)], days.codes
        )

    @property
    def last_date(self) -> date | None:
        last = int(self.days.max(initial=tables.NO_DAY))
        return None if last == tables.NO_DAY else np.datetime64(last, "D").astype(date)

    @cached_property
    def has_later(self) -> Mask:
        """Whether its patient has a report of a later day."""
        patients = np.unique(self.patients, return_inverse=True)[1]
        latest = np.full(len(self), tables.NO_DAY, np.int32)
        np.maximum.at(latest, patients, self.days)
        return np.asarray(latest[patients] > self.days)

    def imported_in(self, batch_ids: Iterable[int]) -> Mask:
        wanted = set(batch_ids)
        return self.batches.where(wanted.__contains__) if wanted else np.zeros(len(self), bool)

    @cached_property
    def _further(self) -> list[Block]:
        return tables.FURTHER_COLUMNS.blocks(self.project.pk)

    @cached_property
    def further_names(self) -> list[str]:
        """Those that one of these reports has. A block also holds excluded and hidden ones."""
        names: set[str] = set()
        for block in self._further:
            if new := set(block.coded_names) - names:
                is_here = self.rows_of(block["ids"]) >= 0
                names.update(it for it in new if is_here.all() or _is_given(block.coded(it))[is_here].any())
        return sorted(map(json.loads, names))

    def further(self, name: str) -> Coded:
        """One of the further columns, as text. None: the report lacks it."""
        cells = coded_or_none(self._further, tables.column_name("", name), "ids")
        codes = self._align(self._overlap(self._further), cells.codes, len(cells.values))
        return Coded([*cells.values, None], codes)

    # The current round's

    @cached_property
    def _predictions(self) -> list[Block]:
        return tables.PREDICTIONS.blocks(self.round.pk) if self.round else []

    @cached_property
    def _scored(self) -> _Overlap:
        return self._overlap(self._predictions)

    def _of_round(self, name: str, dtype: type, otherwise: object) -> Array:
        return self._align(self._scored, joined(self._predictions, name, dtype), otherwise)

    @property
    def is_scored(self) -> Mask:
        return self._scored.here

    def states(self, key: str, voter: str = MODEL) -> States:
        """The model's or the rules' answers to one of the round's labels, as `LabelEncoder` has them."""
        assert self.round is not None
        place = list(self.round.scheme.classified.by_key).index(key)
        return self._of_round(f"{voter} {place}", np.int8, ABSTAINS)

    def has_state(self, key: str, places: Iterable[int], voter: str = MODEL) -> Mask:
        """Whether the answer is at one of these places among the label's states."""
        said, found = self.states(key, voter), np.zeros(len(self), bool)
        for place in places:
            found |= said == place
        return found

    @cached_property
    def is_automatic(self) -> Mask:
        """Labelled automatically, and not read since."""
        return np.asarray(self._of_round("is_automatic", bool, False) & ~self.has_gold)

    @property
    def has_automatic_entities(self) -> Mask:
        return np.asarray(self.is_automatic & self._of_round("is_sure_of_entities", bool, False))

    @cached_property
    def unfamiliarity(self) -> Array:
        """1 or 0, or `CANNOT_TELL`."""
        return self._of_round("unfamiliar", np.int8, tables.CANNOT_TELL)

    @cached_property
    def is_unfamiliar(self) -> Mask:
        return np.asarray(self.unfamiliarity == 1)

    def new_words(self) -> tuple[Rows, Coded]:
        """For each use of a word that the model has not seen: the report's place, and the word."""
        rows = self.rows_of(joined(self._predictions, "report of new_word"))
        words = Coded.joined([it.coded("new_word") for it in self._predictions])
        return rows[rows >= 0], words.only(rows >= 0)

    @cached_property
    def value_blocks(self) -> list[Block]:
        """The model's findings and numbers: see `tables.VALUES`."""
        return tables.VALUES.blocks(self.round.pk) if self.round else []

    def with_number(self, key: str, test: Callable[[Any], bool]) -> Mask:
        numbers = coded_or_none(self.value_blocks, tables.column_name("number ", key), "ids")
        return self.mask(joined(self.value_blocks, "ids")[numbers.where(test)])

    def with_finding(self, tests: dict[str, Callable[[Any], bool]]) -> Mask:
        """Whether one and the same finding passes all the tests, which are by column."""
        return self.mask(np.concatenate([np.empty(0, np.int64), *self._with_finding(tests)]))

    def _with_finding(self, tests: dict[str, Callable[[Any], bool]]) -> Iterator[Rows]:
        for block in self.value_blocks:
            if tests.keys() <= set(block.coded_names):
                passed = [block.coded(name).where(test) for name, test in tests.items()]
                yield block["report of finding"][np.logical_and.reduce(passed)]


def _is_given(cells: Coded) -> Mask:
    return cells.where(lambda it: it is not None)


def free_leftovers(**_: object) -> None:
    """After a request. Forms and templates hold arrays in cycles, whose size the collector cannot see."""
    if _large:
        gc.collect()


def _hidden() -> set[tuple[Any, Any]]:
    """The primary keys' range of an import that is being stored or taken back."""
    with seeing_hidden():
        batches = Batch.objects.filter(hidden_from__isnull=False, hidden_to__isnull=False)
        return set(batches.values_list("hidden_from", "hidden_to"))


def joined(blocks: Sequence[Block], name: str, dtype: type = np.int64) -> Array:
    return np.concatenate([np.empty(0, dtype), *(block[name] for block in blocks)])


def coded_or_none(blocks: Sequence[Block], name: str, like: str) -> Coded:
    """A column that some blocks may lack, and that is as long as the one called `like`."""
    return Coded.joined(
        [
            it.coded(name) if name in it.coded_names else Coded([None], np.zeros(len(it[like]), np.intp))
            for it in blocks
        ]
    )
