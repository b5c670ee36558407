"""A column of a million cells and few values, which Python then need look at only once each."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from mlcore.annotation import Mask, Rows


@dataclass(frozen=True)
class Coded:
    # One may stand here twice, or be in no cell.
    values: list[Any]
    # Each cell's place among the values.
    codes: Rows

    @classmethod
    def of(cls, cells: Iterable[Hashable]) -> "Coded":
        places = defaultdict[Hashable, int](count().__next__)
        codes = np.fromiter(map(places.__getitem__, cells), np.intp)
        return cls(list(places), codes)

    @classmethod
    def of_numbers(cls, cells: Rows) -> "Coded":
        """Its values are in order, and all in use."""
        least = cells.min() if len(cells) else 0
        if cells.max(initial=0) // 8 - least // 8 > len(cells):
            values, codes = np.unique(cells, return_inverse=True)
            return cls(values.tolist(), codes)
        # No need to sort.
        cells = cells - least if least else cells
        is_used = np.bincount(cells) > 0
        return cls((np.flatnonzero(is_used) + least).tolist(), (np.cumsum(is_used) - 1)[cells])

    @classmethod
    def joined(cls, parts: Sequence["Coded"]) -> "Coded":
        values: list[Any] = []
        codes, end = np.empty(sum(len(it.codes) for it in parts), np.intp), 0
        for part in parts:
            start, end = end, end + len(part.codes)
            np.add(part.codes, len(values), out=codes[start:end], dtype=np.intp)
            values += part.values
        return cls(values, codes)

    def __getitem__(self, row: int) -> Any:
        return self.values[self.codes[row]]

    def only(self, rows: Rows | Mask | slice) -> "Coded":
        return Coded(self.values, self.codes[rows])

    def where(self, test: Callable[[Any], object]) -> Mask:
        return np.array([bool(test(it)) for it in self.values], bool)[self.codes]

    def counts(self) -> dict[Any, int]:
        """Of the values that are in some cell."""
        found = defaultdict[Any, int](int)
        for value, cells in zip(self.values, np.bincount(self.codes).tolist(), strict=False):
            if cells:
                found[value] += cells
        return dict(found)

    def named(self, name: Callable[[Any], Any] = lambda it: it, key: Any = None) -> "Coded":
        """With the values' names instead: each once, in order, and only those in use."""
        used = np.flatnonzero(np.bincount(self.codes))
        names = [name(self.values[at]) for at in used.tolist()]
        places = {it: place for place, it in enumerate(sorted(set(names), key=key))}
        recoded = np.zeros(len(self.values), np.intp)
        recoded[used] = [places[it] for it in names]
        return Coded(list(places), recoded[self.codes])
