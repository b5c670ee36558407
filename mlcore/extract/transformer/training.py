"""The stages of a transformer tagger's training: adaptation, a search, whole documents, and passages."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import optuna
import torch
from sklearn.model_selection import GroupShuffleSplit
from torch import Tensor

from mlcore.evaluation import Counts, entity_counts
from mlcore.extract.batch_plan import BatchPlan
from mlcore.extract.passages import Cutter, Passage
from mlcore.extract.tagger import Tagger, TransformerTaggerConfig
from mlcore.extract.transformer.grid import Grid
from mlcore.extract.transformer.network import FIRST, INNER, LAST, SpanHead
from mlcore.extract.transformer.tagger import TransformerTagger
from mlcore.nn.adaptation import adapt
from mlcore.nn.encoder import DEFAULT_ENCODERS, Encoder, device
from mlcore.nn.optimizer import Optimizer, narrowness, seeded, tuned_weights
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.scheme import Scheme

_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
_WORDS_PER_STEP, _LEAST_STEPS = 224, 100
# On a processor, about half an hour of two cores with a base-size encoder.
_MOST_WORDS = {"cpu": 500_000, "cuda": 20_000_000}
_FOCUS = 1.0
_DOCUMENT_SHARE = 0.2
# Whatever the archive's size, adaptation reads no more than this many reports hold.
_REPORTS_TO_ADAPT_ON = 100_000
_VALIDATION_SHARE = 0.2
# Optuna's own ten would make every short search a random one.
_RANDOM_TRIALS = 4
_ROLE_WEIGHT = 0.5


@dataclass(frozen=True)
class Tuning:
    """What a search may vary."""

    encoder_rate: float = 1.6e-4
    head_rate: float = 2e-3
    # Focal loss's gamma. At 0 it is plain cross-entropy.
    focus: float = 0.0
    epochs: int = 6


Fit = Callable[[Sequence[Record], Tuning, Progress], Tagger]


def train_transformer(
    scheme: Scheme,
    gold: Sequence[Record],
    pool: Sequence[str],
    config: TransformerTaggerConfig,
    progress: Progress,
) -> TransformerTagger:
    default = DEFAULT_ENCODERS["en"] if scheme.language == "en" else _MULTILINGUAL_ENCODER
    with seeded(config.seed):
        encoder = Encoder.load(config.encoder or default)
    trainer = _Trainer(scheme, encoder, config)
    stages = config.adapt + config.trials + 1
    if config.adapt:
        texts, cutter = [*pool, *(record.text for record in gold)], Cutter(scheme)
        drawn = np.random.default_rng(config.seed).permutation(len(texts))[:_REPORTS_TO_ADAPT_ON]
        sentences = (passage.text for at in drawn for passage in cutter.cut(texts[at]))
        adapt(encoder, sentences, config.seed, part_of(progress, 0, 1 / stages))
    tuning = Tuning(focus=_FOCUS * config.focal_loss)
    if config.trials > 0:
        searching = part_of(progress, config.adapt / stages, 1 - 1 / stages)
        tuning = best_tuning(trainer.fit, gold, tuning, config.trials, config.seed, searching)
    return trainer.fit(gold, tuning, part_of(progress, 1 - 1 / stages, 1))


@dataclass(frozen=True)
class _Trainer:
    scheme: Scheme
    encoder: Encoder
    config: TransformerTaggerConfig

    def fit(self, gold: Sequence[Record], tuning: Tuning, progress: Progress) -> TransformerTagger:
        cutter, seed = Cutter(self.scheme), self.config.seed
        passages, network = cutter.cut_gold(gold), copy.deepcopy(self.encoder.network)
        grid = Grid.fitting(list(self.scheme.span_types), passages)
        plan = BatchPlan(tuning.epochs, _WORDS_PER_STEP, _LEAST_STEPS, _MOST_WORDS[device().type])
        with seeded(seed):
            head = SpanHead(network.config.hidden_size, grid)
            tagger = TransformerTagger(cutter, replace(self.encoder, network=network), head)
            if self.config.whole_documents:
                once = replace(
                    plan, epochs=1, least_steps=1, most_words=int(plan.most_words * _DOCUMENT_SHARE)
                )
                documents = cutter.cut_gold(gold, whole=True)
                fine_tune(tagger, documents, once, tuning, seed, part_of(progress, 0, _DOCUMENT_SHARE))
                progress = part_of(progress, _DOCUMENT_SHARE, 1)
            fine_tune(tagger, passages, plan, tuning, seed, progress)
        return tagger


def best_tuning(
    fit: Fit, gold: Sequence[Record], usual: Tuning, trials: int, seed: int, progress: Progress
) -> Tuning:
    """The first trial is the usual tuning, which also wins a tie."""
    groups = [record.patient or record.text for record in gold]
    if len(set(groups)) < 2:
        return usual
    parts = next(GroupShuffleSplit(test_size=_VALIDATION_SHARE, random_state=seed).split(gold, groups=groups))
    training, validation = ([gold[at] for at in part] for part in parts)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.enqueue_trial(asdict(usual))
    for number in range(trials):
        trial = study.ask()
        tuning = Tuning(
            encoder_rate=trial.suggest_float("encoder_rate", 4e-5, 4e-4, log=True),
            head_rate=trial.suggest_float("head_rate", 5e-4, 8e-3, log=True),
            focus=trial.suggest_float("focus", 0, 2, step=1),
            epochs=trial.suggest_int("epochs", 3, 12),
        )
        tagger = fit(training, tuning, part_of(progress, number / trials, (number + 1) / trials))
        study.tell(trial, _exact_f1(tagger, validation))
    return Tuning(**study.best_params)


def _exact_f1(tagger: Tagger, gold: Sequence[Record]) -> float:
    found = [list(tagged.spans) for tagged in tagger.tag([record.text for record in gold])]
    return sum(entity_counts([record.spans or () for record in gold], found).values(), Counts()).f1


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
    true_cells, true_roles = torch.zeros(cells.shape), torch.zeros(roles.shape)
    weights = torch.ones(len(cells))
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
