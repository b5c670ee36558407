"""What a search asks of one label: its state, its number, or the details of one of its findings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from django.db.models.lookups import In, IsNull

from annotator.models import Gold, Project
from annotator.selectors.columns.reports import Columns
from annotator.selectors.columns.tables import column_name
from annotator.selectors.scheme.scheme_use import state_in
from annotator.storage.json_queries import Holds, Within
from mlcore.annotation import Mask
from mlcore.errors import Refusal
from mlcore.scheme import Label, Scheme

GOLD, NO_GOLD, AUTOMATIC, MODEL, RULES = "gold", "no_gold", "automatic", "model", "rules"
NOT_ASSESSED = "(not assessed)"


class Wanted(NamedTuple):
    """An option, or else a range of numbers with its ends included."""

    option: str = ""
    least: float | None = None
    most: float | None = None

    def admits(self, value: object) -> bool:
        if self.option or not isinstance(value, int | float):
            return value == self.option
        return (self.least is None or self.least <= value) and (self.most is None or value <= self.most)

    def at(self, *path: str) -> Within:
        return Within(path, [self.option] if self.option else [], self.least, self.most)


@dataclass(frozen=True)
class Condition:
    """Met by a report's gold where that has the label, and else by the model's answer."""

    label: str
    # Empty: any that says something is there.
    state: str = ""
    # Any other than empty asks only the gold, only the model or only the rules.
    source: str = ""
    # By detail. One and the same finding must have them all.
    details: Mapping[str, Wanted] = field(default_factory=dict)
    number: Wanted = field(default_factory=Wanted)

    def met_by(self, reports: Columns) -> Mask:
        project = reports.project
        if (label := project.scheme.by_key.get(self.label)) is None:
            raise Refusal(f"The scheme no longer has the label '{self.label}'. Choose another.")
        if self.state == NOT_ASSESSED:
            return np.asarray(reports.has_gold & ~assessed(reports, label.key))
        if self.source in (AUTOMATIC, MODEL, RULES, NO_GOLD):
            return self.predicted(reports)
        in_gold = reports.mask(self.gold(project))
        if self.source or not is_scored(project, label.key):
            return in_gold
        return np.asarray(in_gold | (self.predicted(reports) & ~assessed(reports, label.key)))

    def gold(self, project: Project) -> QuerySet[Gold]:
        """The gold that meets it."""
        scheme, label = project.scheme, project.scheme.by_key[self.label]
        if label.key in scheme.numbers:
            return project.gold.filter(Holds("annotation", [self.number.at("labels", label.key)]))
        if self.details:
            return project.gold.filter(Holds("annotation", self._tests(scheme), in_list=("findings",)))
        return project.gold.filter(In(state_in(label.key), self._states(label)))

    def predicted(self, reports: Columns) -> Mask:
        """Where the current round's answer meets it."""
        project = reports.project
        if reports.round is None or not is_scored(project, self.label):
            raise Refusal("No round has scored this label yet. Run a round, or search its gold.")
        scheme = reports.round.scheme
        if self.source == RULES and (self.details or self.label in scheme.numbers):
            raise Refusal("A round keeps only the model's details and numbers. Choose another source.")
        if self.label in scheme.numbers:
            return reports.with_number(self.label, self.number.admits)
        if self.details:
            tests: dict[str, Callable[[Any], bool]] = {
                column_name("detail ", key): it.admits for key, it in self.details.items()
            }
            tests["label"] = branch(project.scheme, self.label).__contains__
            return reports.with_finding(tests | ({"state": Wanted(self.state).admits} if self.state else {}))
        states = self._states(project.scheme.by_key[self.label])
        places = [at for at, it in enumerate(scheme.by_key[self.label].states) if it in states]
        return reports.has_state(self.label, places, RULES if self.source == RULES else MODEL)

    def is_about_findings(self, scheme: Scheme) -> bool:
        label = scheme.by_key.get(self.label)
        return bool(label and details_under(scheme, label.key) and self.state in ("", *label.assertions))

    def admits(self, scheme: Scheme, finding: Mapping[str, Any]) -> bool:
        """Whether a finding, as JSON, is one that it asks for."""
        return (
            finding["label"] in branch(scheme, self.label)
            and self.state in ("", finding["state"])
            and all(wanted.admits(finding["details"].get(key)) for key, wanted in self.details.items())
        )

    def _states(self, label: Label) -> list[str]:
        return [self.state] if self.state else list(label.assertions)

    def _tests(self, scheme: Scheme) -> list[Within]:
        return [
            Within(("label",), branch(scheme, self.label)),
            *([Within(("state",), [self.state])] if self.state else []),
            *(wanted.at("details", key) for key, wanted in self.details.items()),
        ]


def branch(scheme: Scheme, key: str) -> list[str]:
    """A label's key and those of the labels under it, whose findings count as its own."""
    return [key, *(it for child in scheme.children.get(key, ()) for it in branch(scheme, child.key))]


def details_under(scheme: Scheme, key: str) -> list[str]:
    """The details that a search for this label can ask for."""
    return list(dict.fromkeys(it for each in branch(scheme, key) for it in scheme.by_key[each].details))


def assessed(reports: Columns, key: str) -> Mask:
    return reports.mask(assessing(reports.project, key))


def assessing(project: Project, key: str) -> QuerySet[Gold]:
    """The gold that has this label, or says that its report lacks this value."""
    is_answered = Q(IsNull(state_in(key), False))
    if not project.scheme.by_key[key].HAS_PRESENCE:
        is_answered |= Q(Holds("annotation", [Within((), [key])], in_list=("left_empty",)))
    return project.gold.filter(is_answered)


def is_scored(project: Project, key: str) -> bool:
    return project.current_round is not None and key in project.current_round.scheme.by_key


def check_scored(project: Project) -> None:
    if project.current_round_id is None:
        raise Refusal("A round stores the rules' and the model's labels, and none has run. Run one first.")
