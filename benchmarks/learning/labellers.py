"""What a simulated labeller adds to the loop on PadChest, from readings alone.

python -m benchmarks.learning.labellers FILE [--budget 200]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.learning import padchest
from mlcore.annotation import PRESENT_INDEX, Mask
from mlcore.classify.corpus import Corpus
from mlcore.loop import RoundSettings
from mlcore.loop.simulation import Replay
from mlcore.progress import Progress
from mlcore.records import Record
from mlcore.voters.voter import Vote

# The share of labels that it never gives. On the others, its misses and its false alarms for each example.
BLIND, NOISE = 0.3, 0.2


class Simulated:
    name = "simulated"

    def __init__(self, present: Mask) -> None:
        self.states = (~present).astype(np.int16)

    def vote(self, records: Sequence[Record], corpus: Corpus, progress: Progress) -> Vote:
        return Vote(self.states, self.states)


def labellers(truth: Mask, seed: int) -> dict[str, list[Simulated]]:
    random, shares = np.random.default_rng(seed), truth.mean(axis=0)
    draws = random.random(truth.shape)
    noisy = np.where(truth, draws > NOISE, draws < NOISE * shares)
    noisy[:, random.permutation(len(shares))[: round(BLIND * len(shares))]] = False
    return {"none": [], "blind and noisy": [Simulated(noisy)], "useless": [Simulated(draws < shares)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--budget", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    replay = Replay.of(*padchest.read(given.file))
    truth = replay.corpus.label_encoder.encode_gold(it.labels or {} for it in replay.records) == PRESENT_INDEX
    by_seed = [labellers(truth, seed) for seed in range(given.seeds)]
    for name in by_seed[0]:
        curves = [replay.curve(RoundSettings(seed=n), given.budget, it[name]) for n, it in enumerate(by_seed)]
        _, micro, macro = np.mean([[*curve][-1] for curve in curves], axis=0)
        line = f"{name}: the loop has micro {micro:.3f}, macro {macro:.3f}"
        if alone := [replay.f1(voter.states) for it in by_seed for voter in it[name]]:
            line += ", the labeller alone {:.3f}, {:.3f}".format(*np.mean(alone, axis=0))
        print(line, flush=True)


if __name__ == "__main__":
    main()
