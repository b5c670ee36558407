"""Agreement between readers, label by label."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from annotator.models import Project
from annotator.selectors.quality import independence
from mlcore.annotation import NOT_ASSESSED, Annotation
from mlcore.evaluation import Agreement, measure_agreement
from mlcore.scheme import PRESENT, Label, Scheme


@dataclass(frozen=True)
class Comparison:
    """The answers of the items that had two readers or more."""

    labels: Sequence[Label]
    # By item, reader and label: the place of the answer among the label's states, or NOT_ASSESSED.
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
            if presence and label.HAS_PRESENCE:
                answers = np.where(answers == NOT_ASSESSED, answers, answers == label.states.index(PRESENT))
            figures.append(measure_agreement(answers))
        return figures


def compare(project: Project) -> Comparison:
    version, readings = project.version, independence.shared(project)
    items = [item for _, item in independence.by_item(readings, "item__report", "blind") if len(item) > 1]
    readers: dict[int, int] = {}
    cells = [
        (row, readers.setdefault(reader, len(readers)), reading[0])
        for row, item in enumerate(items)
        for reader, reading in item.items()
    ]
    answers = np.full((len(items), len(readers), len(version.scheme.tree)), NOT_ASSESSED, np.int16)
    if cells:
        rows, columns, ids = np.array(cells).T
        known, encode = independence.memory(_encoder, version.pk), _encoder(version.scheme)
        answers[rows, columns] = independence.digested(known, encode, ids.tolist(), "annotation")
    about = [next(iter(item.values())) for item in items]
    _forget_rereads(answers, [report for _, report, _ in about])
    kept = (answers != NOT_ASSESSED).any(axis=(1, 2))
    blind = np.array([blind for _, _, blind in about], bool)
    return Comparison(version.scheme.tree, answers[kept], blind[kept])


def _encoder(scheme: Scheme) -> Callable[[Annotation], NDArray[np.int16]]:
    """A label that a reading was not asked for, or a state that the scheme has dropped, is missing."""
    codes = [(label.key, dict(zip(label.states, count()))) for label in scheme.tree]
    return lambda it: np.array(
        [code.get(it.labels.get(key, ""), NOT_ASSESSED) for key, code in codes], np.int16
    )


def _forget_rereads(answers: NDArray[np.int16], reports: list[int]) -> None:
    """A report counts once for a label: the first time that two readers answered it."""
    earlier = defaultdict[int, list[int]](list)
    for row, report in enumerate(reports):
        for other in earlier[report]:
            answers[row][:, (answers[other] != NOT_ASSESSED).sum(axis=0) > 1] = NOT_ASSESSED
        earlier[report].append(row)
