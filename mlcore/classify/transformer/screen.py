"""Spares the encoder the sentences in which it would find nothing, which are most of an archive's.

A sentence is passed over if the rules affirm or hedge nothing in it, and each of its tokens is one that the
trained network has met in such sentences and all but always ignored. A token that it has not met is read,
and so is all of a report that has a doubtful answer.
"""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.special import expit

from mlcore.annotation import Floats, LabelEncoder, Mask, Rows, States
from mlcore.classify.ensemble import CONFIDENT, Calibration
from mlcore.classify.sentences import DENIED, SILENT

# It is learned from this many sentences at most, and not at all from too few.
MOST_PIECES, FEWEST_PIECES = 4000, 500
# The network found something in a sentence if it moved a probability this far from the usual one.
_MOVED = 0.02
# A token is dull if it found something in no more than this share of the token's sentences.
_SELDOM = 0.1
_FEWEST_FOR_USUAL = 5


def unremarkable(strength: States) -> Rows:
    """The pieces in which the rules found at most denials. `strength` is pieces by labels."""
    return np.flatnonzero((strength <= DENIED).all(axis=1))


def in_doubt(encoder: LabelEncoder, logits: Floats) -> Rows:
    """The reports with an answer that is not confident."""
    states, probabilities = Calibration.none(encoder).apply(encoder, logits)
    doubts = 1 - encoder.of_states(probabilities, states)
    for place, label in enumerate(encoder.labels):
        doubts[:, place] *= encoder.chance_it_applies(label, probabilities)
    return np.flatnonzero((doubts > 1 - CONFIDENT).any(axis=1))


@dataclass(frozen=True, eq=False)
class Screen:
    # By token id.
    is_dull: Mask
    # The usual logit of each column, for a label that is not named and for one that is denied. NaN: unknown.
    usual: Floats

    @classmethod
    def learn(cls, pieces: list[list[int]], strength: States, logits: Floats, offset: Floats) -> Self:
        """From unremarkable pieces. Both arrays are pieces by columns, and `offset` is by column."""
        usual = np.full((DENIED + 1, logits.shape[1]), np.nan, dtype=np.float32)
        for level in (SILENT, DENIED):
            for column in np.flatnonzero((strength == level).sum(axis=0) >= _FEWEST_FOR_USUAL):
                usual[level, column] = np.median(logits[strength[:, column] == level, column])
        expected = np.take_along_axis(usual, strength.astype(np.intp), axis=0)
        is_found = ~(np.abs(expit(logits + offset) - expit(expected + offset)) < _MOVED).all(axis=1)
        distinct = list(map(set, pieces))
        tokens = np.fromiter(chain.from_iterable(distinct), dtype=np.intp)
        met, found = np.bincount(tokens), np.bincount(tokens, np.repeat(is_found, list(map(len, distinct))))
        return cls((met > 0) & (found <= _SELDOM * met), usual)

    def known_logits(self, pieces: list[list[int]], strength: States) -> Floats:
        """Pieces by columns, as `strength` is. A piece with a NaN needs the encoder."""
        dull = set(np.flatnonzero(self.is_dull).tolist())
        passed = [at for at in unremarkable(strength).tolist() if dull.issuperset(pieces[at])]
        logits = np.full(strength.shape, np.nan, dtype=np.float32)
        logits[passed] = np.take_along_axis(self.usual, strength[passed].astype(np.intp), axis=0)
        return logits

    def save(self, path: Path) -> None:
        save_file({"is_dull": self.is_dull, "usual": self.usual}, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_file(path)
        return cls(arrays["is_dull"], arrays["usual"])
