"""Replays the loop on labelled records, whose labels and spans stand in for the radiologist."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from mlcore.errors import Refusal
from mlcore.learners.progress import Progress, silent
from mlcore.loop.replay import Point, Replay
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.records import Record
from mlcore.scheme import Scheme

ABLATION_SHARES = (0.1, 0.25, 0.5, 1.0)


def simulate(
    scheme: Scheme,
    records: Sequence[Record],
    budget: int,
    strategies: Sequence[str] = (STRATEGIES[0], "random"),
    seeds: int = 3,
    *,
    settings: RoundSettings | None = None,
    ablation: Sequence[float] = ABLATION_SHARES,
    progress: Progress = silent,
) -> dict[str, Any]:
    """A learning curve for each strategy, and the score with each share of the gold, as means over seeds.

    Scores are the F1 of `present` and of each option on the "test" split, or else on a fifth.
    Where no record has a label, they are the exact F1 of the entities.
    """
    settings = settings or RoundSettings()
    if min(budget, seeds, settings.size) < 1:
        raise Refusal("The budget, the number of seeds and the size of a round must each be 1 or more.")
    plans = {
        name: [replace(settings, strategy=name, seed=settings.seed + n) for n in range(seeds)]
        for name in strategies
    }
    replay, total = Replay.of(scheme, records, settings.seed), len(plans) * seeds + len(ablation)
    curves: dict[str, list[list[Point]]] = {name: [] for name in plans}
    for done, (name, number) in enumerate(product(plans, range(seeds))):
        progress(f"Replaying {name}", done / total)
        curves[name].append(list(replay.curve(plans[name][number], budget)))
    shares = []
    for done, share in enumerate(ablation, len(plans) * seeds):
        progress("Training on shares of the gold", done / total)
        points = [replay.with_share(replace(settings, seed=settings.seed + n), share) for n in range(seeds)]
        shares.append({"share": share} | summarise(points))
    return {
        "format": 1,
        "seeds": seeds,
        "scored": "entities" if replay.scores_entities else "labels",
        "test_reports": len(replay.test),
        "rules": dict(zip(("micro_f1", "macro_f1"), replay.rules_f1(), strict=True)),
        "curves": {
            name: [summarise(points) for points in zip(*runs, strict=False)] for name, runs in curves.items()
        },
        "ablation": shares,
    }


def summarise(points: Sequence[Point]) -> dict[str, Any]:
    readings, micro, macro = np.array(points).T
    return {
        "readings": round(readings.mean()),
        "micro_f1": float(micro.mean()),
        "macro_f1": float(macro.mean()),
        "micro_f1_by_seed": micro.tolist(),
    }
