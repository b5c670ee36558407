"""Scores the archive twice over: with the labels to publish, and with the belief that guides sampling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.learners.interface import Lesson
from mlcore.learners.labeler import Model
from mlcore.learners.layout import NOT_ASSESSED, Predictions
from mlcore.learners.marking import untaught_span_model
from mlcore.learners.progress import Progress, silent
from mlcore.learners.rule_trust import measure_trust, rule_probabilities
from mlcore.scheme import Scheme
from mlcore.spans.model import Annotation


def score_with_new(model: Model, gold: Lesson) -> tuple[Predictions, Predictions]:
    """The model's predictions, and its newest committee's even where the rules kept the label.

    A committee that has not yet beaten the rules still knows best which readings would teach it to.
    """
    corpus, layout = gold.corpus, gold.corpus.layout
    rows = np.arange(len(corpus))
    answer = model.newest.answer(corpus, rows)
    predictions = model.score(corpus, rows, {model.newest: answer})
    is_read = (gold.targets != NOT_ASSESSED).any(axis=0)
    opinions = {label.key: model.newest for label, read in zip(layout.labels, is_read, strict=True) if read}
    if opinions == model.answered_by:
        return predictions, predictions
    return predictions, replace(model, answered_by=opinions).score(corpus, rows, {model.newest: answer})


def score_with_pinned(model: Model, gold: Lesson) -> Predictions:
    """Predictions in the corpus's scheme. The rules answer labels that are new or have other states."""
    corpus, layout = gold.corpus, gold.corpus.layout
    rows = np.arange(len(corpus))
    if model.has_labels_of(layout.scheme):
        return model.score(corpus, rows)
    own = model.predict(corpus.texts)
    states, probabilities = corpus.rules.copy(), rule_probabilities(measure_trust(gold), corpus, rows)
    for place, label in enumerate(layout.labels):
        if label.key in model.answered_by and model.scheme.by_key[label.key].states == label.states:
            there = own.layout.place[label.key]
            states[:, place] = own.states[:, there]
            probabilities[:, layout.columns[place]] = own.probabilities[:, own.layout.columns[there]]
    return Predictions(layout, layout.propagated(states, corpus.rules), corpus.rules, probabilities)


def annotate(model: Model, scheme: Scheme, texts: Sequence[str], progress: Progress) -> list[Annotation]:
    """Entities of the scheme's types. The rules find the types that a pinned model has never heard of."""
    known = model.scheme.span_types
    found = (model.span_model or untaught_span_model(scheme)).annotate(texts, progress)
    if model.span_model and known.keys() != scheme.span_types.keys():
        for at, ruled in enumerate(untaught_span_model(scheme).annotate(texts, silent)):
            kept = [entity for entity in found[at].entities if entity.span.label in scheme.span_types]
            added = [entity for entity in ruled.entities if entity.span.label not in known]
            found[at] = replace(found[at], entities=sorted(kept + added, key=lambda entity: entity.span))
    return found
