"""Trains a BiLSTM-CRF tagger, after a negation-cue task if one is given."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mlcore.learners.progress import Progress, part_of
from mlcore.learners.transformer.descent import Descent, seeded
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.taggers.bilstm.features import Vocabulary, plain
from mlcore.spans.taggers.bilstm.layers import plan_layers
from mlcore.spans.taggers.bilstm.network import Head, Reader
from mlcore.spans.taggers.bilstm.tagger import BilstmTagger
from mlcore.spans.taggers.bilstm.transfer import NEGATION, negation_type, read_cues
from mlcore.spans.taggers.bilstm.vectors import read_vectors
from mlcore.spans.taggers.config import BilstmConfig
from mlcore.spans.taggers.course import Course
from mlcore.spans.taggers.passages import WORD, Cutter, Passage

_RATE = 8e-3
_ON_GOLD = Course(epochs=30, words_per_step=512, least_steps=150, most_words=1_500_000)
_ON_CUES = Course(epochs=5, words_per_step=512, least_steps=100, most_words=500_000)
_TRANSFER_SHARE = 0.4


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
    descent = Descent([{"params": list(tagger.network.parameters()), "lr": _RATE}], len(batches))
    tagger.network.train()
    for batch in batches:
        progress(step, descent.share_done)
        states, mask = tagger.reader(batch)
        likelihood = sum(
            head.log_likelihood(head.emissions(states), mask, [head.layer.tags(passage) for passage in batch])
            for head in tagger.heads
        )
        weights = torch.tensor([passage.weight for passage in batch], device=mask.device)
        descent.step(-(likelihood * weights).sum() / mask.sum())
