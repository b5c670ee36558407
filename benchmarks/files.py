"""Time and memory of importing and exporting through the commands, start-up included.

python -m benchmarks.files [--reports 100000] [--gold 10000] [--formats jsonl csv xlsx]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcore.formats import record_json
from mlcore.formats.options import ExportLayout
from mlcore.formats.writers import WRITERS
from mlcore.records import Record
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_xray_reports

SCHEME = "chest-xray-en"
GENERATED = 5000


def reports(count: int, gold: bool) -> Iterator[Record]:
    """Distinct reports. A child's peak memory starts at its parent's, so few are held here."""
    generated = chest_xray_reports(min(count, GENERATED), distinct=True)
    for number in range(count):
        record = generated[number % len(generated)]
        yield replace(
            record,
            id=f"R{number}",
            text=f"{record.text} Study {number}.",
            patient=f"{record.patient}-{number // GENERATED}",
            labels=record.labels if gold else None,
        )


def save(records: Iterator[Record], path: Path) -> Path:
    layout = ExportLayout(load_scheme(SCHEME), ("id", "site", "patient", "date", "text"))
    with path.open("wb") as out:
        WRITERS[path.suffix[1:]].write(map(record_json, records), out, layout)
    return path


def goldread(home: Path, *arguments: object) -> str:
    started = time.perf_counter()
    command = [sys.executable, "manage.py", *map(str, arguments)]
    # An installed Goldread has its bytecode, so let Python keep it.
    environment = os.environ | {"GOLDREAD_HOME": str(home), "DATABASE_URL": "", "PYTHONDONTWRITEBYTECODE": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(process.communicate()[1])
    seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({processor:.1f} s of processor time), peak {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=100_000)
    parser.add_argument("--gold", type=int, default=10_000)
    parser.add_argument("--formats", nargs="+", default=["jsonl", "csv"], choices=["jsonl", "csv", "xlsx"])
    arguments = parser.parse_args()
    for name in arguments.formats:
        with TemporaryDirectory() as folder:
            home, out = Path(folder, "home"), Path(folder, f"out.{name}")
            file = save(reports(arguments.reports, gold=False), Path(folder, f"reports.{name}"))
            print(f"{name}: {arguments.reports:,} reports in {file.stat().st_size / 2**20:.0f} MB")
            goldread(home, "create_project", "p", "--scheme", SCHEME)
            print("  start-up, exporting nothing:", goldread(home, "export", "p", "-o", out))
            print("  import:", goldread(home, "import_reports", "p", file))
            print("  the same again:", goldread(home, "import_reports", "p", file))
            gold = save(reports(arguments.gold, gold=True), Path(folder, "gold.jsonl"))
            print(f"  import {arguments.gold:,} gold:", goldread(home, "import_reports", "p", gold, "--gold"))
            print("  export the gold:", goldread(home, "export", "p", "-o", out))
            print("  export the reports:", goldread(home, "export", "p", "--what", "reports", "-o", out))
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
