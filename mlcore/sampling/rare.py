"""Hunts for the labels that the gold holds too few examples of."""

import numpy as np

from mlcore.annotation import Floats
from mlcore.classify.learner import Dataset
from mlcore.sampling.selection import Selection

_ENOUGH_EXAMPLES = 5
# A report less likely than this to show the label is no find.
_LEAST_PROMISE = 0.25


def take_rare(
    selection: Selection, gold: Dataset, probabilities: Floats, count: int, random: np.random.Generator
) -> None:
    """Take up to `count` reports, each likely to show the state that has the fewest examples so far."""
    encoder = selection.corpus.label_encoder
    examples = {
        (place, index): float((gold.targets[:, place] == index).sum() + random.random())
        for place, label in enumerate(encoder.labels)
        for index, state in enumerate(label.states)
        if state in label.positives
    }
    rows, size = random.permutation(len(selection.corpus)), len(selection.picks) + count
    while examples and len(selection.picks) < size:
        place, index = wanted = min(examples, key=examples.__getitem__)
        if examples[wanted] >= _ENOUGH_EXAMPLES:
            return
        applies = encoder.chance_it_applies(encoder.labels[place], probabilities)
        promise = probabilities[:, encoder.starts[place] + index] * applies
        finds = rows[promise[rows] >= _LEAST_PROMISE]
        finds = finds[selection.at_neediest_sites(finds)]
        if not len(finds):
            del examples[wanted]
            continue
        # The likeliest find that is still in doubt: a certain one would teach nothing.
        selection.take(finds[np.abs(promise[finds] - 0.6).argmin()], "rare", [place])
        examples[wanted] += 1
