"""Learning curves of the linear learner on Open-i, by strategy and by the quality of the terms.

python -m benchmarks.learning.curves [--terms names] [--strategy random] [--shares 0.5 1]
"""

from typing import Any

from benchmarks.learning import openi
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.loop.simulation import simulate
from mlcore.scheme import load_scheme

AS_BUILT = "chest-xray-en"


def show(report: dict[str, Any]) -> None:
    print(f"rules: micro {report['rules']['micro_f1']:.3f}, macro {report['rules']['macro_f1']:.3f}")
    for order, points in (*report["curves"].items(), ("stratified share", report["ablation"])):
        for point in points:
            spread = f"{min(point['micro_f1_by_seed']):.3f} to {max(point['micro_f1_by_seed']):.3f}"
            print(f"{order}, {point['readings']} readings: micro {point['micro_f1']:.3f} ({spread})", end="")
            print(f", macro {point['macro_f1']:.3f}")


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("--terms", choices=(AS_BUILT, *openi.TERMS), default=AS_BUILT)
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="*", default=STRATEGIES[:1])
    parser.add_argument("--shares", type=float, nargs="*", default=(), help="of all the training gold")
    parser.add_argument("--budget", type=int, default=400)
    parser.add_argument("--size", type=int, default=50, help="readings a round")
    parser.add_argument("--seeds", type=int, default=5)
    given = parser.parse_args()
    scheme = load_scheme(AS_BUILT) if given.terms == AS_BUILT else openi.flags(given.hedged, given.terms)
    records, settings = openi.read(given.data), RoundSettings(size=given.size)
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
