"""One stage of fine-tuning: its batches, balanced losses, a validation part, and the best checkpoint."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from sklearn.utils.class_weight import compute_class_weight
from torch import Tensor

from mlcore.annotation import NOT_ASSESSED, LabelEncoder, Rows, States
from mlcore.classify.learner import Dataset
from mlcore.classify.sentences import DENIED, SILENT
from mlcore.classify.splits import stratified_folds
from mlcore.classify.transformer.adversary import Adversary
from mlcore.classify.transformer.network import Network
from mlcore.classify.transformer.passages import Passages
from mlcore.nn.encoder import Encoder
from mlcore.nn.optimizer import Optimizer, narrowness, tuned_weights
from mlcore.progress import Progress

BATCH = 16
# An epoch has as many reports with no finding as with one, and at least this many.
_LEAST_PLAIN_REPORTS = 100
_SHARE_OF_PLAIN_SENTENCES = 0.2
_ENCODER_RATE, _HEAD_RATE, _RULE_RATE = 1e-4, 2e-3, 1e-2
_EPOCHS, _LEAST_STEPS = 3, 30
# Full balance would weigh one example of a rare finding like hundreds of others. This power tempers it.
_BALANCE = 0.25
# A tenth is held out for validation, once that is enough to tell checkpoints apart.
_VALIDATION_PARTS, _LEAST_FOR_VALIDATION = 10, 400
# Small enough that a batch's sentences are encoded in a few groups of like length.
_TOKENS_AT_ONCE = {"cpu": 384, "cuda": 8192}


@dataclass(frozen=True)
class Examples:
    passages: Passages
    targets: States

    def only(self, reports: Rows) -> "Examples":
        return Examples(self.passages.only(reports), self.targets[reports])


def epoch(
    read: Sequence[Examples], label_encoder: LabelEncoder, random: np.random.Generator
) -> list[Examples]:
    batches = []
    for examples in read:
        is_positive = label_encoder.is_positive
        has_finding = (is_positive(examples.targets) | is_positive(examples.passages.rules)).any(axis=1)
        most_plain = max(has_finding.sum(), _LEAST_PLAIN_REPORTS)
        plain = random.permutation(np.flatnonzero(~has_finding))[:most_plain]
        reports = random.permutation(np.append(np.flatnonzero(has_finding), plain))
        batches += [examples.only(reports[start : start + BATCH]) for start in range(0, len(reports), BATCH)]
    return [_thinned(batches[at], label_encoder, random) for at in random.permutation(len(batches))]


def _thinned(examples: Examples, label_encoder: LabelEncoder, random: np.random.Generator) -> Examples:
    """Drop most sentences that bear on no label, except from reports where the rules missed something."""
    passages, targets = examples.passages, examples.targets
    if not passages.by_sentence:
        return examples
    is_kept = (passages.strength > np.where(label_encoder.tells_denial, SILENT, DENIED)).any(axis=1)
    is_kept |= random.random(len(passages.pieces)) < _SHARE_OF_PLAIN_SENTENCES
    is_missed = (label_encoder.is_positive(targets) & (targets != passages.rules)).any(axis=1)
    of_report = [
        pieces if missed else [piece for piece in pieces if is_kept[piece]] or pieces[:1]
        for pieces, missed in zip(passages.of_report, is_missed, strict=True)
    ]
    return Examples(replace(passages, of_report=of_report), targets).only(np.arange(len(targets)))


def fine_tune(
    classifier: Network,
    encoder: Encoder,
    datasets: Sequence[Dataset],
    seed: int,
    progress: Progress,
    *,
    adversarial: bool = False,
) -> None:
    """Train in place. The first dataset gives the validation part, and the others only add to training."""
    first, heads, random = datasets[0], classifier.heads, np.random.default_rng(seed)
    if not first.is_assessed.any():
        return
    label_encoder, count = first.corpus.label_encoder, _epoch_count(first, heads.with_rules)
    training, validation = _split(datasets, seed) if count > 1 else (datasets, [])
    read, checks = (
        [_read(one, encoder, heads.with_rules) for one in part] for part in (training, validation)
    )
    weights = _class_weights(label_encoder, training[0].targets).to(heads.offset.device)
    # With the rules in sight, their own labels would teach the encoder nothing.
    loss = _Loss(classifier, label_encoder, weights, hide_rules=not first.is_gold)
    epochs = [epoch(read, label_encoder, random) for _ in range(count)]
    steps, step = sum(map(len, epochs)), "Training on gold" if first.is_gold else "Training on rule labels"
    optimizer = Optimizer(_rates(classifier), steps)
    adversary = Adversary(classifier, encoder, first, steps, seed) if adversarial else None
    heads.offset.zero_()
    # Without dropout: a stage is short, and a step is much faster on a processor.
    classifier.eval()
    best_loss, best = math.inf, None
    for batches in epochs:
        for batch in batches:
            progress(step, optimizer.share_done)
            if adversary:
                adversary.play(_TOKENS_AT_ONCE[weights.device.type])
            optimizer.step(loss(batch))
        with torch.no_grad():
            if checks and (checked := loss(checks[0]).item()) < best_loss:
                best_loss, best = checked, copy.deepcopy(classifier.state_dict())
    if best:
        classifier.load_state_dict(best)
    heads.offset.copy_(-weights.log())


def _epoch_count(dataset: Dataset, by_sentence: bool) -> int:
    if not dataset.is_gold:
        # Beside the rules, the encoder need only meet the wording. Alone, it must learn all they know.
        return 1 if by_sentence else _EPOCHS
    return max(_EPOCHS, math.ceil(_LEAST_STEPS / math.ceil(len(dataset) / BATCH)))


def _split(datasets: Sequence[Dataset], seed: int) -> tuple[Sequence[Dataset], Sequence[Dataset]]:
    first = datasets[0]
    if len(first) < _LEAST_FOR_VALIDATION:
        return datasets, []
    validation = first.only(np.flatnonzero(stratified_folds(first, _VALIDATION_PARTS, seed) == 0))
    training = [
        dataset.only(np.flatnonzero(~np.isin(dataset.groups, validation.groups))) for dataset in datasets
    ]
    return training, [validation]


def _read(dataset: Dataset, encoder: Encoder, by_sentence: bool) -> Examples:
    return Examples(Passages.read(dataset.corpus, dataset.rows, encoder, by_sentence), dataset.targets)


def _class_weights(label_encoder: LabelEncoder, targets: States) -> Tensor:
    """A weight for each column."""
    weights = np.ones(label_encoder.width, dtype=np.float32)
    for start, answers in zip(label_encoder.starts, targets.T, strict=True):
        answers = answers[answers != NOT_ASSESSED]
        if len(states := np.unique(answers)):
            weights[start + states] = compute_class_weight("balanced", classes=states, y=answers)
    return torch.from_numpy(weights**_BALANCE)


def _rates(classifier: Network) -> list[dict[str, Any]]:
    encoder, heads = classifier.encoder, classifier.heads
    scale = narrowness(encoder)
    return [
        {"params": tuned_weights(encoder), "lr": _ENCODER_RATE * scale**2},
        {"params": [*heads.own.parameters(), *heads.shared.parameters()], "lr": _HEAD_RATE * scale},
        {"params": [heads.mention_logit, heads.rule_logit], "lr": _RULE_RATE, "weight_decay": 0.0},
    ]


@dataclass(frozen=True)
class _Loss:
    """Cross-entropy summed over the heads, per report. Cells that were not assessed are masked."""

    classifier: Network
    label_encoder: LabelEncoder
    weights: Tensor
    hide_rules: bool

    def __call__(self, examples: Examples) -> Tensor:
        logits = self.classifier(
            examples.passages, _TOKENS_AT_ONCE[self.weights.device.type], self.hide_rules
        )
        targets = torch.from_numpy(examples.targets).to(logits.device).long()
        losses = [
            torch.nn.functional.cross_entropy(
                logits[:, columns], answers, self.weights[columns], ignore_index=NOT_ASSESSED, reduction="sum"
            )
            for columns, answers in zip(self.label_encoder.columns, targets.T, strict=True)
        ]
        return torch.stack(losses).sum() / len(targets)
