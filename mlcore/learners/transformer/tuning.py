"""One stage of fine-tuning: balanced losses, a validation part, and the best checkpoint."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from sklearn.utils.class_weight import compute_class_weight
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from mlcore.learners.folds import stratified_folds
from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, Layout, Rows, States
from mlcore.learners.progress import Progress
from mlcore.learners.sentences import DENIED, SILENT
from mlcore.learners.transformer.encoder import Encoder
from mlcore.learners.transformer.network import Classifier
from mlcore.learners.transformer.passages import Passages

U = dict(
    lr=1e-4,
    head=1e-3,
    table=1e-2,
    batch=16,
    epochs=3,
    steps=30,
    most_epochs=30,
    weak_epochs=1,
    balance=0.25,
    plain=1.0,
    hide=1.0,
    tokens=384,
    undo=1.0,
    valid=400,
    keep=0.2,
    drop=0,
    freeze=0,
)
_VALIDATION_PARTS = 10


@dataclass(frozen=True)
class _Examples:
    passages: Passages
    targets: States

    def only(self, reports: Rows) -> "_Examples":
        return _Examples(self.passages.only(reports), self.targets[reports])


def fine_tune(
    classifier: Classifier, encoder: Encoder, lessons: Sequence[Lesson], seed: int, progress: Progress
) -> None:
    """Train in place. The first lesson gives the validation part, and the others only add to training."""
    first, random = lessons[0], np.random.default_rng(seed)
    if not (first.targets != NOT_ASSESSED).any():
        return
    torch.manual_seed(seed)
    layout, heads = first.corpus.layout, classifier.heads
    training, validation = _split(lessons, seed)
    read = [_read(lesson, encoder, heads.with_rules) for lesson in training]
    checks = _read(validation, encoder, heads.with_rules)
    weights = _class_weights(layout, training[0].targets).to(heads.offset.device)
    epochs = [_epoch(read, layout, random) for _ in range(_epoch_count(training[0]))]
    steps = sum(map(len, epochs))
    optimizer = _optimizer(classifier)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps + 1)
    heads.offset.zero_()
    best_loss, best = math.inf, None
    for batches in epochs:
        classifier.train(bool(U["drop"]))
        for examples, reports in batches:
            progress(
                "Training on gold" if first.is_gold else "Training on rule labels",
                schedule.last_epoch / steps,
            )
            # With the rules in sight, their labels would teach the encoder nothing.
            hide_rules = not first.is_gold and random.random() < U["hide"]
            _loss(
                classifier,
                _thinned(examples.only(reports), layout, heads.with_rules, random),
                layout,
                weights,
                hide_rules,
            ).backward()
            torch.nn.utils.clip_grad_norm_(classifier.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        if len(validation):
            with torch.no_grad():
                loss = _loss(classifier.eval(), checks, layout, weights, not first.is_gold).item()
            if loss < best_loss:
                best_loss, best = loss, copy.deepcopy(classifier.state_dict())
    if best:
        classifier.load_state_dict(best)
    heads.offset.copy_(-U["undo"] * weights.log())


def _split(lessons: Sequence[Lesson], seed: int) -> tuple[list[Lesson], Lesson]:
    """Hold a tenth out, unless that is too few to tell checkpoints apart."""
    first = lessons[0]
    if len(first) < U["valid"] or _epoch_count(first) == 1:
        return list(lessons), first.only(np.arange(0))
    is_held = stratified_folds(first, _VALIDATION_PARTS, seed) == 0
    validation = first.only(np.flatnonzero(is_held))
    training = [lesson.only(np.flatnonzero(~np.isin(lesson.groups, validation.groups))) for lesson in lessons]
    return training, validation


def _read(lesson: Lesson, encoder: Encoder, by_sentence: bool) -> _Examples:
    return _Examples(Passages.read(lesson.corpus, lesson.rows, encoder, by_sentence), lesson.targets)


def _epoch_count(lesson: Lesson) -> int:
    if not lesson.is_gold:
        return U["weak_epochs"]
    return int(np.clip(math.ceil(U["steps"] * U["batch"] / len(lesson)), U["epochs"], U["most_epochs"]))


def _epoch(
    read: Sequence[_Examples], layout: Layout, random: np.random.Generator
) -> list[tuple[_Examples, Rows]]:
    """Shuffled batches. Reports with nothing to find are most of an archive and teach least, so some sit out."""
    batches = []
    for examples in read:
        is_telling = layout.is_positive(examples.targets).any(axis=1) | layout.is_positive(
            examples.passages.rules
        ).any(axis=1)
        plain = random.permutation(np.flatnonzero(~is_telling))[
            : max(int(U["plain"] * is_telling.sum()), 100)
        ]
        reports = random.permutation(np.append(np.flatnonzero(is_telling), plain))
        batches += [(examples, reports[at : at + U["batch"]]) for at in range(0, len(reports), U["batch"])]
    return [batches[at] for at in random.permutation(len(batches))]


def _thinned(
    examples: _Examples, layout: Layout, by_sentence: bool, random: np.random.Generator
) -> _Examples:
    """Where the rules were right, sentences in which they found nothing only repeat that, so most sit out."""
    if not by_sentence:
        return examples
    passages, targets = examples.passages, examples.targets
    is_finding = np.array([label.kind == "finding" for label in layout.labels])
    is_kept = (passages.strength > np.where(is_finding, SILENT, DENIED)).any(axis=1)
    is_kept |= random.random(len(is_kept)) < U["keep"]
    is_missed = (layout.is_positive(targets) & (targets != passages.rules)).any(axis=1)
    of_report = [
        pieces if wrong else [piece for piece in pieces if is_kept[piece]] or pieces[:1]
        for pieces, wrong in zip(passages.of_report, is_missed, strict=True)
    ]
    return _Examples(replace(passages, of_report=of_report), targets).only(np.arange(len(targets)))


def _class_weights(layout: Layout, targets: States) -> Tensor:
    """A weight for each column: balanced within its label, then tempered."""
    weights = np.ones(layout.width, dtype=np.float32)
    for start, answers in zip(layout.starts, targets.T, strict=True):
        answers = answers[answers != NOT_ASSESSED]
        if len(states := np.unique(answers)):
            weights[start + states] = compute_class_weight("balanced", classes=states, y=answers)
    return torch.from_numpy(weights ** U["balance"])


def _optimizer(classifier: Classifier) -> torch.optim.Optimizer:
    heads = classifier.heads
    # The word table is half of a small encoder's weights, and a batch touches few of its rows.
    classifier.encoder.get_input_embeddings().requires_grad_(False)
    for layer in classifier.encoder.encoder.layer[: U["freeze"]]:
        layer.requires_grad_(False)
    groups = [
        {"params": [one for one in classifier.encoder.parameters() if one.requires_grad], "lr": U["lr"]},
        {"params": [*heads.own.parameters(), *heads.shared.parameters()], "lr": U["head"]},
        {"params": [heads.mention_logit, heads.rule_logit], "lr": U["table"], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _loss(
    classifier: Classifier, examples: _Examples, layout: Layout, weights: Tensor, hide_rules: bool
) -> Tensor:
    """Cross-entropy summed over the heads, per report. Cells that were not assessed are masked."""
    logits = classifier(examples.passages, U["tokens"] if weights.device.type == "cpu" else 32768, hide_rules)
    targets = torch.from_numpy(examples.targets).to(logits.device).long()
    losses = [
        torch.nn.functional.cross_entropy(
            logits[:, columns],
            targets[:, place],
            weights[columns],
            ignore_index=NOT_ASSESSED,
            reduction="sum",
        )
        for place, columns in enumerate(layout.columns)
    ]
    return torch.stack(losses).sum() / len(targets)
