"""MammoBERT's augmentation: a sentence about a relative, put into a report, changes none of its labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.learners.corpus import read_corpus
from mlcore.learners.interface import Lesson
from mlcore.learners.layout import NOT_ASSESSED, PRESENT_INDEX, Rows
from mlcore.learners.near_misses import plain_terms
from mlcore.text import language

# The paper added about one such report for every six of its first gold set.
_SHARE = 0.15
_MOST = 1000


@dataclass(frozen=True)
class Augmentation:
    lesson: Lesson
    # For each made-up report, the place in the gold of the report that it was made from.
    origins: Rows

    @classmethod
    def of(cls, gold: Lesson, random: np.random.Generator) -> Self:
        layout = gold.corpus.layout
        templates = language(layout.scheme.language).relative_sentences
        terms = [plain_terms(label) for label in layout.labels]
        can_be_said = np.array([bool(templates and options) for options in terms], dtype=bool)
        is_negative = (gold.targets > PRESENT_INDEX) & can_be_said
        count = min(int(_SHARE * len(gold)), _MOST)
        origins = random.permutation(np.flatnonzero(is_negative.any(axis=1)))[:count]
        texts, targets = [], np.full((len(origins), len(terms)), NOT_ASSESSED, dtype=np.int16)
        for number, origin in enumerate(origins):
            place = random.choice(np.flatnonzero(is_negative[origin]))
            sentence = random.choice(templates).format(term=random.choice(terms[place]))
            # Before the first heading, so that it cannot land in an ignored section.
            texts.append(f"{sentence}\n{gold.corpus.texts[gold.rows[origin]]}")
            targets[number, place] = gold.targets[origin, place]
        corpus = read_corpus(layout.scheme, texts)
        return cls(Lesson(corpus, np.arange(len(texts)), targets, gold.groups[origins]), origins)

    def from_reports(self, kept: Rows) -> Lesson:
        """Only what was made from these gold reports, so that nothing of a held-out fold trains."""
        return self.lesson.only(np.flatnonzero(np.isin(self.origins, kept)))
