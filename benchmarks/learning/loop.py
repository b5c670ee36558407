"""Four rounds of 50 readings on Open-i, through the `goldread` commands and a real worker.

python -m benchmarks.learning.loop [--learner transformer --strategy mammobert]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.learning import openi
from mlcore.loop.settings import LEARNERS, STRATEGIES
from mlcore.records import TEST, Record
from mlcore.scheme import dump_scheme

ROUNDS, SIZE = 4, 50


@dataclass(frozen=True)
class Home:
    folder: Path

    def run(self, *arguments: object) -> list[dict[str, Any]]:
        """Run a command, and return the records that it printed."""
        command = [sys.executable, "manage.py", *map(str, arguments)]
        environment = os.environ | {"GOLDREAD_HOME": str(self.folder / "home")}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        return [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]

    def import_gold(self, project: str, records: Iterable[Record]) -> None:
        rows = ({"id": one.id, "text": one.text, "labels": one.labels, "split": one.split} for one in records)
        (self.folder / "gold.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        self.run("import_reports", project, self.folder / "gold.jsonl", "--gold")


def replay(
    home: Home, corpus: Path, records: Sequence[Record], strategy: str, options: Sequence[str]
) -> None:
    home.run("create_project", strategy, "--scheme", home.folder / "scheme.yaml", "--eval-size", 0)
    home.run("import_reports", strategy, corpus)
    home.import_gold(strategy, (record for record in records if record.split == TEST))
    unread = {record.id: record for record in records if record.split != TEST}
    for number in range(ROUNDS + 1):
        started = time.perf_counter()
        home.run("run_round", strategy, "--size", SIZE, "--strategy", strategy, "--wait", *options)
        seconds = time.perf_counter() - started
        said = {row["id"]: row["labels"] for row in home.run("export", strategy, "--what", "predictions")}
        print(f"{strategy}, {number * SIZE} readings: {openi.score(records, said)}", end="; ")
        print(f"round {seconds:.1f} s at {openi.load()}", flush=True)
        if number < ROUNDS:
            # Re-reads are passed over: the stand-in would give the same answer again.
            queue = [
                row["id"] for row in home.run("export", strategy, "--what", "queue") if row["id"] in unread
            ]
            home.import_gold(strategy, map(unread.pop, queue))


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("--learner", choices=LEARNERS, default=LEARNERS[0])
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="+", default=["mammobert", "random"])
    arguments = parser.parse_args()
    corpus, records = arguments.data / "openi.jsonl", openi.read(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        home, scheme = Home(Path(folder)), Path(folder, "scheme.yaml")
        scheme.write_text(dump_scheme(openi.flags(arguments.hedged)), encoding="utf-8")
        ruled = {row["id"]: row["labels"] for row in home.run("label", "--scheme", scheme, corpus)}
        print(f"rules: {openi.score(records, ruled)}")
        for strategy in arguments.strategy:
            replay(home, corpus, records, strategy, ["--learner", arguments.learner])


if __name__ == "__main__":
    main()
