"""Scores reports twice over: with the labels to publish, and with the belief that guides sampling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.learners.corpus import Corpus
from mlcore.learners.interface import Lesson
from mlcore.learners.labeler import Model
from mlcore.learners.layout import NOT_ASSESSED, Predictions, Rows
from mlcore.learners.marking import untaught_span_model
from mlcore.learners.progress import Progress, silent
from mlcore.learners.rule_trust import measure_trust, rule_probabilities
from mlcore.sampling.entities import EntityDoubts
from mlcore.spans.entities import Entity
from mlcore.spans.model import Annotation, SpanModel


@dataclass(frozen=True)
class Scores:
    predictions: Predictions
    belief: Predictions
    # None for a scheme without span types.
    found: list[Annotation] | None

    @property
    def entities(self) -> list[list[Entity]] | None:
        return None if self.found is None else [annotation.entities for annotation in self.found]

    def entity_doubts(self, marked: Rows) -> EntityDoubts | None:
        if not self.found:
            return None
        doubt, disagreement = np.array([(it.doubt, it.disagreement) for it in self.found], dtype=np.float32).T
        return EntityDoubts(doubt, disagreement, marked)


class Scoring:
    """Scores any corpus of the gold's scheme. A pinned model may be of an older one."""

    def __init__(self, model: Model, gold: Lesson, *, pinned: bool) -> None:
        self.gold, self._model, self._pinned = gold, model, pinned
        self._scheme = gold.corpus.layout.scheme

    def score(self, corpus: Corpus, progress: Progress) -> Scores:
        progress("Scoring", 0)
        if self._pinned:
            predictions = belief = self._with_pinned(corpus)
        else:
            predictions, belief = self._with_new(corpus)
        found = self._annotate(corpus.texts, progress) if self._scheme.spans else None
        return Scores(predictions, belief, found)

    def _with_new(self, corpus: Corpus) -> tuple[Predictions, Predictions]:
        """The model's predictions, and its newest committee's even where the rules kept the label.

        A committee that has not yet beaten the rules still knows best which readings would teach it to.
        """
        model, labels, rows = self._model, corpus.layout.labels, np.arange(len(corpus))
        known = {model.newest: model.newest.answer(corpus, rows)}
        predictions = model.score(corpus, rows, known)
        is_read = (self.gold.targets != NOT_ASSESSED).any(axis=0)
        opinions = {label.key: model.newest for label, read in zip(labels, is_read, strict=True) if read}
        if opinions == model.answered_by:
            return predictions, predictions
        return predictions, replace(model, answered_by=opinions).score(corpus, rows, known)

    def _with_pinned(self, corpus: Corpus) -> Predictions:
        """The rules answer labels that are new or have other states."""
        model, layout, rows = self._model, corpus.layout, np.arange(len(corpus))
        if model.has_labels_of(layout.scheme):
            return model.score(corpus, rows)
        own = model.predict(corpus.texts)
        states, probabilities = (
            corpus.rules.copy(),
            rule_probabilities(measure_trust(self.gold), corpus, rows),
        )
        for place, label in enumerate(layout.labels):
            if label.key in model.answered_by and model.scheme.by_key[label.key].states == label.states:
                there = own.layout.place[label.key]
                states[:, place] = own.states[:, there]
                probabilities[:, layout.columns[place]] = own.probabilities[:, own.layout.columns[there]]
        return Predictions(layout, layout.propagated(states, corpus.rules), corpus.rules, probabilities)

    def _annotate(self, texts: Sequence[str], progress: Progress) -> list[Annotation]:
        """Entities of the scheme's types. The rules find the types that a pinned model has never heard of."""
        model, wanted, known = self._model, self._scheme.span_types, self._model.scheme.span_types
        found = (model.span_model or self._untaught).annotate(texts, progress)
        if model.span_model and known.keys() != wanted.keys():
            for at, ruled in enumerate(self._untaught.annotate(texts, silent)):
                kept = [entity for entity in found[at].entities if entity.span.label in wanted]
                added = [entity for entity in ruled.entities if entity.span.label not in known]
                found[at] = replace(found[at], entities=sorted(kept + added, key=lambda entity: entity.span))
        return found

    @cached_property
    def _untaught(self) -> SpanModel:
        return untaught_span_model(self._scheme)
