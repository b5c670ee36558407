"""Imports N distinct reports, scores them in a linear round and exports their labels.

python -m benchmarks.scale.archive [--reports 100000 1000000] [--backup]
"""

import argparse
import sys
from pathlib import Path

from benchmarks.scale import site


def measure(folder: Path, size: int, with_backup: bool) -> float:
    project, labels = site.new_project(), folder / "labels.jsonl"
    costs = {"import": site.run("import_reports", project, site.write_reports(folder / "all.jsonl", size))}
    site.add_gold(project, folder)
    costs["round"] = site.run("run_round", project, "--wait")
    costs["export"] = site.run("export", project, "--what", "predictions", "-o", labels)
    with labels.open("rb") as lines:
        if (exported := sum(b'"probabilities"' in line for line in lines)) != size:
            sys.exit(f"Only {exported:,} of {size:,} reports came out with a model's labels.")
    total = sum(cost.seconds for cost in costs.values())
    if with_backup:
        costs["backup"] = site.run("backup", folder / "backup.zip")
        costs["restore"] = site.run("restore", folder / "backup.zip")
    for step, cost in costs.items():
        figures = f"{cost.seconds:.1f} | {cost.processor_seconds:.1f} | {cost.largest_gigabytes:.2f}"
        print(f"| {size:,} | {step} | {figures} |", flush=True)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--backup", action="store_true", help="also time a backup and its restore")
    arguments = parser.parse_args()
    with site.scratch() as folder:
        print("| Reports | Step | Seconds | Processor seconds | Largest process, GB |\n|---|---|---|---|---|")
        totals = {size: measure(folder, size, arguments.backup) for size in arguments.reports}
        for size, total in totals.items():
            times = total / totals[arguments.reports[0]]
            print(
                f"{size:,} reports imported, scored and exported: {total:.0f} s, {times:.1f} times the first"
            )


if __name__ == "__main__":
    main()
