"""What every learner offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from mlcore.learners.corpus import Corpus
from mlcore.learners.layout import Floats, Rows, States
from mlcore.learners.progress import Progress


@dataclass(frozen=True, eq=False)
class Lesson:
    """Reports with the answers to learn from them. A cell that is not assessed teaches nothing."""

    corpus: Corpus
    rows: Rows
    targets: States
    # Reports that share a patient or a text share a number, and are never parted into folds.
    groups: Rows
    # False for the rules' and for automatic labels, which weigh less.
    is_gold: bool = True

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, kept: Rows) -> "Lesson":
        return Lesson(self.corpus, self.rows[kept], self.targets[kept], self.groups[kept], self.is_gold)


class Scorer(Protocol):
    """One fitted model."""

    kind: ClassVar[str]

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        """Rows by the layout's columns. A softmax over one label's columns gives its probabilities."""

    def save(self, folder: Path) -> None: ...


class Learner(Protocol):
    def fit(self, lessons: Sequence[Lesson], progress: Progress) -> Scorer:
        """Learn the lessons in order."""

    def affordable_folds(self, gold: int) -> int:
        """How many folds of cross-validation are worth their time, with this many gold reports."""
