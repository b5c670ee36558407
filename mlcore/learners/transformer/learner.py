"""Fine-tunes an encoder on one lesson after another."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from mlcore.learners.config import TransformerConfig
from mlcore.learners.folds import FOLDS
from mlcore.learners.interface import Lesson
from mlcore.learners.progress import Progress, part_of
from mlcore.learners.transformer.adaptation import adapt
from mlcore.learners.transformer.descent import seeded
from mlcore.learners.transformer.encoder import DEFAULT_ENCODERS, MULTILINGUAL_ENCODER, Encoder, device
from mlcore.learners.transformer.network import Classifier, Heads
from mlcore.learners.transformer.scorer import TransformerScorer
from mlcore.learners.transformer.tuning import fine_tune
from mlcore.scheme import Scheme

# Without a GPU, cross-validation gets as many folds as fit in this many reports, and one at least.
_REPORTS_FOR_FOLDS = 400


class TransformerLearner:
    def __init__(self, scheme: Scheme, config: TransformerConfig) -> None:
        self._seed, self._by_sentence = config.seed, config.architecture == "sentences"
        self._awaits_adaptation = config.adapt
        # Any layer that the checkpoint lacks is drawn at random.
        with seeded(self._seed):
            self._encoder = Encoder.load(
                config.encoder or DEFAULT_ENCODERS.get(scheme.language, MULTILINGUAL_ENCODER)
            )
        # Every fold starts with the same rule labels, so that stage is trained once.
        self._warmed: tuple[Lesson, Classifier] | None = None

    def affordable_folds(self, gold: int) -> int:
        # Little gold is learned in more epochs, so a fold is never cheaper than half the allowance.
        return FOLDS if device().type == "cuda" else max(1, min(2, _REPORTS_FOR_FOLDS // max(gold, 1)))

    def fit(self, lessons: Sequence[Lesson], progress: Progress) -> TransformerScorer:
        if self._awaits_adaptation:
            adapt(self._encoder, lessons[0].pool_sentences(), self._seed, part_of(progress, 0, 0.5))
            self._awaits_adaptation, progress = False, part_of(progress, 0.5, 1)
        weak = next((lesson for lesson in lessons if not lesson.is_gold), None)
        gold = [lesson for lesson in lessons if lesson.is_gold and len(lesson)]
        if weak is None:
            classifier = self._untrained(lessons[0])
        else:
            classifier = copy.deepcopy(self._after(weak, part_of(progress, 0, 0.3)))
        if gold:
            fine_tune(classifier, self._encoder, gold, self._seed, part_of(progress, 0.3, 1))
        return TransformerScorer(replace(self._encoder, network=classifier.encoder), classifier.heads)

    def _after(self, weak: Lesson, progress: Progress) -> Classifier:
        if self._warmed is None or self._warmed[0] is not weak:
            self._warmed = weak, self._untrained(weak)
            fine_tune(self._warmed[1], self._encoder, [weak], self._seed, progress)
        return self._warmed[1]

    def _untrained(self, lesson: Lesson) -> Classifier:
        network = copy.deepcopy(self._encoder.network)
        heads = Heads(lesson.corpus.layout, network.config.hidden_size, self._by_sentence)
        return Classifier(network, heads, self._encoder.padding).to(device())
