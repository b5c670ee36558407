"""Agreement between readers, label by label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import getitem

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from annotator.models import Project, Seat
from annotator.services import independence
from mlcore.agreement import MISSING, Agreement, measure_agreement
from mlcore.scheme import PRESENT, Label


@dataclass(frozen=True)
class Comparison:
    """The answers of the items that had two readers or more."""

    labels: Sequence[Label]
    # By item, reader and label: the place of the answer among the label's states, or MISSING.
    answers: NDArray[np.int16]
    # By item.
    blind: NDArray[np.bool_]

    def count(self, blind: bool) -> int:
        return int((self.blind == blind).sum())

    def measure(self, blind: bool, presence: bool = False) -> list[Agreement]:
        """Each label's agreement in the blind or the pre-filled readings. `presence`: present or not."""
        figures = []
        by_label = np.moveaxis(self.answers[self.blind == blind], 2, 0)
        for label, answers in zip(self.labels, by_label, strict=True):
            if presence and label.kind != "choice":
                answers = np.where(answers == MISSING, answers, answers == label.states.index(PRESENT))
            figures.append(measure_agreement(answers))
        return figures


def compare(project: Project) -> Comparison:
    labels = project.scheme.tree
    shared = Seat.objects.filter(item__project=project, number__gt=1, done=True).values("item")
    readings = independence.countable(project).filter(item__in=shared)
    found = independence.by_item(readings, "item__report", "blind", independence.as_text("labels"))
    items = [answers for _, answers in found if len(answers) > 1]
    readers: dict[int, int] = {}
    texts: dict[str, int] = {}
    cells = [
        (row, readers.setdefault(reader, len(readers)), texts.setdefault(text, len(texts)))
        for row, item in enumerate(items)
        for reader, (_, _, text) in item.items()
    ]
    answers = np.full((len(items), len(readers), len(labels)), MISSING, np.int16)
    if cells:
        rows, columns, kinds = np.array(cells).T
        answers[rows, columns] = _encode(labels, list(texts))[kinds]
    about = [next(iter(item.values())) for item in items]
    _forget_rereads(answers, [report for report, _, _ in about])
    kept = (answers != MISSING).any(axis=(1, 2))
    return Comparison(labels, answers[kept], np.array([blind for _, blind, _ in about], bool)[kept])


def _encode(labels: Sequence[Label], texts: list[str]) -> NDArray[np.int16]:
    """A label that a reading was not asked for, or a state that the scheme has dropped, is missing."""
    keys = [label.key for label in labels]
    codes = [defaultdict(lambda: MISSING, zip(label.states, count())) for label in labels]
    # `map` keeps the loop over every answer of every reading out of Python.
    rows = (map(getitem, codes, map(from_json(text).get, keys)) for text in texts)
    return np.fromiter(chain.from_iterable(rows), np.int16).reshape(len(texts), len(labels))


def _forget_rereads(answers: NDArray[np.int16], reports: list[int]) -> None:
    """A report counts once for a label: the first time that two readers answered it."""
    earlier = defaultdict[int, list[int]](list)
    for row, report in enumerate(reports):
        for other in earlier[report]:
            answers[row][:, (answers[other] != MISSING).sum(axis=0) > 1] = MISSING
        earlier[report].append(row)
