"""Which reports meet some criteria. Each answer is yes, no, or unknown, and "not unknown" stays unknown."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from django.db.models import Q
from django.db.models.lookups import Exact

from annotator.models import Project
from annotator.models.schemes import scheme_of
from annotator.selectors import conditions, words
from annotator.selectors.cohorts.criteria import Column, Group, Node, Not, Words, leaves
from annotator.selectors.conditions import Condition
from annotator.selectors.prevalence.archive import Archive
from annotator.selectors.scheme.scheme_use import state_in
from mlcore.annotation import Mask, carried_over
from mlcore.evaluation import NO, UNKNOWN, YES, Answers
from mlcore.scheme import PRESENT


class Matching:
    """Each array has an item for each of the archive's reports. Labels are the gold's, else the model's."""

    def __init__(self, project: Project, criteria: Node, archive: Archive | None = None) -> None:
        self.project, self.criteria, self._scheme = project, criteria, project.scheme
        self._leaves = list(leaves(criteria))
        self.archive = Archive(project) if archive is None else archive
        self.mask = self.archive.mask
        # By the leaf's `id`: a condition holds a dict, so it has no hash.
        self._labels = {id(it): it for it in self._leaves if isinstance(it, Condition)}
        self._plain = {id(it): self._by_report(it) for it in self._leaves if isinstance(it, Column | Words)}
        self._gold = {key: self._by_gold(it) for key, it in self._labels.items()}
        self._details = {key: self._by_models_values(it) for key, it in self._labels.items()}

    @cached_property
    def best(self) -> Answers:
        return self._joined(self.criteria, self._best.__getitem__)

    @cached_property
    def _best(self) -> dict[int, Answers]:
        return {key: np.where(known, said, self._by_model(key)) for key, (said, known) in self._gold.items()}

    @cached_property
    def is_labelled(self) -> Mask:
        """Whether the gold or the model answers every label that is asked about."""
        return self._all([said != UNKNOWN for said in self._best.values()])

    @cached_property
    def gold(self) -> Answers:
        return self._joined(self.criteria, lambda key: self._gold[key][0])

    @cached_property
    def model(self) -> Answers:
        """Where the model trained on a report, the states are those of a fold that did not."""
        return self._joined(self.criteria, lambda key: self._by_model(key, unseen=True))

    @cached_property
    def is_read(self) -> Mask:
        """Whether the gold answers every label that is asked about."""
        return self._all([said != UNKNOWN for said, _ in self._gold.values()])

    @cached_property
    def rests_on_labels(self) -> Mask:
        """Whether words and columns leave open if it is in."""
        is_open = self._joined(self.criteria, lambda _: self._every(UNKNOWN)) == UNKNOWN
        return np.asarray(is_open & self._may_be(self.criteria, YES))

    @property
    def is_member(self) -> Mask:
        return np.asarray(self.best == YES)

    def as_q(self) -> Q:
        """The members, for a query of reports."""
        return self.archive.as_q(self.is_member)

    def _every(self, answer: int) -> Answers:
        return np.full(len(self.archive), answer, np.int8)

    def _all(self, masks: list[Mask]) -> Mask:
        return np.asarray(np.logical_and.reduce([np.ones(len(self.archive), bool), *masks]))

    def _joined(self, node: Node, of_label: Callable[[int], Answers]) -> Answers:
        if isinstance(node, Not):
            said = self._joined(node.part, of_label)
            return _answers(said == NO, said != UNKNOWN)
        if not isinstance(node, Group):
            return of_label(id(node)) if isinstance(node, Condition) else self._plain[id(node)]
        parts = np.array([self._joined(it, of_label) for it in node.parts])
        is_decided, is_open = ((parts == it).any(axis=0) for it in (NO if node.needs_all else YES, UNKNOWN))
        return _answers(is_decided != node.needs_all, is_decided | ~is_open)

    def _may_be(self, node: Node, answer: int) -> Mask:
        """Whether some reading could give this answer. None makes up for a missing column."""
        if isinstance(node, Not):
            return self._may_be(node.part, YES if answer == NO else NO)
        if isinstance(node, Group):
            parts = [self._may_be(it, answer) for it in node.parts]
            return self._all(parts) if node.needs_all == (answer == YES) else np.any(parts, axis=0)
        return self._all([] if isinstance(node, Condition) else [self._plain[id(node)] == answer])

    def _by_report(self, leaf: Column | Words) -> Answers:
        if isinstance(leaf, Words):
            return words.holding(self.archive, leaf.query).astype(np.int8)
        if not len(self.archive):
            return self._every(UNKNOWN)
        cells = self.archive.cells(leaf.name)
        admitted = {cell: UNKNOWN if (it := leaf.admits(cell)) is None else it for cell in set(cells.values)}
        return np.array([admitted[cell] for cell in cells.values], np.int8)[cells.codes]

    def _by_gold(self, asked: Condition) -> tuple[Answers, Mask]:
        """The answers, and where the gold has the label."""
        project, label = self.project, self._scheme.by_key[asked.label]
        is_assessed = self.mask(conditions.assessing(project, label.key))
        if label.describes_parent and label.parent:
            others = conditions.assessing(project, label.parent).exclude(
                Exact(state_in(label.parent), PRESENT)
            )
            is_assessed |= self.mask(others)
        said = _answers(self.mask(asked.gold(project)), is_assessed)
        if asked.details:
            said[self.mask(np.array(self._not_asked(asked), np.int64)) & (said == NO)] = UNKNOWN
        return said, is_assessed

    def _not_asked(self, asked: Condition) -> list[int]:
        """The gold with a finding that may be the one, but for a detail that nobody looked for."""
        scheme, found = self._scheme, []
        asserted = replace(asked, details={}).gold(self.project)
        for pk, said, version in asserted.values_list("pk", "annotation", "version").iterator():
            for finding in carried_over(scheme, said.labels, said.findings or (), scheme_of(version)):
                known = {key: it for key, it in asked.details.items() if finding.was_asked(key)}
                if len(known) < len(asked.details) and replace(asked, details=known).admits(
                    scheme, finding.as_json()
                ):
                    found.append(pk)
        return found

    def _by_models_values(self, asked: Condition) -> Answers | None:
        """For a condition on details or a number, which the packed states do not hold."""
        if not (asked.details or asked.label in self._scheme.numbers):
            return None
        round_ = self.archive.round
        if round_ is None or asked.label not in round_.scheme.by_key:
            return self._every(UNKNOWN)
        if asked.details.keys() - conditions.details_under(round_.scheme, asked.label):
            return np.where(self._by_states(asked) == NO, self._every(NO), self._every(UNKNOWN))
        return _answers(asked.predicted(self.archive), self.archive.is_scored)

    def _by_model(self, key: int, *, unseen: bool = False) -> Answers:
        values = self._details[key]
        return self._by_states(self._labels[key], unseen=unseen) if values is None else values

    def _by_states(self, asked: Condition, *, unseen: bool = False) -> Answers:
        archive, label = self.archive, self._scheme.by_key[asked.label]
        states = [asked.state] if asked.state else label.assertions
        if not (archive.round and all(archive.is_modelled(label, it) for it in states)):
            return self._every(UNKNOWN)
        then = archive.round.scheme.classified.by_key
        said = (archive.unseen_states if unseen else archive.states)(label.key)
        is_met = np.logical_or.reduce([said == then[label.key].states.index(it) for it in states])
        return _answers(is_met, archive.is_scored)


def _answers(is_met: Mask, is_known: Mask) -> Answers:
    # In arithmetic, which is many times faster than `where`: YES is 1, NO 0 and UNKNOWN -1.
    return np.subtract(is_met & is_known, ~is_known, dtype=np.int8)
