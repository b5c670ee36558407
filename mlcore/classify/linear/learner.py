"""The linear learner: a logistic regression that corrects the rules.

A row is one label in one report. Labels with the same states share one regression, so that what a
reading teaches about "resolved" or "may represent" next to one finding also holds next to the others.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse
from threadpoolctl import threadpool_limits

from mlcore.annotation import NOT_ASSESSED, Floats, LabelEncoder, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.ensemble import Calibration
from mlcore.classify.learner import Dataset
from mlcore.classify.linear.design import design
from mlcore.classify.linear.priors import Priors
from mlcore.classify.linear.wording import Weighted, Wording, choose_wording
from mlcore.classify.splits import FOLDS
from mlcore.classify.votes import f1_on_gold
from mlcore.hashing import FEATURES, compacted
from mlcore.progress import Progress

# A dataset of rule or automatic labels weighs as much as this many gold reports, whatever its size.
_WEAK_DATASET = 20.0
_HEAVIEST_WEAK_REPORT = 0.1
_INVERSE_PENALTY = 1.5
_REPORTS_PER_CHUNK = 6000
# A voter's answers join the gold up to this many reports. More are learned apart, once for all folds.
_MOST_JOINED, _HEAVIEST_VOTE = 2000, 0.8
_WORTHLESS_F1, _NEARLY_ALL = 0.3, 0.9
_WEIGHTS, _VOTER = "linear.safetensors", "voter.txt"


@dataclass(frozen=True)
class LinearClassifier:
    wording: list[Wording]
    # For each family of labels: the hashed features seen in training, and their weight for each state.
    regressions: list[tuple[Rows, Floats]]
    students: Sequence["Student"] = ()
    kind: ClassVar[str] = "linear"

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        encoder = corpus.label_encoder
        logits = np.zeros((len(rows), encoder.width), dtype=np.float32)
        for start in range(0, len(rows), _REPORTS_PER_CHUNK):
            chunk = slice(start, start + _REPORTS_PER_CHUNK)
            advice = [it for student in self.students for it in student.advice(corpus, rows[chunk])]
            for places, (features, weights) in zip(encoder.families, self.regressions, strict=True):
                scores = design(corpus, rows[chunk], places, self.wording, advice).times(features, weights)
                for place, block in zip(places, np.split(scores, len(places)), strict=True):
                    logits[chunk, encoder.columns[place]] = block
        return logits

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
            [Student.load(inner, encoder) for inner in students],
        )


@dataclass(frozen=True)
class Student:
    """A model of a further voter's answers. It evens out the voter's slips, and stands in for it."""

    classifier: LinearClassifier
    # The voter's name, if its own answers count too. They do only where it answered nearly all of the pool,
    # or the evaluation set might be labelled better than the archive.
    voter: str

    @classmethod
    def of(cls, name: str, vote: Dataset, taught: Dataset, priors: Priors) -> Self:
        corpus = vote.corpus
        is_whole = (corpus.votes[name][taught.pool] >= 0).any(axis=-1).mean() >= _NEARLY_ALL
        return cls(
            _fit(corpus.label_encoder, [(vote, np.ones(len(corpus.label_encoder.labels)))], priors),
            name if is_whole else "",
        )

    def advice(self, corpus: Corpus, rows: Rows) -> list[Floats]:
        """Its probabilities, then the voter's answers. Those of silence follow from the others, so are 0."""
        encoder = corpus.label_encoder
        advice = [Calibration.none(encoder).apply(encoder, self.classifier.logits(corpus, rows))[1]]
        if self.voter:
            advice.append(advice[0].copy())
            for place, said in enumerate(
                corpus.votes[self.voter][rows].T if self.voter in corpus.votes else ()
            ):
                own = advice[1][:, encoder.columns[place]]
                own[said >= 0] = np.eye(own.shape[1])[said[said >= 0]]
        for chances in advice:
            chances[:, (encoder.starts + encoder.defaults)[encoder.defaults != NOT_ASSESSED]] = 0
        return advice

    def save(self, folder: Path) -> None:
        self.classifier.save(folder)
        (folder / _VOTER).write_text(self.voter, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, encoder: LabelEncoder) -> Self:
        return cls(LinearClassifier.load(folder, encoder), (folder / _VOTER).read_text(encoding="utf-8"))


