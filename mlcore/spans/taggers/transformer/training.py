"""The stages of a transformer tagger's training: adaptation, a search, whole documents, and passages."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.learners.progress import Progress, part_of
from mlcore.learners.transformer.adaptation import adapt
from mlcore.learners.transformer.descent import seeded
from mlcore.learners.transformer.encoder import Encoder, device
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.taggers.config import TransformerTaggerConfig
from mlcore.spans.taggers.course import Course
from mlcore.spans.taggers.passages import Cutter
from mlcore.spans.taggers.transformer.grid import Grid
from mlcore.spans.taggers.transformer.network import SpanHead
from mlcore.spans.taggers.transformer.search import best_tuning
from mlcore.spans.taggers.transformer.tagger import TransformerTagger
from mlcore.spans.taggers.transformer.tuning import Tuning, fine_tune

_ENCODERS = {"en": "sentence-transformers/all-MiniLM-L6-v2"}
_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
_WORDS_PER_STEP, _LEAST_STEPS = 224, 100
# On a processor, about half an hour of two cores with a base-size encoder.
_MOST_WORDS = {"cpu": 500_000, "cuda": 20_000_000}
_FOCUS = 1.0
_DOCUMENT_SHARE = 0.2
# Whatever the archive's size, adaptation reads no more than this many reports hold.
_REPORTS_TO_ADAPT_ON = 100_000


def train_transformer(
    scheme: Scheme,
    gold: Sequence[Record],
    pool: Sequence[str],
    config: TransformerTaggerConfig,
    progress: Progress,
) -> TransformerTagger:
    with seeded(config.seed):
        encoder = Encoder.load(config.encoder or _ENCODERS.get(scheme.language, _MULTILINGUAL_ENCODER))
    school = _School(scheme, encoder, config)
    stages = config.adapt + config.trials + 1
    if config.adapt:
        texts, cutter = [*pool, *(record.text for record in gold)], Cutter(scheme)
        drawn = np.random.default_rng(config.seed).permutation(len(texts))[:_REPORTS_TO_ADAPT_ON]
        sentences = (passage.text for at in drawn for passage in cutter.cut(texts[at]))
        adapt(encoder, sentences, config.seed, part_of(progress, 0, 1 / stages))
    tuning = Tuning(focus=_FOCUS * config.focal_loss)
    if config.trials > 0:
        searching = part_of(progress, config.adapt / stages, 1 - 1 / stages)
        tuning = best_tuning(school.fit, gold, tuning, config.trials, config.seed, searching)
    return school.fit(gold, tuning, part_of(progress, 1 - 1 / stages, 1))


@dataclass(frozen=True)
class _School:
    scheme: Scheme
    encoder: Encoder
    config: TransformerTaggerConfig

    def fit(self, gold: Sequence[Record], tuning: Tuning, progress: Progress) -> TransformerTagger:
        cutter, seed = Cutter(self.scheme), self.config.seed
        passages, network = cutter.cut_gold(gold), copy.deepcopy(self.encoder.network)
        grid = Grid.fitting([kind.key for kind in self.scheme.spans], passages)
        course = Course(tuning.epochs, _WORDS_PER_STEP, _LEAST_STEPS, _MOST_WORDS[device().type])
        with seeded(seed):
            head = SpanHead(network.config.hidden_size, grid)
            tagger = TransformerTagger(cutter, replace(self.encoder, network=network), head)
            if self.config.whole_documents:
                once = replace(
                    course, epochs=1, least_steps=1, most_words=int(course.most_words * _DOCUMENT_SHARE)
                )
                documents = cutter.cut_gold(gold, whole=True)
                fine_tune(tagger, documents, once, tuning, seed, part_of(progress, 0, _DOCUMENT_SHARE))
                progress = part_of(progress, _DOCUMENT_SHARE, 1)
            fine_tune(tagger, passages, course, tuning, seed, progress)
        return tagger
