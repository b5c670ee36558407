"""Fine-tunes an encoder on one dataset after another."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from mlcore.classify.config import GAN, TransformerConfig
from mlcore.classify.learner import Dataset
from mlcore.classify.splits import FOLDS
from mlcore.classify.transformer.classifier import TransformerClassifier
from mlcore.classify.transformer.network import Heads, Network
from mlcore.classify.transformer.tuning import fine_tune
from mlcore.nn.adaptation import adapt
from mlcore.nn.encoder import DEFAULT_ENCODERS, MULTILINGUAL_ENCODER, Encoder, device
from mlcore.nn.optimizer import seeded
from mlcore.progress import Progress, part_of
from mlcore.scheme import Scheme

# Without a GPU, cross-validation gets as many folds as fit in this many reports, and one at least.
_REPORTS_FOR_FOLDS = 400


class TransformerLearner:
    def __init__(self, scheme: Scheme, config: TransformerConfig) -> None:
        self._seed, self._by_sentence = config.seed, config.architecture == "sentences"
        self._awaits_adaptation, self._is_gan = config.adapt, config.recipe == GAN
        # Any layer that the checkpoint lacks is drawn at random.
        with seeded(self._seed):
            self._encoder = Encoder.load(
                config.encoder or DEFAULT_ENCODERS.get(scheme.language, MULTILINGUAL_ENCODER)
            )
        # Every fold starts with the same rule labels, so that stage is trained once.
        self._warmed: tuple[Dataset, Network] | None = None

    def affordable_folds(self, gold: int) -> int:
        # Little gold is learned in more epochs, so a fold is never cheaper than half the allowance.
        return FOLDS if device().type == "cuda" else max(1, min(2, _REPORTS_FOR_FOLDS // max(gold, 1)))

    def fit(self, datasets: Sequence[Dataset], progress: Progress) -> TransformerClassifier:
        if self._awaits_adaptation:
            adapt(self._encoder, datasets[0].pool_sentences(), self._seed, part_of(progress, 0, 0.5))
            self._awaits_adaptation, progress = False, part_of(progress, 0.5, 1)
        weak = next((dataset for dataset in datasets if not dataset.is_gold), None)
        gold = [dataset for dataset in datasets if dataset.is_gold and len(dataset)]
        if weak is None:
            classifier = self._untrained(datasets[0])
        else:
            classifier = copy.deepcopy(self._after(weak, part_of(progress, 0, 0.3)))
        if gold:
            progress = part_of(progress, 0.3, 1)
            fine_tune(classifier, self._encoder, gold, self._seed, progress, adversarial=self._is_gan)
        tuned = TransformerClassifier(replace(self._encoder, network=classifier.encoder), classifier.heads)
        first = datasets[0]
        return tuned.screened(first.corpus, first.rows if first.pool is None else first.pool)

    def _after(self, weak: Dataset, progress: Progress) -> Network:
        if self._warmed is None or self._warmed[0] is not weak:
            self._warmed = weak, self._untrained(weak)
            fine_tune(self._warmed[1], self._encoder, [weak], self._seed, progress)
        return self._warmed[1]

    def _untrained(self, dataset: Dataset) -> Network:
        network = copy.deepcopy(self._encoder.network)
        heads = Heads(dataset.corpus.label_encoder, network.config.hidden_size, self._by_sentence)
        return Network(network, heads, self._encoder.padding).to(device())
