"""Whether a label that is called settled stops improving, on PadChest's training split alone.

python -m benchmarks.learning.settling FILE [--seeds 1 2]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.learning import padchest
from mlcore.evaluation import Sample, label_counts
from mlcore.loop import LabelFigures, LabelStatus, RoundSettings, run_round, standing
from mlcore.loop.simulation import Replay
from mlcore.records import TEST, Record
from mlcore.scheme import PRESENT, Scheme

ARCHIVE, SIZE, LAST_JUDGED, BUDGET = 7000, 100, 800, 1500


def study(
    scheme: Scheme, records: Sequence[Record], seed: int
) -> Iterator[dict[str, tuple[LabelStatus, float]]]:
    """After each round: each label's status, and its F1 on the reports that are not in the archive."""
    drawn = random.Random(seed).sample(records, len(records))
    replay = Replay.of(scheme, [*drawn[:ARCHIVE], *(replace(it, split=TEST) for it in drawn[ARCHIVE:])])
    gold = replay.corpus.label_encoder.encode_gold(replay.records[row].labels or {} for row in replay.test)
    known, model = [replace(it, labels=None) for it in replay.records], None
    figures = defaultdict[str, list[LabelFigures]](list)
    for _ in range(BUDGET // SIZE + 1):
        settings = RoundSettings(size=SIZE, seed=seed)
        result = run_round(scheme, known, settings, previous=model, corpus=replay.corpus)
        counts = label_counts(Sample(scheme, gold, result.predictions.states[replay.test]))
        for key, own in result.label_figures.items():
            figures[key].append(own)
        yield {key: (standing(own).status, counts[key, PRESENT].f1) for key, own in figures.items()}
        model = result.model
        for pick in result.picks:
            known[pick.row] = replay.records[pick.row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2], help="the thresholds were set on 0")
    given = parser.parse_args()
    scheme, records = padchest.read(given.file)
    scores = defaultdict[LabelStatus, list[tuple[float, float]]](list)
    for seed in given.seeds:
        rounds = list(study(scheme, [it for it in records if it.split != TEST], seed))
        for judged in rounds[2 : LAST_JUDGED // SIZE + 1]:
            for key, (status, f1) in judged.items():
                scores[status].append((f1, rounds[-1][key][1]))
    for status, pairs in scores.items():
        then, last = np.array(pairs).T
        print(
            f"{status}: {len(pairs)} verdicts, F1 {then.mean():.3f} then and {last.mean():.3f} at {BUDGET}; "
            f"{np.mean(last - then > 0.05):.0%} gained over 0.05, and the most was {max(last - then):.2f}"
        )


if __name__ == "__main__":
    main()
