"""GAN-BERT (Croce et al. 2020): the network also learns to tell the archive's passages from forged ones.

The paper has one label, whose classes gain a fake one. Here each label's head gains its own, and their
losses are averaged. A report is pooled from its passages, so a passage's vector is what is forged.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from mlcore.classify.learner import Dataset
from mlcore.classify.transformer.network import Network
from mlcore.classify.transformer.passages import Passages
from mlcore.nn.encoder import Encoder
from mlcore.nn.optimizer import Optimizer, seeded

_NOISE, _LEAK, _RATE = 100, 0.2, 1e-3
# Of the archive, for each batch of gold.
_SENTENCES_A_STEP, _REPORTS_A_STEP = 48, 16


class Adversary:
    """The generator, and the discriminator's fake classes. Both are dropped after training."""

    def __init__(self, classifier: Network, encoder: Encoder, gold: Dataset, steps: int, seed: int) -> None:
        self._classifier, self._columns = classifier, gold.corpus.label_encoder.columns
        self._random, heads = np.random.default_rng(seed), classifier.heads
        self._count = _SENTENCES_A_STEP if heads.with_rules else _REPORTS_A_STEP
        pool = self._random.permutation(gold.rows if gold.pool is None else gold.pool)[: steps * self._count]
        self._pieces = Passages.read(gold.corpus, pool, encoder, heads.with_rules).pieces
        width, where = heads.own.in_features, heads.offset.device
        with seeded(seed):
            self._generator = nn.Sequential(
                nn.Linear(_NOISE, width),
                nn.LeakyReLU(_LEAK),
                nn.Linear(width, width),
                # As the encoder's vectors are, or their scale alone would give forgeries away.
                nn.LayerNorm(width, elementwise_affine=False),
            ).to(where)
            self._features = nn.Sequential(nn.Linear(width, width), nn.LeakyReLU(_LEAK)).to(where)
            self._fake = nn.Linear(width, len(self._columns)).to(where)
        self._optimizers = [
            Optimizer([{"params": list(part.parameters()), "lr": _RATE}], steps)
            for part in (self._generator, nn.ModuleList([self._features, self._fake]))
        ]

    def play(self, most_tokens: int) -> None:
        """Train both sides for a step, and leave the discriminator's gradients in the classifier too."""
        if not self._pieces:
            return
        drawn = self._random.choice(len(self._pieces), min(self._count, len(self._pieces)), replace=False)
        real = self._classifier.vectors([self._pieces[at] for at in drawn], most_tokens)
        noise = torch.from_numpy(self._random.standard_normal((len(real), _NOISE), dtype=np.float32))
        forged = self._generator(noise.to(real.device))
        unmatched = self._features(real.detach()).mean(dim=0) - self._features(forged).mean(dim=0)
        of_generator, of_discriminator = self._optimizers
        of_generator.step(softplus(-self._realness(forged)).mean() + unmatched.square().mean(), alone=True)
        mistaken = softplus(-self._realness(real)) + softplus(self._realness(forged.detach()))
        of_discriminator.step(mistaken.mean())

    def _realness(self, vectors: Tensor) -> Tensor:
        """Vectors by labels: the log odds of the label's states together against its fake class."""
        heads = self._classifier.heads
        # A forgery has no mentions, so the rules are hidden from both.
        silent = torch.zeros((len(vectors), len(self._columns)), dtype=torch.long, device=vectors.device)
        logits = heads.of_pieces(vectors, silent) * ~heads.is_default
        of_states = torch.stack([logits[:, columns].logsumexp(dim=1) for columns in self._columns], dim=1)
        realness: Tensor = of_states - self._fake(self._features(vectors))
        return realness
