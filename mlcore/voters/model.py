"""A trained model: for each label the rules or an ensemble, and a span model for the entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlcore.annotation import RULES, Annotation, Entity, Floats, Mask, Predictions, Relation, Rows, States
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.classify.ensemble import Ensemble
from mlcore.classify.learner import Dataset
from mlcore.classify.parents import without_orphans
from mlcore.classify.rule_trust import rule_probabilities
from mlcore.extract.model import SpanModel
from mlcore.familiarity import Familiarity, Judgement
from mlcore.findings.model import Described, FindingModel
from mlcore.hashing import digests
from mlcore.scheme import Scheme
from mlcore.text.outlines import Outlines

# Beside the rules, what may answer a label: an earlier round's ensemble, or this one's.
LAST, NEW = "last", "new"
Answer = tuple[States, Floats]


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` and `load_model` give. `predict` labels texts, and `find_entities` marks them."""

    scheme: Scheme
    # The ensemble of this model's own training, whether or not a label uses it.
    newest: Ensemble
    # By label key. The rules answer the other labels.
    answered_by: Mapping[str, Ensemble]
    rule_trust: list[Floats]
    # For each label: whether it stays when its children are overruled.
    stands_alone: Mask
    # For the next round to judge this model fairly: digests of the gold texts that it has seen,
    # then of those that were cross-validated, with their out-of-fold states.
    seen: NDArray[np.uint64]
    checked: NDArray[np.uint64]
    checked_states: States
    # None for a scheme without span types.
    span_model: SpanModel | None = None
    finding_model: FindingModel = field(default_factory=FindingModel)
    # What `standing_answers` gives. None in a model of version 1, where no answer of the rules stands.
    standing: Mask | None = None
    # None in a folder of release 1.
    familiarity: Familiarity | None = None
    # That of the folder that it was loaded from.
    identity: str | None = None

    @property
    def sources(self) -> dict[str, str]:
        """Label key -> "rules", "last" or "new"."""
        learned = {key: NEW if one is self.newest else LAST for key, one in self.answered_by.items()}
        return dict.fromkeys(self.scheme.by_key, RULES) | learned

    @property
    def ensembles(self) -> list[Ensemble]:
        return list(dict.fromkeys([self.newest, *self.answered_by.values()]))

    def has_labels_of(self, scheme: Scheme) -> bool:
        """Whether the schemes differ at most in entities and relations, of which labels know nothing."""
        apart = {"spans", "relations"}
        return self.scheme.model_dump(exclude=apart) == scheme.model_dump(exclude=apart)

    def has_seen(self, gold: Dataset) -> Mask:
        return np.isin(digests(gold.texts), self.seen)

    def judge(self, texts: Sequence[str], outlines: Outlines | None = None) -> list[Judgement]:
        """Whether each text is unlike those that the model learned from. Its own gold never is."""
        if self.familiarity is None:
            return [Judgement()] * len(texts)
        return self._unless_read(self.familiarity.judge(texts, outlines), texts)

    def judge_corpus(self, corpus: Corpus) -> list[Judgement]:
        """The same, without reading the texts' words again."""
        if self.familiarity is None or self.familiarity.language != corpus.scheme.language:
            return self.judge(corpus.texts)
        return self._unless_read(self.familiarity.judge_wordings(corpus.wordings), corpus.texts)

    def _unless_read(self, judged: list[Judgement], texts: Sequence[str]) -> list[Judgement]:
        marked = np.flatnonzero([it.unfamiliar or bool(it.new_words) for it in judged])
        for row in marked[np.isin(digests(texts[row] for row in marked.tolist()), self.seen)].tolist():
            judged[row] = Judgement(False)
        return judged

    def predict(self, texts: Sequence[str]) -> Predictions:
        return self.score(read_corpus(self.scheme, texts), np.arange(len(texts)))

    def annotate(self, texts: Sequence[str]) -> list[Annotation]:
        """Each text's labels, numbers among them, and its findings."""
        corpus = read_corpus(self.scheme, texts)
        return [it.annotation for it in self.describe(corpus, self.score(corpus, np.arange(len(texts))))]

    def describe(self, corpus: Corpus, predictions: Predictions) -> list[Described]:
        """Add findings and numbers to the predictions for a whole corpus."""
        labels = list(map(predictions.labels, range(len(corpus))))
        if not corpus.scheme.has_values:
            return [Described(Annotation(it)) for it in labels]
        return list(self.finding_model.describe(corpus, labels))

    def find_entities(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's entities, with their states and codes."""
        if self.span_model is None:
            return [[] for _ in texts]
        return [found.entities for found in self.span_model.annotate(texts)]

    def find_relations(self, texts: Sequence[str]) -> list[tuple[Relation, ...]]:
        """Each text's relations, between the entities that `find_entities` gives."""
        if self.span_model is None:
            return [() for _ in texts]
        return [found.relations for found in self.span_model.annotate(texts)]

    def score(
        self, corpus: Corpus, rows: Rows, known: Mapping[Ensemble, Answer] | None = None
    ) -> Predictions:
        """Predict from a corpus of this model's scheme. `known` holds answers that are worked out already."""
        encoder, rules, answers = corpus.label_encoder, corpus.rules[rows], dict(known or {})
        states, probabilities = rules.copy(), rule_probabilities(self.rule_trust, corpus, rows)
        for key, ensemble in self.answered_by.items():
            if ensemble not in answers:
                answers[ensemble] = ensemble.answer(corpus, rows)
            place = encoder.place[key]
            columns = encoder.columns[place]
            own = slice(None) if self.standing is None else ~self.standing[place, rules[:, place]]
            states[own, place] = answers[ensemble][0][own, place]
            probabilities[own, columns] = answers[ensemble][1][own, columns]
        # A parent that the rules keep must not outlive the child that the model overruled.
        is_kept = np.array([label.key not in self.answered_by for label in encoder.labels], dtype=bool)
        is_changed = (states != rules).any(axis=1)
        states = np.where(np.outer(is_changed, is_kept), corpus.stated[rows], states)
        changed = np.flatnonzero(is_changed)
        states[changed] = without_orphans(corpus, rows[changed], states[changed], self.stands_alone)
        return Predictions(encoder, encoder.propagated(states, rules), rules, probabilities)

    def save(self, folder: Path) -> None:
        """Write a self-contained folder, which appears whole or not at all."""
        from mlcore.voters.model_folder import save_model

        save_model(self, folder)
