"""Fine-tunes a transformer tagger on passages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from mlcore.extract.batch_plan import BatchPlan
from mlcore.extract.passages import Passage
from mlcore.extract.transformer.network import FIRST, INNER, LAST
from mlcore.extract.transformer.tagger import TransformerTagger
from mlcore.nn.optimizer import Optimizer, narrowness, tuned_weights
from mlcore.progress import Progress

_ROLE_WEIGHT = 0.5


@dataclass(frozen=True)
class Tuning:
    """What a search may vary."""

    encoder_rate: float = 1.6e-4
    head_rate: float = 2e-3
    # Focal loss's gamma. At 0 it is plain cross-entropy.
    focus: float = 0.0
    epochs: int = 6


def fine_tune(
    tagger: TransformerTagger,
    passages: Sequence[Passage],
    plan: BatchPlan,
    tuning: Tuning,
    seed: int,
    progress: Progress,
) -> None:
    batches, network = plan.batches(passages, np.random.default_rng(seed)), tagger.encoder.network
    rates = [
        {"params": tuned_weights(network), "lr": tuning.encoder_rate * narrowness(network)},
        {"params": list(tagger.head.parameters()), "lr": tuning.head_rate * narrowness(network)},
    ]
    optimizer = Optimizer(rates, len(batches))
    tagger.set_training(True)
    for batch in batches:
        progress("Training the tagger", optimizer.share_done)
        optimizer.step(_loss(tagger, batch, tuning.focus))


def _loss(tagger: TransformerTagger, batch: list[Passage], focus: float) -> Tensor:
    cells, roles = tagger.logits(batch)
    true_cells, true_roles, weights = (
        torch.zeros(cells.shape),
        torch.zeros(roles.shape),
        torch.ones(len(cells)),
    )
    origin = 0
    for passage in batch:
        for start, end, channel in tagger.head.grid.cells(passage):
            true_cells[origin + start, end - start - 1 : end - start, channel] = 1
            true_roles[origin + start, FIRST, channel] = true_roles[origin + end - 1, LAST, channel] = 1
            true_roles[origin + start : origin + end, INNER, channel] = 1
        weights[origin : origin + len(passage)] = passage.weight
        origin += len(passage)
    of_words = focal_loss(cells, true_cells.to(cells.device), focus).sum(dim=(1, 2))
    of_words += _ROLE_WEIGHT * focal_loss(roles, true_roles.to(cells.device), focus).sum(dim=(1, 2))
    return (of_words * weights.to(cells.device)).mean()


def focal_loss(logits: Tensor, truth: Tensor, focus: float) -> Tensor:
    """Cross-entropy, discounted where the network is already right."""
    wrongness = logits * (1 - 2 * truth)
    return torch.nn.functional.softplus(wrongness) * (focus * torch.nn.functional.logsigmoid(wrongness)).exp()
