"""Combines what people said about one report at different times, each under the scheme that they saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from mlcore.annotation.annotation import Annotation
from mlcore.annotation.findings import Finding, agreeing
from mlcore.annotation.rationales import Rationales
from mlcore.scheme import ABSENT, PRESENT, STRENGTH, UNCERTAIN, Scheme, propagate
from mlcore.text import Ranges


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
    """Later answers replace earlier ones: each label with all that goes with it, and the entities as one.

    The statements come oldest first.
    """
    labels = _combined_labels(statements)
    findings, rationales = _combined_findings(statements, labels), _combined_rationales(statements, labels)
    combined = Annotation(labels, findings=findings, rationales=rationales)
    return reduce(Annotation.completed_by, (it.annotation for it in reversed(statements)), combined)


def _combined_findings(statements: Sequence[Statement], labels: dict[str, str]) -> tuple[Finding, ...] | None:
    """Whoever only confirms a label keeps its findings. Each finding tells what its author was asked."""
    if all(it.annotation.findings is None for it in statements):
        return None
    by_label: dict[str, list[Finding]] = {}
    for statement in statements:
        scheme, said = statement.scheme, statement.annotation
        implied = propagate(scheme, said.labels)
        for key in statement.answered():
            if implied.get(key) not in scheme.by_key[key].assertions:
                by_label.pop(key, None)
        if said.findings is None:
            continue
        for key in (key for key in scheme.detailed if key in statement.asked and key in implied):
            own = [it for it in said.findings if it.label == key]
            only_confirms = own and all(it.asked == frozenset() for it in own) and key in by_label
            if (own or key in said.labels) and not only_confirms:
                asked = frozenset(scheme.detailed[key].details)
                by_label[key] = [it if it.asked is not None else replace(it, asked=asked) for it in own]
    findings = [it for key, own in by_label.items() if labels.get(key) in (PRESENT, UNCERTAIN) for it in own]
    return tuple(
        it if it.asked is not None else replace(it, asked=frozenset())
        for it in agreeing(statements[-1].scheme, labels, findings)
    )


def _combined_rationales(statements: Sequence[Statement], labels: dict[str, str]) -> Rationales:
    """They go with the answer that they show, so whoever only repeats that answer keeps them."""
    if not any(it.annotation.rationales for it in statements):
        return {}
    rationales: dict[str, Ranges] = {}
    for statement in statements:
        implied, own = (
            propagate(statement.scheme, statement.annotation.labels),
            statement.annotation.rationales,
        )
        for key in statement.answered() | own.keys():
            if key not in labels or implied.get(key) != labels[key]:
                rationales.pop(key, None)
            elif key in own:
                rationales[key] = own[key]
    return rationales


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
