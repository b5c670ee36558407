"""Every recipe and the ensemble on Open-i, with all the training gold or a random part of it.

python -m benchmarks.learning.recipes [--learner transformer] [--only rules-then-gold] [--readings 200]
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.learning import openi
from mlcore.classify.config import GAN
from mlcore.classify.corpus import read_corpus
from mlcore.learners.model import Model, train
from mlcore.loop.settings import LEARNERS, RECIPES, RoundSettings
from mlcore.records import TEST, Record


def variants(base: RoundSettings) -> dict[str, RoundSettings]:
    recipes = [recipe for recipe in RECIPES if recipe != GAN or base.learner == "transformer"]
    named = {recipe: replace(base, recipe=recipe) for recipe in recipes}
    named["ensemble"] = replace(base, ensemble=True)
    if base.learner == "transformer":
        named |= {
            f"report-{name}": replace(settings, architecture="report") for name, settings in named.items()
        }
    return named


def partly_read(records: Sequence[Record], readings: int | None, seed: int) -> list[Record]:
    """The training reports, with the gold of only so many."""
    pool = [record for record in records if record.split != TEST]
    read = set(np.random.default_rng(seed).permutation(len(pool))[:readings].tolist())
    known = [record if at in read else replace(record, labels=None) for at, record in enumerate(pool)]
    # The test split still keeps its copies out of training.
    return known + [record for record in records if record.split == TEST]


def scores(model: Model, test: Sequence[Record]) -> str:
    """As the model labels, and as its learner would with no label left to the rules."""
    corpus, rows = read_corpus(model.scheme, [record.text for record in test]), np.arange(len(test))
    known = {model.newest: model.newest.answer(corpus, rows)}
    alone = replace(model, answered_by=dict.fromkeys(model.scheme.by_key, model.newest))
    published, learned = (
        openi.score(test, {record.id: predictions.labels(row) for row, record in enumerate(test)})
        for predictions in (model.score(corpus, rows, known), alone.score(corpus, rows, known))
    )
    return f"{published}; learner alone {learned}"


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("--learner", choices=LEARNERS, default=LEARNERS[0])
    parser.add_argument("--encoder", default="")
    parser.add_argument("--only", nargs="+", help="names from the table")
    parser.add_argument("--readings", type=int, help="the other training reports stay unread")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the last model, to give to the scoring benchmark"
    )
    arguments = parser.parse_args()
    records, scheme = openi.read(arguments.data), openi.flags(arguments.hedged)
    named = variants(RoundSettings(learner=arguments.learner, encoder=arguments.encoder))
    for name in arguments.only or named:
        for seed in range(arguments.seeds):
            wall, processor = time.perf_counter(), time.process_time()
            model = train(
                scheme, partly_read(records, arguments.readings, seed), replace(named[name], seed=seed)
            )
            wall, processor = time.perf_counter() - wall, time.process_time() - processor
            took = f"{wall:.0f} s ({processor:.0f} s of processor time)"
            result = scores(model, [record for record in records if record.split == TEST])
            print(f"{name}, seed {seed}: {result}; {took} at {openi.load()}", flush=True)
            if arguments.keep:
                model.save(arguments.keep)


if __name__ == "__main__":
    main()
