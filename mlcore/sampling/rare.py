"""Hunts for the labels that the gold holds too few examples of."""

import numpy as np

from mlcore.annotation.encoding import PRESENT_INDEX, Floats, LabelEncoder
from mlcore.classify.learner import Dataset
from mlcore.sampling.selection import Selection

_ENOUGH_EXAMPLES = 5
# A report less likely than this to show the label is no find.
_LEAST_PROMISE = 0.25


def take_rare(
    selection: Selection, gold: Dataset, probabilities: Floats, count: int, random: np.random.Generator
) -> None:
    """Take up to `count` reports, each likely to show the state that has the fewest examples so far."""
    label_encoder = selection.corpus.label_encoder
    examples = {
        (place, index): float((gold.targets[:, place] == index).sum() + random.random())
        for place, label in enumerate(label_encoder.labels)
        for index, state in enumerate(label.states)
        if state in label.positives
    }
    rows, size = random.permutation(len(selection.corpus)), len(selection.picks) + count
    while examples and len(selection.picks) < size:
        place, index = wanted = min(examples, key=examples.__getitem__)
        if examples[wanted] >= _ENOUGH_EXAMPLES:
            return
        promise = _promise(label_encoder, probabilities, place, index)
        finds = rows[promise[rows] >= _LEAST_PROMISE]
        finds = finds[selection.at_neediest_sites(finds)]
        if not len(finds):
            del examples[wanted]
            continue
        # The likeliest find that is still in doubt: a certain one would teach nothing.
        selection.take(finds[np.abs(promise[finds] - 0.6).argmin()], "rare", [place])
        examples[wanted] += 1


def _promise(label_encoder: LabelEncoder, probabilities: Floats, place: int, index: int) -> Floats:
    label, promise = label_encoder.labels[place], probabilities[:, label_encoder.starts[place] + index]
    if label.describes_parent and label.parent:
        return (
            promise
            * probabilities[:, label_encoder.starts[label_encoder.place[label.parent]] + PRESENT_INDEX]
        )
    return promise
