"""How much the model narrows the intervals on PadChest: 600 random blind readings, and 400 that rounds chose.

python -m benchmarks.prevalence.padchest FILE [--seeds 3]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.learning.padchest import read
from mlcore.annotation import PRESENT_INDEX, Mask, States
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.evaluation import UNKNOWN, Estimate, Evidence, estimate_share
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, TRAIN, Record

BLIND, CHOSEN, A_ROUND, COMMON = 600, 400, 100, 0.03


def study(corpus: Corpus, records: list[Record], is_blind: Mask, seed: int) -> tuple[States, Mask]:
    """The last model's answers, out of fold for its training gold, and which reports are that gold."""
    encoder, model, is_chosen = corpus.label_encoder, None, np.zeros(len(records), bool)
    while True:
        known = [
            replace(it, split=TEST if blind else TRAIN, labels=it.labels if chosen else None)
            for it, blind, chosen in zip(records, is_blind, is_chosen, strict=True)
        ]
        settings = RoundSettings(size=min(A_ROUND, CHOSEN - int(is_chosen.sum())), seed=seed)
        result = run_round(encoder.scheme, known, settings, previous=model, corpus=corpus)
        if not result.picks:
            break
        model, is_chosen[[pick.row for pick in result.picks]] = result.model, True
    states = result.predictions.states.copy()
    for row in np.flatnonzero(is_chosen):
        if unseen := result.out_of_fold.get(records[row].id):
            states[row] = encoder.encode(unseen)
    return states, is_chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSONL with each finding as present or absent")
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    scheme, records = read(given.file)
    corpus = read_corpus(scheme, [record.text for record in records])
    truth = corpus.label_encoder.encode_gold(it.labels or {} for it in records) == PRESENT_INDEX
    is_common = truth.mean(axis=0) > COMMON
    print(f"Findings over {COMMON:.0%}: {is_common.sum()} of {len(is_common)}. Widths are against Wilson's.")
    print("| Seed | Median width, over 3% | Largest | Median, all | Covered |\n|---|---|---|---|---|")
    for seed in range(given.seeds):
        is_blind = np.random.default_rng(seed).permutation(len(records)) < BLIND
        states, is_chosen = study(corpus, records, is_blind, seed)
        ratios, covered = np.zeros(len(is_common)), 0
        for column, has in enumerate(truth.T):
            gold = np.where(is_blind | is_chosen, has, UNKNOWN)
            evidence = Evidence.of(states[:, column] == PRESENT_INDEX, gold, is_blind * len(records) / BLIND)
            found, alone = estimate_share(evidence).estimate, Estimate.of_share(has[is_blind].sum(), BLIND)
            assert found and alone
            ratios[column] = found.margin / alone.margin
            covered += found.low <= has.mean() <= found.high
        widths = (
            f"{np.median(ratios[is_common]):.2f} | {ratios[is_common].max():.2f} | {np.median(ratios):.2f}"
        )
        print(f"| {seed} | {widths} | {covered} of {len(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
