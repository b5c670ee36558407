"""Reports as the learners see them: distinct sentences, with what the rules found in each."""

from array import array
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from scipy import sparse

from mlcore.annotation import LabelEncoder, States
from mlcore.classify.features import context_features
from mlcore.classify.near_misses import near_misses
from mlcore.classify.phrases import Phrases
from mlcore.classify.sentences import Mentions, Sentence, counted_sentences
from mlcore.classify.tokens import CorpusTokens
from mlcore.familiarity import Wordings
from mlcore.progress import Progress, silent
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import ABSENT, Scheme
from mlcore.text.outlines import Outlines

_REPORTS_PER_PROGRESS = 2000


@dataclass(frozen=True, eq=False)
class Corpus:
    """Reports as distinct sentences, with what the rules found in each."""

    scheme: Scheme
    label_encoder: LabelEncoder
    texts: Sequence[str]
    rules: States
    sentences: list[Sentence]
    # Reports by sentences.
    holds: sparse.csr_array
    # All that the rules found in each report. Only for a scheme with details or numbers, or if asked for.
    results: list[RuleResult]
    # Each report's `RuleResult.evidence` as JSON. No learner needs it, but it is kept for exports.
    evidence: Sequence[bytes]
    outlines: Outlines
    # By further voter: reports by labels.
    votes: Mapping[str, States] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    def with_votes(self, votes: Mapping[str, States]) -> Self:
        """The same reports, with all that has been worked out about them."""
        voted = copy(self) if votes or self.votes else self
        vars(voted)["votes"] = votes
        return voted

    def sentences_of(self, row: int) -> list[int]:
        numbers: list[int] = self.holds.indices[self.holds.indptr[row] : self.holds.indptr[row + 1]].tolist()
        return numbers

    @cached_property
    def mentions(self) -> Mentions:
        near = near_misses(self.label_encoder.scheme, self.sentences, self.tokens)
        return Mentions.collect(self.label_encoder, self.sentences, near)

    @cached_property
    def strength(self) -> States:
        """Reports by labels: the strongest mention."""
        strength = np.zeros(self.rules.shape, dtype=np.int16)
        held = (self.holds @ self.mentions.in_sentence).tocoo()
        np.maximum.at(strength, (held.row, self.mentions.label[held.col]), self.mentions.strength[held.col])
        return strength

    @cached_property
    def stated(self) -> States:
        """The rules' answers without the positive states that only rose from a child."""
        named = np.zeros((len(self.sentences), self.rules.shape[1]), dtype=bool)
        for number, sentence in enumerate(self.sentences):
            for found in sentence.found:
                named[number, self.label_encoder.place[found.label]] |= found.state != ABSENT
        rose = self.label_encoder.differ(self.rules, self.label_encoder.defaults) & ~(self.holds @ named)
        return np.where(rose, self.label_encoder.defaults, self.rules)

    @cached_property
    def tokens(self) -> CorpusTokens:
        return CorpusTokens.split(self.sentences, self.scheme.language)

    @cached_property
    def wordings(self) -> Wordings:
        return Wordings.read(self.scheme.language, self.texts, self.outlines)

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self.tokens, self.holds)

    @cached_property
    def phrases_of_version_1(self) -> Phrases:
        return Phrases.of(self.tokens, self.holds, version=1)

    @cached_property
    def contexts(self) -> sparse.csr_array:
        """Mentions by hashed words around them."""
        return context_features(self.tokens, self.mentions)


def read_corpus(
    scheme: Scheme,
    texts: Sequence[str],
    progress: Progress = silent,
    labeler: RuleLabeler | None = None,
    *,
    with_results: bool = False,
) -> Corpus:
    """Run the rules over every text. A `labeler` that is used again remembers the sentences it has read."""
    encoder, labeler = LabelEncoder(scheme), labeler or RuleLabeler(scheme)
    numbers: dict[Sentence, int] = {}
    rules, held, ends = array("h"), array("i"), array("i", [0])
    results, evidence, outlines = [], [], Outlines()
    for row, text in enumerate(texts):
        if row % _REPORTS_PER_PROGRESS == 0:
            progress("Applying the rules", row / len(texts))
        result = labeler.label(text, outlines)
        evidence.append(msgspec.json.encode(result.evidence))
        if with_results or scheme.has_values:
            results.append(result)
        if scheme.has_values:
            result = replace(
                result, mentions=tuple(it for it in result.mentions if it.label in encoder.place)
            )
        rules.extend(encoder.encode(result.labels))
        held.extend({numbers.setdefault(one, len(numbers)): None for one in counted_sentences(text, result)})
        ends.append(len(held))
    holds = sparse.csr_array((np.ones(len(held), dtype=bool), held, ends), shape=(len(texts), len(numbers)))
    states = np.array(rules, dtype=np.int16).reshape(len(texts), len(encoder.labels))
    return Corpus(scheme, encoder, texts, states, list(numbers), holds, results, evidence, outlines)
