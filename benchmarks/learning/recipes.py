"""Every recipe and the ensemble on Open-i, with all the training gold.

python -m benchmarks.learning.recipes [--learner transformer] [--only rules-then-gold]
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.learning import openi
from mlcore.classify.corpus import read_corpus
from mlcore.learners.model import Model, train
from mlcore.loop.settings import LEARNERS, RECIPES, RoundSettings
from mlcore.records import TEST, Record


def variants(base: RoundSettings) -> dict[str, RoundSettings]:
    named = {recipe: replace(base, recipe=recipe) for recipe in RECIPES} | {
        "ensemble": replace(base, ensemble=True)
    }
    if base.learner == "transformer":
        named |= {
            f"report-{name}": replace(settings, architecture="report") for name, settings in named.items()
        }
    return named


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
            model = train(scheme, records, replace(named[name], seed=seed))
            wall, processor = time.perf_counter() - wall, time.process_time() - processor
            took = f"{wall:.0f} s ({processor:.0f} s of processor time)"
            result = scores(model, [record for record in records if record.split == TEST])
            print(f"{name}, seed {seed}: {result}; {took} at {openi.load()}", flush=True)
            if arguments.keep:
                model.save(arguments.keep)


if __name__ == "__main__":
    main()
