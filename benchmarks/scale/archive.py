"""Two linear rounds, the labelling of a night's reports and the export, on distinct reports made from Open-i.

python -m benchmarks.scale.archive [--reports 200000 1000000] [--before CHECKOUT] [--home FOLDER] [--backup]

Each step is one command, with its start and that of its job. With DATABASE_URL it uses that database,
which for --before must be empty.
"""

import argparse
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.scale import openi_reports, site
from benchmarks.scale.site import Cost

NEW_GOLD, NEW_REPORTS = 50, 1000
FIRST, LATER, EDITED = "first round", "later round", "round after a new term"
LABELLING, EXPORT = f"import and label {NEW_REPORTS:,}", "predictions export"
TARGETS = {LATER: 0.35, LABELLING: 0.1, EXPORT: 0.3}
_PICKS = "SELECT MAX(id) FROM annotator_queueitem WHERE round_id IS NOT NULL"
_ADD_A_TERM = """
from annotator.services import scheme_edits as edits
from annotator.services.project import projects
project = projects.find({project!r})
label = project.scheme.by_key["effusion"].model_dump(mode="json", by_alias=True)
label["terms"].append("costophrenic blunting")
edits.save(project, project.version, lambda scheme: edits.with_label(scheme, label), None)
"""


class Study:
    """One project, on one checkout."""

    def __init__(self, folder: Path, size: int, checkout: Path | None) -> None:
        self._folder, self._size, self._checkout = folder, size, checkout
        self.costs: dict[str, Cost] = {}
        self.project = site.new_project(checkout=checkout)

    def measure(self, *, with_edit: bool, with_backup: bool) -> None:
        project, folder = self.project, self._folder
        self._step("import", "import_reports", project, folder / "all.jsonl")
        self._run("import_reports", project, folder / "gold.jsonl", "--gold")
        self._round(FIRST)
        self._run("import_reports", project, folder / "more-gold.jsonl", "--gold")
        self._round(LATER)
        self._step(LABELLING, "import_reports", project, folder / "night.jsonl", "--label")
        self._step(
            EXPORT, "export", project, "--what", "predictions", "-o", labels := folder / "labels.jsonl"
        )
        with labels.open("rb") as lines:
            if (exported := sum(b'"probabilities"' in line for line in lines)) != self._size + NEW_REPORTS:
                sys.exit(f"Only {exported:,} reports came out with a model's labels.")
        labels.unlink()
        if with_edit:
            self._run("shell", "-c", _ADD_A_TERM.format(project=project))
            self._round(EDITED)
        if with_backup:
            self._step("backup", "backup", folder / "backup.zip")
            self._step("restore", "restore", folder / "backup.zip")

    def _run(self, *arguments: object) -> Cost:
        return site.run(*arguments, checkout=self._checkout)

    def _step(self, name: str, *arguments: object) -> None:
        self._note(name, self._run(*arguments))

    def _round(self, name: str) -> None:
        with site.database() as ask, ThreadPoolExecutor(1) as pool:
            last, started = ask(_PICKS), time.perf_counter()
            cost = pool.submit(self._run, "run_round", self.project, "--wait")
            while ask(_PICKS) == last and not cost.done():
                time.sleep(0.1)
            picks = f"{time.perf_counter() - started:.1f}"
        self._note(name, cost.result(), picks)

    def _note(self, name: str, cost: Cost, picks: str = "") -> None:
        self.costs[name] = cost
        figures = (
            f"{cost.seconds:.1f} | {cost.processor_seconds:.1f} | {cost.largest_gigabytes:.2f} | {picks}"
        )
        print(
            f"| {self._size:,} | {'before' if self._checkout else 'now'} | {name} | {figures} |", flush=True
        )


def compare(size: int, now: dict[str, Cost], before: dict[str, Cost] | None) -> str:
    lines = [f"At {size:,} reports:"]
    for step, target in TARGETS.items():
        lines.append(f"  {step}: {now[step].seconds / now[FIRST].seconds:.2f} of the first round")
        if before:
            lines[-1] += f", {now[step].seconds / before[FIRST].seconds:.2f} of the first round before"
        lines[-1] += f" (target at 200,000: {target})"
    if before:
        lines.append(f"  {FIRST}: {now[FIRST].seconds / before[FIRST].seconds:.2f} of what it took before")
    lines.append(f"  largest process: {max(it.largest_gigabytes for it in now.values()):.2f} GB")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, nargs="+", default=[200_000, 1_000_000])
    parser.add_argument("--data", type=Path, default=openi_reports.DATA, help="holds openi.jsonl")
    parser.add_argument("--before", type=Path, help="another checkout, to run first at the first size")
    parser.add_argument("--home", type=Path, help="a new folder in which the last size's home stays")
    parser.add_argument("--new-term", action="store_true", help="also time a round after a term is added")
    parser.add_argument("--backup", action="store_true", help="also time a backup and its restore")
    given = parser.parse_args()
    if given.home and given.home.exists():
        parser.error(f"{given.home} exists. Name a new folder.")
    with site.scratch() as folder:
        print(
            "| Reports | Code | Step | Seconds | Processor seconds | Largest process, GB | Picks after, s |"
        )
        print("|---" * 7 + "|")
        outcomes = []
        for at, size in enumerate(given.reports):
            openi_reports.write(folder / "all.jsonl", size, data=given.data)
            openi_reports.write(folder / "gold.jsonl", site.GOLD, data=given.data)
            openi_reports.write(folder / "more-gold.jsonl", site.GOLD + NEW_GOLD, site.GOLD, data=given.data)
            openi_reports.write(folder / "night.jsonl", NEW_REPORTS, data=given.data, seed=2)
            before = None
            if given.before and at == 0:
                os.environ["GOLDREAD_HOME"] = str(folder / "before")
                before = Study(folder, size, given.before.resolve())
                before.measure(with_edit=False, with_backup=False)
            stays = given.home and at == len(given.reports) - 1
            os.environ["GOLDREAD_HOME"] = str(given.home.resolve() if stays else folder / f"home-{at}")
            now = Study(folder, size, None)
            now.measure(with_edit=given.new_term, with_backup=given.backup)
            kept = sum(
                it.stat().st_size for it in Path(os.environ["GOLDREAD_HOME"], ".kept").rglob("*.block")
            )
            outcomes.append(
                f"{compare(size, now.costs, before.costs if before else None)}\n  kept: {kept / 1e6:.0f} MB"
            )
        print(*outcomes, sep="\n")


if __name__ == "__main__":
    main()