class LinearLearner:
    def __init__(self) -> None:
        # Every fold has the same pool and the same votes.
        self._prepared: tuple[Dataset, Priors, list[Student]] | None = None
        # Folds may be fitted at once.
        self._preparing = threading.Lock()

    def fit(self, datasets: Sequence[Dataset], progress: Progress) -> LinearClassifier:
        """The problem is convex, so weighing the datasets does what learning them in order would."""
        with self._preparing:
            priors, students = self._prepare(first := datasets[0])
        weighted = [(dataset, _weight(dataset)) for dataset in datasets if dataset.is_assessed.any()]
        gold = next((it for it in datasets if it.is_gold), first.only(np.empty(0, dtype=np.intp)))
        for vote in first.votes.values():
            if len(vote) <= _MOST_JOINED and len(unread := np.flatnonzero(~np.isin(vote.rows, gold.rows))):
                weighted.append((vote.only(unread), _trust(gold, vote)))
        classifier = _fit(first.corpus.label_encoder, weighted, priors, students)
        progress("Training", 1.0)
        return classifier

    def _prepare(self, dataset: Dataset) -> tuple[Priors, list[Student]]:
        if self._prepared is None or dataset.pool is None or self._prepared[0].pool is not dataset.pool:
            corpus = dataset.corpus
            priors = Priors(corpus, dataset.rows if dataset.pool is None else dataset.pool)
            self._prepared = (
                dataset,
                priors,
                [
                    Student.of(*vote, dataset, priors)
                    for vote in dataset.votes.items()
                    if len(vote[1]) > _MOST_JOINED
                ],
            )
        return self._prepared[1:]

    def affordable_folds(self, gold: int) -> int:
        return FOLDS


def _fit(
    encoder: LabelEncoder,
    weighted: Weighted,
    priors: Priors,
    students: Sequence[Student] = (),
) -> LinearClassifier:
    advice = []
    for dataset, _ in weighted:
        # Weak labels may be the votes themselves, and would teach blind faith in them.
        corpus = dataset.corpus if dataset.is_gold else dataset.corpus.with_votes({})
        advice.append([it for student in students for it in student.advice(corpus, dataset.rows)])
    wording = choose_wording(encoder, weighted, priors, [np.mean(it, axis=0) for it in advice if it])
    regressions = [_regress(encoder, places, weighted, wording, advice) for places in encoder.families]
    return LinearClassifier(wording, regressions, students)


def _weight(dataset: Dataset) -> Floats:
    weight = 1.0 if dataset.is_gold else min(_HEAVIEST_WEAK_REPORT, _WEAK_DATASET / len(dataset))
    return np.full(dataset.targets.shape[1], weight)


def _trust(gold: Dataset, vote: Dataset) -> Floats:
    """For each label: from nothing for a poor voter, to nearly a reading for one that is always right."""
    trust: Floats = (
        _HEAVIEST_VOTE * ((f1_on_gold(gold, vote) - _WORTHLESS_F1) / (1 - _WORTHLESS_F1)).clip(1e-3) ** 2
    )
    return trust


def _regress(
    encoder: LabelEncoder,
    places: list[int],
    weighted: Weighted,
    wording: list[Wording],
    advice: list[list[Floats]],
) -> tuple[Rows, Floats]:
    # Here, since it takes a second to load, and scoring does without.
    from sklearn.linear_model import LogisticRegression

    states = len(encoder.labels[places[0]].states)
    blocks, targets, weights = [], [], []
    for (dataset, weight), advised in zip(weighted, advice, strict=True):
        answers = dataset.targets[:, places].T.ravel()
        assessed = np.flatnonzero(answers != NOT_ASSESSED)
        blocks.append(design(dataset.corpus, dataset.rows, places, wording, advised).matrix()[assessed])
        targets.append(answers[assessed])
        weights.append(np.repeat(weight[places], len(dataset))[assessed])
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
