"""What every learner offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Protocol

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows, States
from mlcore.classify.corpus import Corpus
from mlcore.progress import Progress
from mlcore.text import Ranges


@dataclass(frozen=True, eq=False)
class Dataset:
    """Reports with the answers to learn from them. A cell that is not assessed teaches nothing."""

    corpus: Corpus
    rows: Rows
    targets: States
    # Reports that share a patient or a text share a number, and are never parted into folds.
    groups: Rows
    # False for the rules' and for automatic labels, which weigh less.
    is_gold: bool = True
    # The reports whose wording may be learned, read or not. The corpus holds the evaluation set too.
    pool: Rows | None = None
    # By row of the corpus, then by label key: the words that a reader marked as showing the label.
    rationales: Mapping[int, Mapping[str, Ranges]] = field(default_factory=dict)
    # By further voter: its answers in the pool. The gold decides how far they are followed.
    votes: Mapping[str, "Dataset"] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def texts(self) -> list[str]:
        return [self.corpus.texts[row] for row in self.rows]

    @property
    def is_assessed(self) -> Mask:
        return np.asarray(self.targets != NOT_ASSESSED)

    @property
    def read_labels(self) -> Mask:
        """For each label: whether any report assesses it."""
        return np.asarray(self.is_assessed.any(axis=0))

    def only(self, kept: Rows) -> "Dataset":
        return replace(self, rows=self.rows[kept], targets=self.targets[kept], groups=self.groups[kept])

    def pool_sentences(self) -> list[str]:
        """The distinct sentences that an encoder may adapt to."""
        held = self.corpus.holds[self.rows if self.pool is None else self.pool].indices
        return [self.corpus.sentences[number].text for number in np.unique(held).tolist()]


class Classifier(Protocol):
    """One fitted model."""

    kind: ClassVar[str]

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        """Rows by the label encoder's columns. A softmax over one label's columns gives its probabilities."""

    def save(self, folder: Path) -> None: ...


class Learner(Protocol):
    def fit(self, datasets: Sequence[Dataset], progress: Progress) -> Classifier:
        """Learn the datasets in order."""

    def affordable_folds(self, gold: int) -> int:
        """How many folds of cross-validation are worth their time, with this many gold reports."""
