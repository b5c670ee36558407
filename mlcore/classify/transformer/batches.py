"""Training batches. Most of an archive says "nothing found", so much of that sits each epoch out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.annotation.encoding import LabelEncoder, Rows, States
from mlcore.classify.sentences import DENIED, SILENT
from mlcore.classify.transformer.passages import Passages

BATCH = 16
# An epoch has as many reports with no finding as with one, and at least this many.
_LEAST_PLAIN_REPORTS = 100
_SHARE_OF_PLAIN_SENTENCES = 0.2


@dataclass(frozen=True)
class Examples:
    passages: Passages
    targets: States

    def only(self, reports: Rows) -> "Examples":
        return Examples(self.passages.only(reports), self.targets[reports])


def epoch(
    read: Sequence[Examples], label_encoder: LabelEncoder, random: np.random.Generator
) -> list[Examples]:
    batches = []
    for examples in read:
        has_finding = (
            label_encoder.is_positive(examples.targets) | label_encoder.is_positive(examples.passages.rules)
        ).any(axis=1)
        plain = random.permutation(np.flatnonzero(~has_finding))[
            : max(has_finding.sum(), _LEAST_PLAIN_REPORTS)
        ]
        reports = random.permutation(np.append(np.flatnonzero(has_finding), plain))
        batches += [examples.only(reports[start : start + BATCH]) for start in range(0, len(reports), BATCH)]
    return [_thinned(batches[at], label_encoder, random) for at in random.permutation(len(batches))]


def _thinned(examples: Examples, label_encoder: LabelEncoder, random: np.random.Generator) -> Examples:
    """Drop most sentences that bear on no label, except from reports where the rules missed something."""
    passages, targets = examples.passages, examples.targets
    if not passages.by_sentence:
        return examples
    is_kept = (passages.strength > np.where(label_encoder.tells_denial, SILENT, DENIED)).any(axis=1)
    is_kept |= random.random(len(passages.pieces)) < _SHARE_OF_PLAIN_SENTENCES
    is_missed = (label_encoder.is_positive(targets) & (targets != passages.rules)).any(axis=1)
    of_report = [
        pieces if missed else [piece for piece in pieces if is_kept[piece]] or pieces[:1]
        for pieces, missed in zip(passages.of_report, is_missed, strict=True)
    ]
    return Examples(replace(passages, of_report=of_report), targets).only(np.arange(len(targets)))
