"""Recipes: which labels a learner is taught, and in what order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlcore.learners.augmentation import Augmentation
from mlcore.learners.committee import CONFIDENT, Committee
from mlcore.learners.corpus import Corpus
from mlcore.learners.interface import Learner, Lesson, Scorer
from mlcore.learners.layout import NOT_ASSESSED, Rows, States
from mlcore.learners.progress import Progress, part_of
from mlcore.learners.rule_trust import has_terms

# More reports than this add time, and nothing about the rules that these do not show.
MOST_RULE_LABELLED = 3000
# Readers are taken never to use a state once they have overruled it this often, and never given it.
_OVERRULED = 5
_USUAL = 0.9


@dataclass(frozen=True)
class Course:
    """All that one training may teach, apart from which gold reports."""

    recipe: str
    gold: Lesson
    ruled: Lesson
    augmentation: Augmentation

    @classmethod
    def plan(cls, recipe: str, gold: Lesson, pool: Rows, random: np.random.Generator) -> Self:
        rows = np.sort(random.permutation(pool)[:MOST_RULE_LABELLED])
        ruled = Lesson(gold.corpus, rows, _rule_targets(gold.corpus, rows, gold), groups=rows, is_gold=False)
        return cls(recipe, replace(gold, pool=pool), replace(ruled, pool=pool), Augmentation.of(gold, random))

    def teach(self, learner: Learner, kept: Rows, progress: Progress) -> Scorer:
        """Train on the gold reports at `kept`. With none, every recipe is the rules'."""
        if self.recipe == "rules" or not len(kept):
            return learner.fit([self.ruled], progress)
        gold = [self.gold.only(kept), self.augmentation.from_reports(kept)]
        if self.recipe == "gold":
            return learner.fit(gold, progress)
        if self.recipe == "rules-then-gold":
            return learner.fit([self.ruled, *gold], progress)
        first = learner.fit(gold, part_of(progress, 0, 0.3))
        return learner.fit([self._agreed(first), *gold], part_of(progress, 0.3, 1))

    def _agreed(self, scorer: Scorer) -> Lesson:
        """The rule labels that a model of the gold gives too, with confidence."""
        corpus, rows, targets = self.ruled.corpus, self.ruled.rows, self.ruled.targets
        states, probabilities = Committee.plain(scorer, corpus.layout).answer(corpus, rows)
        agreed = (states == targets) & (corpus.layout.of_states(probabilities, states) >= CONFIDENT)
        return replace(self.ruled, targets=np.where(agreed, targets, NOT_ASSESSED).astype(np.int16))


def _rule_targets(corpus: Corpus, rows: Rows, gold: Lesson) -> States:
    targets = in_readers_states(corpus.rules[rows], gold)
    # The rules say nothing worth learning about a label that they cannot see.
    targets[:, ~has_terms(corpus.layout)] = NOT_ASSESSED
    if len(gold):
        # The rules keep a label that nobody has read, and its habits must not leak into shared weights.
        targets[:, (gold.targets == NOT_ASSESSED).all(axis=0)] = NOT_ASSESSED
    return targets


def in_readers_states(rules: States, gold: Lesson) -> States:
    """Replace each state that the readers never use with what they usually say instead, if anything.

    Imported gold often has `absent` for all that is not present. Thousands of rule labels that
    say `unmentioned` would otherwise drown it.
    """
    translated = rules.copy()
    gold_rules = gold.corpus.rules[gold.rows]
    is_read = (gold.targets != NOT_ASSESSED).any(axis=0)
    findings = is_read & gold.corpus.layout.tells_denial
    answers, given = gold.targets[:, findings], gold_rules[:, findings]
    for state in np.setdiff1d(given, answers):
        instead = answers[(given == state) & (answers != NOT_ASSESSED)]
        if len(instead) >= _OVERRULED:
            shares = np.bincount(instead) / len(instead)
            translated[(rules == state) & findings] = (
                shares.argmax() if shares.max() >= _USUAL else NOT_ASSESSED
            )
    return translated
