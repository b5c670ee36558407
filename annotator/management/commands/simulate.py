import json
from functools import cache
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import (
    SCHEME_HELP,
    add_file_options,
    add_learner_options,
    read_options,
    round_settings,
)
from annotator.management.base import GoldreadCommand, table
from annotator.services.archive import incoming
from mlcore.loop import ABLATION_SHARES, STRATEGIES, simulate
from mlcore.scheme import load_scheme

_MARKS = {"entity_f1": "Entity F1", "relation_f1": "Relation F1"}


class Command(GoldreadCommand):
    help = (
        "Replay the loop on a labelled file: a learning curve for each strategy, and the data-size ablation."
    )
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--scheme", required=True, help=SCHEME_HELP)
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--budget", required=True, type=int, metavar="N", help="readings in all")
        parser.add_argument(
            "--strategy",
            dest="strategies",
            action="extend",
            nargs="+",
            choices=STRATEGIES,
            help=f"default: {STRATEGIES[0]} and random",
        )
        parser.add_argument("--seeds", type=int, default=3, metavar="N", help="runs to average; default: 3")
        parser.add_argument("--size", type=int, help="readings a round; default: 50")
        parser.add_argument(
            "--no-ablation", action="store_true", help="skip training on shares of all the gold"
        )
        parser.add_argument("--json", action="store_true", help="write one JSON object")
        add_learner_options(parser)
        add_file_options(parser)

    def handle(self, *, scheme: str, file: Path, budget: int, seeds: int, **options: Any) -> None:
        loaded = load_scheme(scheme)
        settings = round_settings(options, loaded, self.say)
        records, remark = incoming.read_for_training(loaded, [file], read_options(options | {"gold": True}))
        if remark:
            self.say(remark.strip())
        say_once = cache(self.say)
        result = simulate(
            loaded,
            records,
            budget,
            options["strategies"] or (STRATEGIES[0], "random"),
            seeds,
            settings=settings,
            ablation=() if options["no_ablation"] else ABLATION_SHARES,
            progress=lambda step, _: say_once(step),
        )
        self.stdout.write(json.dumps(result) if options["json"] else _report(result))


def _report(result: dict[str, Any]) -> str:
    rules = result["rules"]
    # Where entities alone are scored, micro F1 is theirs.
    repeated = "entity_f1" if result["scored"] == "entities" else ""
    marks = {key: title for key, title in _MARKS.items() if key in rules and key != repeated}
    of_rules = "".join(f", {title[0].lower()}{title[1:]} {rules[key]:.3f}" for key, title in marks.items())
    parts = [
        f"Test reports: {result['test_reports']:,}. Seeds: {result['seeds']}. Scored: {result['scored']}. "
        f"The rules alone: micro F1 {rules['micro_f1']:.3f}, macro F1 {rules['macro_f1']:.3f}{of_rules}.",
        _points(
            "Strategy", [(name, point) for name, curve in result["curves"].items() for point in curve], marks
        ),
    ]
    if result["ablation"]:
        parts.append(
            _points(
                "Share of the gold", [(f"{point['share']:.0%}", point) for point in result["ablation"]], marks
            )
        )
    return "\n\n".join(parts)


def _points(title: str, points: list[tuple[str, dict[str, Any]]], marks: dict[str, str]) -> str:
    rows = [[title, "Readings", "Micro F1", "Over the seeds", "Macro F1", *marks.values()]]
    for name, point in points:
        spread = f"{min(point['micro_f1_by_seed']):.3f} to {max(point['micro_f1_by_seed']):.3f}"
        others = (f"{point[key]:.3f}" for key in ("macro_f1", *marks))
        rows.append([name, point["readings"], f"{point['micro_f1']:.3f}", spread, *others])
    return table(rows)
