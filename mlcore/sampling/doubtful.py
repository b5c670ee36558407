"""Uncertainty sampling: doubtful reports that differ from one another, evenly over the sites."""

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows
from mlcore.classify.sentences import DENIED
from mlcore.sampling.selection import Novelty, Selection

# What is left of the doubt about a label once it is picked for, and about a sentence once it is picked.
_LEFT_OF_LABEL, _LEFT_OF_SENTENCE = 0.9, 0.3
# For each label, the rules should be silent in this many of the read reports, and in this share of them.
_LEAST_SILENT, _LEAST_SILENT_SHARE = 20, 0.2
_WORTH_OF_NEW_WORDING, _MOST_NAMED = 2.0, 5


def take_doubtful(
    selection: Selection, doubt: Floats, disagrees: Mask, read: Rows, count: int, random: np.random.Generator
) -> None:
    """Take `count` reports. Each pick lowers the doubt that its reading will settle in the others."""
    if not (count and selection.is_open.any()):
        return
    met = np.concatenate([read, selection.picked])
    bonus = Novelty(selection, np.arange(len(doubt)), met).bonus()
    rows = selection.shortlist(doubt.sum(axis=1) * bonus, count, random)
    open_doubt = doubt[rows]
    novelty = Novelty(selection, rows, met)
    mentions = selection.corpus.mentions
    mentioning = selection.corpus.holds[rows] @ mentions.in_sentence
    for _ in range(count):
        allowed = selection.at_neediest_sites(rows)
        if not allowed.any():
            return
        gain = (open_doubt.sum(axis=1) + 1e-9) * novelty.bonus(_WORTH_OF_NEW_WORDING)
        best = int(np.where(allowed, gain, -1).argmax())
        row = rows[best]
        places = _in_doubt(doubt[row], disagrees[row])
        selection.take(row, "disagreement" if disagrees[row].any() else "uncertain", places)
        novelty.meet(best)
        open_doubt[:, places] *= _LEFT_OF_LABEL
        own = mentioning[[best]].indices
        alike, which = mentioning[:, own].nonzero()
        open_doubt[alike, mentions.label[own[which]]] *= _LEFT_OF_SENTENCE


def take_unexplored(
    selection: Selection, doubt: Floats, disagrees: Mask, read: Rows, room: int, random: np.random.Generator
) -> None:
    """Take reports in which the rules found nothing, for any label that doubt alone would leave without some.

    A model cannot doubt wording that no reading has shown it. With many labels this takes nothing, since a
    report that is picked for one of them is silent on most others.
    """
    corpus = selection.corpus
    likely = np.argsort(-doubt.sum(axis=1) * selection.is_open)[:room]
    covered = np.concatenate([read, selection.picked, likely])
    is_silent = (corpus.strength <= DENIED) & (corpus.label_encoder.defaults != NOT_ASSESSED)
    lacking = max(_LEAST_SILENT, _LEAST_SILENT_SHARE * len(covered)) - is_silent[covered].sum(axis=0)
    # A label that the rules find nearly everywhere has no such reports to spare.
    lacking[is_silent[selection.is_open].sum(axis=0) < room] = 0
    count, labels = int(np.clip(lacking.max(initial=0), 0, room // 2)), slice(len(lacking))
    unexplored = doubt[:, labels] * (is_silent & (lacking > 0))
    take_doubtful(selection, unexplored, disagrees[:, labels], read, count, random)


def _in_doubt(doubt: Floats, disagrees: Mask) -> list[int]:
    order = np.lexsort((-doubt, ~disagrees))[:_MOST_NAMED]
    return [int(place) for place in order if disagrees[place] or doubt[place] >= doubt.max() / 2]
