"""Fine-tunes an encoder to put a mention beside the other wordings of its code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from mlcore.link.bi_encoder import vectors
from mlcore.nn.encoder import Encoder, device
from mlcore.nn.optimizer import Optimizer, narrowness, seeded, tuned_weights
from mlcore.progress import Progress

_EPOCHS, _MOST_STEPS = 4, 250
_PAIRS_PER_STEP = 64
# So many mentions with neighbouring codes stay together in a batch, as one another's hardest negatives.
_NEIGHBOURS = 4
_RATE, _SHARPNESS = 1e-4, 20
# Passes of this size keep a step's padding small.
_TOKENS_PER_PASS = 512


@dataclass(frozen=True, order=True)
class Example:
    code: str
    wording: str
    # The code's names in its terminology, and its other wordings in gold. One of the two is not empty.
    names: tuple[str, ...]
    fellows: tuple[str, ...]

    def partner(self, random: np.random.Generator) -> str:
        choices = [each for each in (self.names, self.fellows) if each]
        chosen = choices[random.integers(len(choices))]
        return chosen[random.integers(len(chosen))]


def fine_tune(encoder: Encoder, examples: Sequence[Example], seed: int, progress: Progress) -> None:
    """In-batch negatives: each mention must pick its partner out of all the partners in its batch."""
    random, network = np.random.default_rng(seed), encoder.network.to(device()).train()
    batches = list(islice(_batches(sorted(examples), random), _MOST_STEPS))
    optimizer = Optimizer(
        [{"params": tuned_weights(network), "lr": _RATE * narrowness(network)}], len(batches)
    )
    with seeded(seed):
        for batch in batches:
            progress("Training the linker", optimizer.share_done)
            texts = [each.wording for each in batch] + [each.partner(random) for each in batch]
            mentions, partners = vectors(encoder, texts, _TOKENS_PER_PASS).chunk(2)
            # Another partner of the same code, or of the same words, is no negative.
            right = torch.tensor(
                [[a.code == b.code or a.wording == b.wording for b in batch] for a in batch], device=device()
            )
            logits = _SHARPNESS * mentions @ partners.T
            optimizer.step((logits.logsumexp(1) - logits.masked_fill(~right, -torch.inf).logsumexp(1)).mean())


def _batches(examples: list[Example], random: np.random.Generator) -> Iterator[list[Example]]:
    for _ in range(_EPOCHS):
        groups = (np.arange(len(examples)) + random.integers(_NEIGHBOURS)) // _NEIGHBOURS
        order = np.argsort(random.permutation(len(examples) + 1)[groups], kind="stable")
        for start in range(0, len(order), _PAIRS_PER_STEP):
            yield [examples[at] for at in order[start : start + _PAIRS_PER_STEP]]
