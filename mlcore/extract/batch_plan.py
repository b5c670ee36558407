"""Which passages each training step reads, for anything from one gold report to thousands."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.extract.passages import Passage

# A small gold set is learnt in small steps, about this many an epoch.
_STEPS_IN_A_SMALL_EPOCH, _LEAST_WORDS_PER_STEP = 16, 48
# When time is short, an epoch has at most this many words without an entity for each word near one.
_PLAIN_PER_MARKED = 0.35
# Lengths are blurred by this share before sorting, so that a passage meets other company in each epoch.
_BLUR = 0.15


@dataclass(frozen=True)
class BatchPlan:
    epochs: int
    words_per_step: int
    # More epochs are added to reach the first; epochs are thinned and dropped to stay within the second.
    least_steps: int
    most_words: int

    def batches(self, passages: Sequence[Passage], random: np.random.Generator) -> list[list[Passage]]:
        words = sum(map(len, passages))
        if not words:
            return []
        size = min(self.words_per_step, max(_LEAST_WORDS_PER_STEP, words // _STEPS_IN_A_SMALL_EPOCH))
        is_short_of_time = words * self.epochs > self.most_words
        batches: list[list[Passage]] = []
        read = 0
        while read < min(words * self.epochs, self.most_words) or len(batches) < self.least_steps:
            epoch = _thinned(passages, random) if is_short_of_time else passages
            steps = list(like_lengths(epoch, size, random.uniform(1 - _BLUR, 1 + _BLUR, len(epoch))))
            for at in random.permutation(len(steps)):
                batches.append(steps[at])
                read += sum(map(len, steps[at]))
                if read >= self.most_words:
                    return batches
        return batches


def like_lengths(
    passages: Sequence[Passage], words: int, blur: np.ndarray | int = 1
) -> Iterator[list[Passage]]:
    """Batches of about that many words, with little padding."""
    batch: list[Passage] = []
    held = 0
    for at in np.argsort(np.array([len(passage) for passage in passages]) * blur, kind="stable"):
        if batch and held + len(passages[at]) / 2 > words:
            yield batch
            batch, held = [], 0
        batch.append(passages[at])
        held += len(passages[at])
    if batch:
        yield batch


def _thinned(passages: Sequence[Passage], random: np.random.Generator) -> Sequence[Passage]:
    """Most passages without an entity sit out. The others weigh more, which keeps probabilities true."""
    marked, plain = [one for one in passages if one.marks], [one for one in passages if not one.marks]
    if not marked or not plain:
        return passages
    share = min(1, _PLAIN_PER_MARKED * sum(map(len, marked)) / sum(map(len, plain)))
    kept = random.permutation(len(plain))[: math.ceil(share * len(plain))]
    return marked + [replace(plain[at], weight=len(plain) / len(kept)) for at in kept]
