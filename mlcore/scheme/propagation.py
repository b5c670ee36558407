"""What stated labels imply for the rest of the tree."""

from collections.abc import Container, Iterator, Mapping

from mlcore.scheme.labels import ABSENT, PRESENT, Label
from mlcore.scheme.scheme import Scheme


def propagate(scheme: Scheme, stated: Mapping[str, str]) -> dict[str, str]:
    """Return the stated labels with those they imply, in the scheme's order.

    A label that is neither stated nor implied stays out: it was not assessed.
    """
    labels = dict(stated)
    denied = _pass_up(scheme, labels)
    for label in scheme.tree:
        if not label.HAS_PRESENCE:
            if not label.applies(labels):
                labels.pop(label.key, None)
        elif label.parent in denied and "down" in label.propagate:
            # A denial passes through a positive label, to reach that label's other branches.
            denied.add(label.key)
            if labels.get(label.key) not in label.assertions:
                labels[label.key] = ABSENT
    return {key: labels[key] for key in scheme.by_key if key in labels}


def _pass_up(scheme: Scheme, labels: dict[str, str]) -> set[str]:
    """Raise ancestors in place, and return the keys whose `absent` goes down."""
    denied = set()
    arriving: dict[str, str] = {}
    for label in reversed(scheme.tree):
        if (key := label.key) not in labels and key not in arriving:
            continue
        state, rising, denies = label.propagated(labels.get(key), arriving.get(key))
        if state:
            labels[key] = state
        if denies:
            denied.add(key)
        if rising and label.parent and "up" in label.propagate and arriving.get(label.parent) != PRESENT:
            arriving[label.parent] = rising
    return denied


def without_implied(scheme: Scheme, labels: Mapping[str, str], keep: Container[str] = ()) -> dict[str, str]:
    """Undo propagation: put back to its default each label, outside `keep`, that the others imply."""
    stated = dict(labels)
    target = propagate(scheme, stated)
    for label in scheme.tree:
        if label.default and label.key not in keep and stated.get(label.key, label.default) != label.default:
            reduced = stated | {label.key: label.default}
            if propagate(scheme, reduced) == target:
                stated = reduced
    return stated


def contradictions(scheme: Scheme, stated: Mapping[str, str]) -> Iterator[tuple[Label, Label]]:
    """Yield each finding stated absent, with a label under it that overrules that."""
    for label in scheme.tree:
        if stated.get(label.key) not in label.assertions:
            continue
        below = label
        for ancestor in scheme.ancestors(label.key):
            if "up" not in below.propagate:
                break
            if ancestor.TELLS_DENIAL_FROM_SILENCE and stated.get(ancestor.key) == ABSENT:
                yield ancestor, label
            below = ancestor
