"""Learning curves of the linear learner on PadChest's 50 findings, from readings alone.

python -m benchmarks.learning.padchest FILE [--strategy random] [--budget 1000]
"""

import argparse
import json
from pathlib import Path

from benchmarks.learning.curves import show
from mlcore.formats import ReadOptions, read_records
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.loop.simulation import simulate
from mlcore.records import Record
from mlcore.scheme import Scheme, build_scheme


def read(file: Path) -> tuple[Scheme, list[Record]]:
    with file.open(encoding="utf-8") as lines:
        keys = json.loads(next(lines))["labels"]
    # Its text is published stemmed, so no terms fit it.
    labels = [{"key": key, "kind": "flag"} for key in keys]
    scheme = build_scheme({"name": "padchest", "language": "es", "labels": labels})
    return scheme, read_records([file], ReadOptions(gold=True), scheme)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSONL with each finding as present or absent, and a split")
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="*", default=[STRATEGIES[0], "random"])
    parser.add_argument("--shares", type=float, nargs="*", default=(), help="of all the training gold")
    parser.add_argument("--budget", type=int, default=1000)
    parser.add_argument("--size", type=int, default=RoundSettings.size, help="readings a round")
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    scheme, records = read(given.file)
    settings = RoundSettings(size=given.size)
    show(
        simulate(
            scheme,
            records,
            given.budget,
            given.strategy,
            given.seeds,
            settings=settings,
            ablation=given.shares,
        )
    )


if __name__ == "__main__":
    main()
