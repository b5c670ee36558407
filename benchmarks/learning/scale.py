"""Time and memory of one linear round over many distinct reports, without the database.

python -m benchmarks.learning.scale [--reports 100000]
"""

import argparse
import resource
import time
from dataclasses import replace

from benchmarks.learning import openi
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_xray_reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=100_000)
    parser.add_argument("--gold", type=int, default=400)
    arguments = parser.parse_args()
    generated = chest_xray_reports(arguments.reports * 21 // 20, distinct=True)
    distinct = list({record.text: record for record in generated}.values())[: arguments.reports]
    records = distinct[: arguments.gold] + [
        replace(record, labels=None) for record in distinct[arguments.gold :]
    ]
    del generated, distinct
    starts: dict[str, float] = {}
    wall, processor = time.perf_counter(), time.process_time()

    def note(step: str, _: float) -> None:
        starts.setdefault(step, time.perf_counter() - wall)

    result = run_round(load_scheme("chest-xray-en"), records, RoundSettings(), progress=note)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(records):,} distinct reports, {len(result.training_ids)} gold: {wall:.1f} s", end=" ")
    print(f"({processor:.1f} s of processor time) at {openi.load()}, peak {peak:.2f} GB")
    print(", ".join(f"{step} from {start:.1f} s" for step, start in starts.items()))


if __name__ == "__main__":
    main()
