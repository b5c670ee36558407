"""Whether time grows in step with a report's length, on texts that repeat one awkward piece.

python -m benchmarks.growth
"""

import sys
import time
from collections.abc import Callable

from mlcore.deidentify import Deidentifier
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import load_scheme

SHORT, LONG = 4_000, 32_000
# Linear growth gives 8, and quadratic growth 64.
WORST_RATIO = 24
IDENTIFYING = [
    *"aA1 ", "1 ", "1.", "Ab ", "A. ", "a@", "Dr ", "de ", "Name: Ab\n", "MRN 1234 ", "Address: ", "DOB ",
    "Name  MRN\n", "Told Ann Lee, ", "Quill ", "lives in ", "<b>",
]  # fmt: skip
CLINICAL = [
    "no effusion, ", "Left effusion. ", "liver nodule ", "effusion - ", "[ ] effusion ", "Effusion: No ",
    "consider pneumonia ", "tube removed and replaced ", "History: cough\n", "no\n\n", ". ", "(", "a: ",
]  # fmt: skip


def seconds(work: Callable[[str], object], unit: str, length: int) -> float:
    """The best of three, each on a text of its own, so that neither a one-off cost nor a cache counts."""
    times = []
    for extra in range(3):
        text = unit * (length // len(unit) + extra)
        started = time.process_time()
        work(text)
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    deidentifier = Deidentifier(b"a secret")
    subjects: list[tuple[str, Callable[[str], object], list[str]]] = [
        ("De-identifier", lambda text: deidentifier.record(Record("R1", text, patient="12345")), IDENTIFYING),
        ("Rules", RuleLabeler(load_scheme("chest-xray-en")).label, CLINICAL),
    ]
    print(f"| Part | Piece | {SHORT:,} characters | {LONG:,} characters |\n|---|---|---|---|")
    too_slow = []
    for name, work, units in subjects:
        for unit in units:
            short, long = (seconds(work, unit, length) for length in (SHORT, LONG))
            print(f"| {name} | `{unit!r}` | {short * 1000:.1f} ms | {long * 1000:.1f} ms |", flush=True)
            if long > WORST_RATIO * short + 0.01:
                too_slow.append(f"{name} on {unit!r}")
    if too_slow:
        sys.exit(f"Time grows faster than length: {', '.join(too_slow)}.")


if __name__ == "__main__":
    main()
