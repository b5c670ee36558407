"""Recipes: which labels a learner is taught, and in what order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlcore.annotation import NOT_ASSESSED, PRESENT_INDEX, Rows, States
from mlcore.classify.config import GAN
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.classify.ensemble import CONFIDENT, Ensemble
from mlcore.classify.learner import Classifier, Dataset, Learner
from mlcore.classify.near_misses import plain_terms
from mlcore.classify.rule_trust import has_terms
from mlcore.classify.votes import leading, states_in
from mlcore.progress import Progress, part_of
from mlcore.text import language

# More reports than this add time, and nothing about the rules that these do not show.
MOST_RULE_LABELLED = 3000
# Readers are taken never to use a state once they have overruled it this often, and never given it.
_OVERRULED = 5
_USUAL = 0.9
# MammoBERT added about one such report for every six of its first gold set.
_AUGMENTED_SHARE = 0.15
_MOST_AUGMENTED = 1000


@dataclass(frozen=True)
class Augmentation:
    """As in MammoBERT: a sentence about a relative, put into a report, changes none of its labels."""

    dataset: Dataset
    # For each made-up report, the place in the gold of the report that it was made from.
    origins: Rows

    @classmethod
    def of(cls, gold: Dataset, random: np.random.Generator) -> Self:
        encoder = gold.corpus.label_encoder
        templates = language(encoder.scheme.language).relative_sentences
        terms = [plain_terms(label) for label in encoder.labels]
        can_be_said = np.array([bool(templates and options) for options in terms], dtype=bool)
        is_negative = (gold.targets > PRESENT_INDEX) & can_be_said
        count = min(int(_AUGMENTED_SHARE * len(gold)), _MOST_AUGMENTED)
        origins = random.permutation(np.flatnonzero(is_negative.any(axis=1)))[:count]
        texts, targets = [], np.full((len(origins), len(terms)), NOT_ASSESSED, dtype=np.int16)
        for number, origin in enumerate(origins):
            place = random.choice(np.flatnonzero(is_negative[origin]))
            sentence = random.choice(templates).format(term=random.choice(terms[place]))
            # Before the first heading, so that it cannot land in an ignored section.
            texts.append(f"{sentence}\n{gold.corpus.texts[gold.rows[origin]]}")
            targets[number, place] = gold.targets[origin, place]
        corpus = read_corpus(encoder.scheme, texts)
        return cls(Dataset(corpus, np.arange(len(texts)), targets, gold.groups[origins]), origins)

    def from_reports(self, kept: Rows) -> Dataset:
        """Only what was made from these gold reports, so that nothing of a held-out fold trains."""
        return self.dataset.only(np.flatnonzero(np.isin(self.origins, kept)))


@dataclass(frozen=True)
class Recipe:
    """All that one training may teach, apart from which gold reports."""

    name: str
    gold: Dataset
    ruled: Dataset
    augmentation: Augmentation

    @classmethod
    def plan(cls, recipe: str, gold: Dataset, pool: Rows, random: np.random.Generator) -> Self:
        rows = random.permutation(pool)
        has_vote = np.isin(rows, [row for vote in gold.votes.values() for row in vote.rows.tolist()])
        rows = np.sort(rows[np.argsort(~has_vote, kind="stable")][:MOST_RULE_LABELLED])
        gold = replace(gold, pool=pool)
        targets = _rule_targets(gold.corpus, rows, gold)
        ruled = Dataset(gold.corpus, rows, targets, rows, is_gold=False, pool=pool, votes=gold.votes)
        return cls(recipe, gold, ruled, Augmentation.of(gold, random))

    def teach(self, learner: Learner, kept: Rows, progress: Progress) -> Classifier:
        """Train on the gold reports at `kept`. With none, every recipe is the rules'."""
        if self.name == "rules" or not len(kept):
            return learner.fit([self.ruled], progress)
        gold = [self.gold.only(kept), self.augmentation.from_reports(kept)]
        if self.name in ("gold", GAN):
            return learner.fit(gold, progress)
        if self.name == "rules-then-gold":
            return learner.fit([self.ruled, *gold], progress)
        first = learner.fit(gold, part_of(progress, 0, 0.3))
        return learner.fit([self._agreed(first), *gold], part_of(progress, 0.3, 1))

    def _agreed(self, classifier: Classifier) -> Dataset:
        """The rule labels that a model of the gold gives too, with confidence."""
        corpus, rows, targets = self.ruled.corpus, self.ruled.rows, self.ruled.targets
        states, probabilities = Ensemble.plain(classifier, corpus.label_encoder).answer(corpus, rows)
        agreed = (states == targets) & (corpus.label_encoder.of_states(probabilities, states) >= CONFIDENT)
        return replace(self.ruled, targets=np.where(agreed, targets, NOT_ASSESSED).astype(np.int16))


def _rule_targets(corpus: Corpus, rows: Rows, gold: Dataset) -> States:
    """For each label, the answers of the rules or of a voter that does it better."""
    targets = in_readers_states(corpus.rules[rows], gold)
    # The rules say nothing worth learning about a label that they cannot see.
    targets[:, ~has_terms(corpus.label_encoder)] = NOT_ASSESSED
    for vote, leads in zip(gold.votes.values(), leading(gold), strict=True):
        targets[:, leads] = states_in(vote, rows)[:, leads]
    if len(gold):
        # The rules keep a label that nobody has read, and its habits must not leak into shared weights.
        targets[:, ~gold.read_labels] = NOT_ASSESSED
    return targets


def in_readers_states(rules: States, gold: Dataset) -> States:
    """Replace each state that the readers never use with what they usually say instead, if anything.

    Imported gold often has `absent` for all that is not present. Thousands of rule labels that
    say `unmentioned` would otherwise drown it.
    """
    translated = rules.copy()
    gold_rules = gold.corpus.rules[gold.rows]
    findings = gold.read_labels & gold.corpus.label_encoder.tells_denial
    answers, given = gold.targets[:, findings], gold_rules[:, findings]
    for state in np.setdiff1d(given, answers):
        instead = answers[(given == state) & (answers != NOT_ASSESSED)]
        if len(instead) >= _OVERRULED:
            shares = np.bincount(instead) / len(instead)
            usual = shares.argmax() if shares.max() >= _USUAL else NOT_ASSESSED
            translated[(rules == state) & findings] = usual
    return translated
