"""Learning curves of the linear learner on Open-i: against random order, and with poorer terms.

python -m benchmarks.learning.curves [--terms full names] [--as-built]
"""

from collections.abc import Sequence

from benchmarks.learning import openi
from mlcore.loop.simulation import simulate
from mlcore.records import Record
from mlcore.scheme import Scheme, load_scheme

# With the whole pool of 2,142 reports: about 200, 400, 1,000, 1,500 and all of them.
RANDOM_SHARES = (0.1, 0.2, 0.5, 0.7, 1.0)


def show(name: str, scheme: Scheme, records: Sequence[Record], budget: int, seeds: int, ablate: bool) -> None:
    strategies, shares = (["mammobert", "random"], RANDOM_SHARES) if ablate else (["mammobert"], ())
    report = simulate(scheme, records, budget, strategies, seeds, ablation=shares)
    print(f"{name}: rules micro {report['rules']['micro_f1']:.3f}, macro {report['rules']['macro_f1']:.3f}")
    for order, points in (*report["curves"].items(), ("random, stratified", report["ablation"])):
        for point in points:
            spread = f"{min(point['micro_f1_by_seed']):.3f} to {max(point['micro_f1_by_seed']):.3f}"
            print(
                f"  {order}, {point['readings']} readings: micro {point['micro_f1']:.3f} ({spread})", end=""
            )
            print(f", macro {point['macro_f1']:.3f}", flush=True)


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("--terms", choices=openi.TERMS, nargs="*", default=openi.TERMS)
    parser.add_argument(
        "--as-built", action="store_true", help="also chest-xray-en itself, with its findings"
    )
    parser.add_argument("--budget", type=int, default=400)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    records = openi.read(arguments.data)
    schemes = {terms: openi.flags(arguments.hedged, terms) for terms in arguments.terms}
    if arguments.as_built:
        schemes["chest-xray-en"] = load_scheme("chest-xray-en")
    for name, scheme in schemes.items():
        show(name, scheme, records, arguments.budget, arguments.seeds, ablate=name == "full")


if __name__ == "__main__":
    main()
