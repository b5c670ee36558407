"""Combines what people said about one report at different times, each under the scheme that they saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from mlcore.annotation.annotation import Annotation
from mlcore.scheme import ABSENT, PRESENT, STRENGTH, Scheme, propagate


@dataclass(frozen=True)
class Statement:
    """A reading or a file's row, before propagation."""

    scheme: Scheme
    annotation: Annotation
    # Keys of the labels that were put to its author.
    asked: frozenset[str]

    def answered(self) -> set[str]:
        """The keys for which it replaces earlier answers."""
        stated = self.annotation.labels
        implied = propagate(self.scheme, stated)
        denied = propagate(self.scheme, {key: ABSENT for key, it in stated.items() if it == ABSENT})
        keys = {*stated, *(key for key in self.asked & denied.keys() if implied.get(key) == ABSENT)}
        # A new answer for a parent also answers its choices, even by leaving them empty.
        choices = {
            label.key for label in self.scheme.labels if label.describes_parent and label.parent in keys
        }
        return keys | choices | self.annotation.left_empty


def combine(statements: Sequence[Statement]) -> Annotation:
    """Later answers replace earlier ones: each label by itself, and the entities as a whole. Oldest first."""
    newest_first = (statement.annotation for statement in reversed(statements))
    return reduce(Annotation.completed_by, newest_first, Annotation(_combined_labels(statements)))


def _combined_labels(statements: Sequence[Statement]) -> dict[str, str]:
    """What a replaced answer implied goes with it."""
    asked = frozenset[str]().union(*(statement.asked for statement in statements))
    labels: dict[str, str] = {}
    earlier: dict[str, str] = {}
    for scheme, stated in _standing(statements):
        still_implied = propagate(scheme, earlier)
        for key, state in propagate(scheme, stated).items():
            # An earlier answer overrules a stated one only along a link that both authors had.
            if key not in stated or labels.get(key) == still_implied.get(key):
                state = _stronger(state, labels.get(key))
            # A label that nobody was asked for stays not assessed, or only its positives would be.
            if key in asked:
                labels[key] = state
        for key in stated.keys() - labels.keys():
            if labels.get(scheme.by_key[key].parent or "") == PRESENT:
                # A choice that does not raise its parent, which someone else found present.
                labels[key] = stated[key]
        earlier |= stated
    return labels


def _standing(statements: Sequence[Statement]) -> list[tuple[Scheme, dict[str, str]]]:
    """Each statement's answers that no later one replaces."""
    standing, replaced = [], set[str]()
    for statement in reversed(statements):
        kept = {key: state for key, state in statement.annotation.labels.items() if key not in replaced}
        standing.append((statement.scheme, kept))
        replaced |= statement.answered()
    return standing[::-1]


def _stronger(state: str, other: str | None) -> str:
    return other if other and STRENGTH.get(other, 0) > STRENGTH.get(state, 0) else state
