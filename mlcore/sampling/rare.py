"""Hunts for the labels that the gold holds too few examples of."""

import numpy as np

from mlcore.learners.interface import Lesson
from mlcore.learners.layout import PRESENT_INDEX, Floats, Layout
from mlcore.sampling.batch import Batch

_ENOUGH_EXAMPLES = 5
# A report less likely than this to show the label is no find.
_LEAST_PROMISE = 0.25


def take_rare(
    batch: Batch, gold: Lesson, probabilities: Floats, count: int, random: np.random.Generator
) -> None:
    """Take up to `count` reports, each likely to show the state that has the fewest examples so far."""
    layout = batch.corpus.layout
    examples = {
        (place, index): float((gold.targets[:, place] == index).sum() + random.random())
        for place, label in enumerate(layout.labels)
        for index, state in enumerate(label.states)
        if state in label.positives
    }
    rows, size = random.permutation(len(batch.corpus)), len(batch.picks) + count
    while examples and len(batch.picks) < size:
        place, index = wanted = min(examples, key=examples.__getitem__)
        if examples[wanted] >= _ENOUGH_EXAMPLES:
            return
        promise = _promise(layout, probabilities, place, index)
        finds = rows[promise[rows] >= _LEAST_PROMISE]
        finds = finds[batch.at_neediest_sites(finds)]
        if not len(finds):
            del examples[wanted]
            continue
        # The likeliest find that is still in doubt: a certain one would teach nothing.
        batch.take(finds[np.abs(promise[finds] - 0.6).argmin()], "rare", [place])
        examples[wanted] += 1


def _promise(layout: Layout, probabilities: Floats, place: int, index: int) -> Floats:
    label, promise = layout.labels[place], probabilities[:, layout.starts[place] + index]
    if label.describes_parent and label.parent:
        return promise * probabilities[:, layout.starts[layout.place[label.parent]] + PRESENT_INDEX]
    return promise
