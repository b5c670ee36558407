"""Trains a BiLSTM-CRF tagger, after a negation-cue task if one is given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from mlcore.annotation import Span
from mlcore.errors import Refusal
from mlcore.extract.batch_plan import BatchPlan
from mlcore.extract.bilstm.features import Vocabulary, plain
from mlcore.extract.bilstm.layers import plan_layers
from mlcore.extract.bilstm.network import Head, Reader
from mlcore.extract.bilstm.tagger import BilstmTagger
from mlcore.extract.bilstm.vectors import read_vectors
from mlcore.extract.passages import WORD, Cutter, Passage
from mlcore.extract.tagger import BilstmConfig
from mlcore.formats import ReadOptions, read_records
from mlcore.nn.optimizer import Optimizer, seeded
from mlcore.progress import Progress, part_of
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme

_RATE = 8e-3
_ON_GOLD = BatchPlan(epochs=30, words_per_step=512, least_steps=150, most_words=1_500_000)
_ON_CUES = BatchPlan(epochs=5, words_per_step=512, least_steps=100, most_words=500_000)
_TRANSFER_SHARE = 0.4
NEGATION = "negation"


def train_bilstm(
    scheme: Scheme, gold: Sequence[Record], pool: Sequence[str], config: BilstmConfig, progress: Progress
) -> BilstmTagger:
    cutter, negation, random = Cutter(scheme), negation_type(scheme), np.random.default_rng(config.seed)
    passages = cutter.cut_gold(gold)
    cues = read_cues(Path(config.transfer), cutter, negation or NEGATION) if config.transfer else []
    vectors = {}
    if config.vectors:
        progress("Reading the word vectors", 0)
        words = {word for text in (*pool, *(record.text for record in gold)) for word in WORD.findall(text)}
        vectors = read_vectors(Path(config.vectors), set(map(plain, words)))
    with seeded(config.seed):
        reader = _reader([*passages, *cues], vectors)
        heads = [Head(layer) for layer in plan_layers(passages, apart=negation)]
        if cues:
            # A scheme with negation cues keeps the head that learnt them. Any other keeps only the reader.
            head = heads[0] if negation else Head(plan_layers([], apart=NEGATION)[0])
            first, batches = BilstmTagger(cutter, reader, [head]), _ON_CUES.batches(cues, random)
            _learn(first, batches, "Learning negation cues", part_of(progress, 0, _TRANSFER_SHARE))
            progress = part_of(progress, _TRANSFER_SHARE, 1)
        tagger = BilstmTagger(cutter, reader, heads)
        if heads:
            _learn(tagger, _ON_GOLD.batches(passages, random), "Training the tagger", progress)
    return tagger


def _reader(passages: list[Passage], vectors: dict[str, np.ndarray]) -> Reader:
    if not vectors:
        return Reader(Vocabulary.of(passages, ()), 0)
    table = torch.from_numpy(np.stack(list(vectors.values())))
    reader = Reader(Vocabulary.of(passages, vectors), table.shape[1])
    # Files differ in scale, and one learning rate must suit them all.
    reader.vectors[-len(table) :] = torch.nn.functional.normalize(table) * table.shape[1] ** 0.5 / 2
    return reader


def _learn(tagger: BilstmTagger, batches: list[list[Passage]], step: str, progress: Progress) -> None:
    optimizer = Optimizer([{"params": list(tagger.network.parameters()), "lr": _RATE}], len(batches))
    tagger.network.train()
    for batch in batches:
        progress(step, optimizer.share_done)
        states, mask = tagger.reader(batch)
        likelihood = sum(
            head.log_likelihood(head.emissions(states), mask, [head.layer.tags(passage) for passage in batch])
            for head in tagger.heads
        )
        weights = torch.tensor([passage.weight for passage in batch], device=mask.device)
        optimizer.step(-(likelihood * weights).sum() / mask.sum())


def negation_type(scheme: Scheme) -> str | None:
    cues = (kind for kind in scheme.spans if kind.finds == "negations" or kind.key.casefold() == NEGATION)
    return next((kind.key for kind in cues), None)


def read_cues(path: Path, cutter: Cutter, label: str) -> list[Passage]:
    """The file's training records, with their negation cues under this label and no other span."""
    records = [
        replace(record, spans=_cues(record, label))
        for record in read_records([path], ReadOptions(gold=True))
        if record.spans is not None and record.split != TEST
    ]
    if not any(record.spans for record in records):
        raise Refusal(
            f"{path.name} has no negation cues to learn from. "
            f"Give a file whose training records have spans with the label '{NEGATION}'."
        )
    return cutter.cut_gold(records)


def _cues(record: Record, label: str) -> tuple[Span, ...]:
    names = NEGATION, label.casefold()
    return tuple(replace(span, label=label) for span in record.spans or () if span.label.casefold() in names)
