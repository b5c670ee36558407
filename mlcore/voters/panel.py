"""The voters of a round: the model, the rules, and any others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from mlcore.annotation import ABSTAINS, MODEL, RULES, Entity, Mask, Predictions, Relation, States
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.recipes import in_readers_states
from mlcore.classify.rule_trust import measure_trust, rule_probabilities
from mlcore.errors import Refusal
from mlcore.extract.model import Extraction, SpanModel, train_span_model
from mlcore.extract.pinned import brought_up_to_date, has_types_of
from mlcore.familiarity import Judgement
from mlcore.findings.model import Described
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.voters.model import Model
from mlcore.voters.voter import Vote, Voter


@dataclass(frozen=True)
class ModelVote(Vote):
    """The model's labels are the ones published, and its doubt guides the sampling."""

    predictions: Predictions
    # Its newest ensemble's answers, even for the labels that the rules kept.
    belief: Predictions
    # None for a scheme without span types.
    found: list[Extraction] | None
    # None for a scheme without details or numbers.
    described: list[Described] | None
    judged: list[Judgement]

    @property
    def is_unfamiliar(self) -> Mask:
        return np.array([bool(it.unfamiliar) for it in self.judged], dtype=bool)


@dataclass(frozen=True)
class Poll:
    """What all the voters say of some reports."""

    model: ModelVote
    # By name.
    others: dict[str, Vote]

    @property
    def states(self) -> dict[str, States]:
        """By voter, the model first."""
        return {MODEL: self.model.states} | {name: vote.states for name, vote in self.others.items()}

    @property
    def entities(self) -> list[list[Entity]] | None:
        return None if self.model.found is None else [each.entities for each in self.model.found]

    @property
    def relations(self) -> list[tuple[Relation, ...]] | None:
        return None if self.model.found is None else [each.relations for each in self.model.found]


class Panel:
    """Polls any reports of the gold's scheme. A pinned model may be of an older one.

    A further voter's answers to its `muted` labels are recorded, and count neither as assent nor as dissent.
    """

    def __init__(
        self,
        model: Model,
        gold: Dataset,
        further: Sequence[Voter],
        muted: Mapping[str, Sequence[str]],
        *,
        pinned: bool,
    ) -> None:
        self.gold, self._model = gold, ModelVoter(model, gold, pinned=pinned)
        self._further, self._muted = further, muted

    def poll(self, records: Sequence[Record], corpus: Corpus, progress: Progress) -> Poll:
        corpus = (
            corpus if corpus.votes else with_votes(self._further, records, corpus, part_of(progress, 0, 0))
        )
        others = {RULES: RuleVoter(self.gold).vote(records, corpus, progress)}
        for name, states in corpus.votes.items():
            is_muted = np.isin(list(corpus.label_encoder.place), self._muted.get(name, ()))
            others[name] = Vote(states, np.where(is_muted, np.int16(ABSTAINS), states))
        return Poll(self._model.vote(records, corpus, progress), others)


def with_votes(
    voters: Sequence[Voter], records: Sequence[Record], corpus: Corpus, progress: Progress
) -> Corpus:
    """The further voters answer first, since the model takes their votes into account."""
    if len({MODEL, RULES, *(voter.name for voter in voters)}) < len(voters) + 2:
        raise Refusal("Two voters have the same name. Give each its own, other than 'model' and 'rules'.")
    return corpus.with_votes({voter.name: voter.vote(records, corpus, progress).states for voter in voters})


class RuleVoter:
    name = RULES

    def __init__(self, gold: Dataset) -> None:
        self._gold = gold

    def vote(self, records: Sequence[Record], corpus: Corpus, progress: Progress) -> Vote:
        return Vote(corpus.rules, in_readers_states(corpus.rules, self._gold))


class ModelVoter:
    name = MODEL

    def __init__(self, model: Model, gold: Dataset, *, pinned: bool) -> None:
        self.gold, self._model, self._pinned = gold, model, pinned
        self._scheme = gold.corpus.scheme

    def vote(self, records: Sequence[Record], corpus: Corpus, progress: Progress) -> ModelVote:
        progress("Scoring", 0)
        if self._pinned:
            predictions = belief = self._with_pinned(corpus)
        else:
            predictions, belief = self._with_new(corpus)
        found = self._annotate(corpus.texts, progress) if self._scheme.spans else None
        described = self._model.describe(corpus, predictions) if corpus.scheme.has_values else None
        judged = self._model.judge_corpus(corpus)
        return ModelVote(
            predictions.states, predictions.states, predictions, belief, found, described, judged
        )

    def _with_new(self, corpus: Corpus) -> tuple[Predictions, Predictions]:
        """The model's predictions, and its newest ensemble's even where the rules kept the label.

        An ensemble that has not yet beaten the rules still knows best which readings would teach it to.
        """
        model, rows = self._model, np.arange(len(corpus))
        known = {model.newest: model.newest.answer(corpus, rows)}
        predictions = model.score(corpus, rows, known)
        read = compress(corpus.label_encoder.place, self.gold.read_labels)
        opinions = {**model.answered_by, **dict.fromkeys(read, model.newest)}
        if opinions == model.answered_by:
            return predictions, predictions
        return predictions, replace(model, answered_by=opinions).score(corpus, rows, known)

    def _with_pinned(self, corpus: Corpus) -> Predictions:
        """The rules answer labels that are new or have other states."""
        model, encoder, rows = self._model, corpus.label_encoder, np.arange(len(corpus))
        if model.has_labels_of(corpus.scheme):
            return model.score(corpus, rows)
        own = model.predict(corpus.texts)
        states = corpus.rules.copy()
        probabilities = rule_probabilities(measure_trust(self.gold), corpus, rows)
        for place, label in enumerate(encoder.labels):
            if label.key in model.answered_by and model.scheme.by_key[label.key].states == label.states:
                there = own.label_encoder.place[label.key]
                states[:, place] = own.states[:, there]
                columns = own.label_encoder.columns[there]
                probabilities[:, encoder.columns[place]] = own.probabilities[:, columns]
        return Predictions(encoder, encoder.propagated(states, corpus.rules), corpus.rules, probabilities)

    def _annotate(self, texts: Sequence[str], progress: Progress) -> list[Extraction]:
        model = self._model.span_model or self._untaught
        found = model.annotate(texts, progress)
        return (
            found
            if has_types_of(model, self._scheme)
            else brought_up_to_date(found, texts, model, self._untaught)
        )

    @cached_property
    def _untaught(self) -> SpanModel:
        return train_span_model(self._scheme)
