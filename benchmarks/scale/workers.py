"""The same round on one worker with one core, and on two such.

DATABASE_URL=... CELERY_BROKER_URL=... python -m benchmarks.scale.workers [--reports 200000]
"""

import argparse
import hashlib
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.scale import openi_reports, site


def time_round(name: str) -> tuple[float, float]:
    """The seconds from the first shard to the last, and those of the whole round."""
    from annotator.services.learning import rounds
    from annotator.services.project import projects
    from mlcore.loop.settings import RoundSettings

    started, scoring = time.perf_counter(), []
    job = rounds.launch(projects.find(name), RoundSettings())
    while job.active:
        time.sleep(0.2)
        job.refresh_from_db()
        if job.shards.filter(claimed=True).exists() and job.shards.filter(done=False).exists():
            scoring.append(time.perf_counter())
    if job.state != "done" or len(scoring) < 2:
        sys.exit(f"The round failed, or was too small to split: {job.message}")
    return scoring[-1] - scoring[0], time.perf_counter() - started


def outcome(name: str, folder: Path) -> list[str]:
    digests = []
    for what in ("predictions", "queue"):
        site.run("export", name, "--what", what, "-o", folder / what)
        with (folder / what).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=200_000)
    size = parser.parse_args().reports
    with site.scratch() as folder:
        reports, times, outcomes = openi_reports.write(folder / "all.jsonl", size), [], []
        gold = openi_reports.write(folder / "gold.jsonl", site.GOLD)
        os.environ["GOLDREAD_CORES"] = "1"
        for count in (1, 2):
            # No evaluation set, since each project would draw its own.
            project = site.new_project("--eval-size", 0)
            site.run("import_reports", project, reports)
            site.run("import_reports", project, gold, "--gold")
            with ExitStack() as stack:
                for _ in range(count):
                    stack.enter_context(site.worker())
                times.append(time_round(project))
            print(
                f"Workers: {count}. Scoring {size:,}: {times[-1][0]:.1f} s. Whole round: {times[-1][1]:.1f} s"
            )
            outcomes.append(outcome(project, folder))
        scoring, whole = (one / two for one, two in zip(*times, strict=True))
        print(f"Two workers score {scoring:.2f} times as fast, and end the round {whole:.2f} times as fast")
        if outcomes[0] != outcomes[1]:
            sys.exit("Their labels or queues differ.")
        print("Their labels and queues are the same")


if __name__ == "__main__":
    main()
