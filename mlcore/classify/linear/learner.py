"""The linear learner: a logistic regression that corrects the rules.

A row is one label in one report. Labels with the same states share one regression, so that what a
reading teaches about "resolved" or "may represent" next to one finding also holds next to the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from mlcore.annotation import NOT_ASSESSED, Floats, LabelEncoder, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.ensemble import Calibration
from mlcore.classify.features import FEATURES, compacted, narrowed
from mlcore.classify.learner import Dataset
from mlcore.classify.linear.design import design
from mlcore.classify.linear.priors import Priors
from mlcore.classify.linear.wording import Wording, choose_wording
from mlcore.classify.splits import FOLDS
from mlcore.progress import Progress

# A dataset of rule or automatic labels weighs as much as this many gold reports, whatever its size.
_WEAK_DATASET = 20.0
_HEAVIEST_WEAK_REPORT = 0.1
_INVERSE_PENALTY = 1.5
_REPORTS_PER_CHUNK = 4000
_WEIGHTS = "linear.safetensors"


@dataclass(frozen=True)
class LinearClassifier:
    wording: list[Wording]
    # For each family of labels: the hashed features seen in training, and their weight for each state.
    regressions: list[tuple[Rows, Floats]]
    # For each further voter, a model of its answers. It stands in for the voter, on any report.
    students: Sequence["LinearClassifier"] = ()
    kind: ClassVar[str] = "linear"

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        encoder = corpus.label_encoder
        logits = np.zeros((len(rows), encoder.width), dtype=np.float32)
        for start in range(0, len(rows), _REPORTS_PER_CHUNK):
            chunk = slice(start, start + _REPORTS_PER_CHUNK)
            advice = [student.advice(corpus, rows[chunk]) for student in self.students]
            for places, (features, weights) in zip(encoder.families, self.regressions, strict=True):
                scores = (
                    narrowed(design(corpus, rows[chunk], places, self.wording, advice), features) @ weights
                )
                for place, block in zip(places, np.split(scores, len(places)), strict=True):
                    logits[chunk, encoder.columns[place]] = block
        return logits

    def advice(self, corpus: Corpus, rows: Rows) -> Floats:
        """Its probabilities, but for those of silence, which follow from the others."""
        encoder = corpus.label_encoder
        _, chances = Calibration.none(encoder).apply(encoder, self.logits(corpus, rows))
        chances[:, (encoder.starts + encoder.defaults)[encoder.defaults != NOT_ASSESSED]] = 0
        return chances

    def save(self, folder: Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        for place, (phrases, values, chances) in enumerate(self.wording):
            arrays |= {f"phrases.{place}": phrases, f"values.{place}": values}
            arrays |= {} if chances is None else {f"chances.{place}": chances}
        for number, (features, weights) in enumerate(self.regressions):
            arrays |= {f"features.{number}": features, f"weights.{number}": weights}
        save_file({name: np.ascontiguousarray(it) for name, it in arrays.items()}, folder / _WEIGHTS)
        for number, student in enumerate(self.students):
            (inner := folder / f"student-{number}").mkdir()
            student.save(inner)

    @classmethod
    def load(cls, folder: Path, encoder: LabelEncoder) -> Self:
        arrays, places = load_file(folder / _WEIGHTS), range(len(encoder.labels))
        students = takewhile(Path.is_dir, (folder / f"student-{number}" for number in count()))
        return cls(
            [
                Wording(arrays[f"phrases.{n}"], arrays[f"values.{n}"], arrays.get(f"chances.{n}"))
                for n in places
            ],
            [(arrays[f"features.{n}"], arrays[f"weights.{n}"]) for n in range(len(encoder.families))],
            [cls.load(inner, encoder) for inner in students],
        )


class LinearLearner:
    def __init__(self) -> None:
        # Every fold has the same pool and the same votes.
        self._prepared: tuple[Dataset, Priors, list[LinearClassifier]] | None = None

    def fit(self, datasets: Sequence[Dataset], progress: Progress) -> LinearClassifier:
        """The problem is convex, so weighing the datasets does what learning them in order would."""
        weighted = [(dataset, _weight(dataset)) for dataset in datasets if dataset.is_assessed.any()]
        classifier = _fit(datasets[0].corpus.label_encoder, weighted, *self._prepare(datasets[0]))
        progress("Training", 1.0)
        return classifier

    def _prepare(self, dataset: Dataset) -> tuple[Priors, list[LinearClassifier]]:
        if self._prepared is None or dataset.pool is None or self._prepared[0].pool is not dataset.pool:
            corpus = dataset.corpus
            priors = Priors(corpus, dataset.rows if dataset.pool is None else dataset.pool)
            self._prepared = (
                dataset,
                priors,
                [_fit(corpus.label_encoder, [(it, 1)], priors) for it in dataset.votes],
            )
        return self._prepared[1:]

    def affordable_folds(self, gold: int) -> int:
        return FOLDS


def _fit(
    encoder: LabelEncoder,
    weighted: Sequence[tuple[Dataset, float]],
    priors: Priors,
    students: Sequence[LinearClassifier] = (),
) -> LinearClassifier:
    wording = choose_wording(encoder, weighted, priors)
    advice = [[student.advice(it.corpus, it.rows) for student in students] for it, _ in weighted]
    regressions = [_regress(encoder, places, weighted, wording, advice) for places in encoder.families]
    return LinearClassifier(wording, regressions, students)


def _weight(dataset: Dataset) -> float:
    return 1.0 if dataset.is_gold else min(_HEAVIEST_WEAK_REPORT, _WEAK_DATASET / len(dataset))


def _regress(
    encoder: LabelEncoder,
    places: list[int],
    weighted: Sequence[tuple[Dataset, float]],
    wording: list[Wording],
    advice: list[list[Floats]],
) -> tuple[Rows, Floats]:
    states = len(encoder.labels[places[0]].states)
    blocks, targets, weights = [], [], []
    for (dataset, weight), advised in zip(weighted, advice, strict=True):
        answers = dataset.targets[:, places].T.ravel()
        assessed = np.flatnonzero(answers != NOT_ASSESSED)
        blocks.append(design(dataset.corpus, dataset.rows, places, wording, advised)[assessed])
        targets.append(answers[assessed])
        weights.append(np.full(len(assessed), weight))
    if not sum(map(len, targets)):
        return np.empty(0, dtype=np.intp), np.empty((0, states), dtype=np.float32)
    matrix, answers, weight_of = _merge_equal_rows(
        sparse.vstack(blocks, format="csr"), np.concatenate(targets), np.concatenate(weights)
    )
    matrix, features = compacted(matrix)
    # An empty row for each state lets the regression know states that no dataset shows.
    matrix = sparse.vstack([matrix, sparse.csr_array((states, len(features)))], format="csr")
    answers, weight_of = np.append(answers, range(states)), np.append(weight_of, np.ones(states))
    # The loss is a mean over cells, nearly all of them easy, so the usual tolerance would stop far too soon.
    tolerance = 0.3 / weight_of.sum()
    regression = LogisticRegression(
        C=_INVERSE_PENALTY, fit_intercept=False, solver="newton-cg", tol=tolerance
    )
    # The vectors are short, and BLAS threads that wait for a busy core cost far more than they bring.
    with threadpool_limits(1):
        coefficients = regression.fit(matrix, answers, sample_weight=weight_of).coef_.T
    if states == 2:
        coefficients = np.hstack([np.zeros_like(coefficients), coefficients])
    return features, coefficients.astype(np.float32)


def _merge_equal_rows(
    matrix: sparse.csr_array, answers: np.ndarray, weights: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """Most cells are alike, with no mention and no known wording. Merged, they fit many times faster."""
    fingerprints = matrix @ _probe() + answers
    _, first, merged = np.unique(fingerprints, return_index=True, return_inverse=True)
    return matrix[first], answers[first], np.bincount(merged, weights)


@cache
def _probe() -> np.ndarray:
    probe: np.ndarray = np.random.default_rng(0).random(FEATURES)
    return probe
