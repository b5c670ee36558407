import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP
from annotator.management.base import GoldreadCommand
from annotator.management.tables import table
from mlcore.evaluation import Evaluation, Figure, evaluate
from mlcore.evaluation.files import join_files, named
from mlcore.evaluation.scores import AVERAGES
from mlcore.evaluation.wording import ABSENT_INCLUDES_SILENCE, in_full
from mlcore.scheme import load_scheme

JSON_FORMAT = 1


class Command(GoldreadCommand):
    help = "Score predictions against gold, with 95% intervals. Gold with texts also scores the rules."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("gold", type=Path, metavar="GOLD")
        parser.add_argument("predictions", type=Path, metavar="PREDICTIONS")
        parser.add_argument("--scheme", required=True, help=SCHEME_HELP)
        parser.add_argument("--json", action="store_true", help="write one JSON object")

    def handle(self, *, gold: Path, predictions: Path, scheme: str, **options: Any) -> None:
        joined = join_files(gold, predictions, load_scheme(scheme))
        if joined.missing:
            self.say(f"Left out for having no prediction ({len(joined.missing):,}): {named(joined.missing)}.")
        if joined.unanswered:
            self.say(f"Never predicted, so each example counts as missed: {', '.join(joined.unanswered)}.")
        evaluation = evaluate(joined.sample)
        if evaluation.absent_includes_silence:
            self.say(ABSENT_INCLUDES_SILENCE)
        if options["json"]:
            self.stdout.write(
                json.dumps({"format": JSON_FORMAT, "missing": joined.missing} | asdict(evaluation))
            )
        else:
            self.stdout.write(_report(evaluation, with_rules=joined.sample.rules is not None))


def _report(evaluation: Evaluation, *, with_rules: bool) -> str:
    beside = ["Rules", "Difference"] if with_rules else []

    def compared(figure: Figure) -> list[str]:
        cells = [in_full(figure.model), in_full(figure.rules), in_full(figure.difference, is_difference=True)]
        return cells[: 1 + len(beside)]

    parts = [f"Reports scored: {evaluation.reports:,}. Brackets hold 95% intervals."]
    for title, averages in ("All labels", evaluation.overall), ("Most frequent", evaluation.most_frequent):
        rows = [[shown, *compared(getattr(averages, name))] for name, shown in AVERAGES.items()]
        parts.append(table([[f"{title} ({len(averages.labels)})", "Predictions", *beside], *rows]))
    states: list[list[object]] = [
        ["Label", "State", "Gold", "Predicted", "Both", "Precision", "Recall", "F1", *beside]
    ]
    for row in evaluation.states:
        if row.examples or row.predicted:
            measures = in_full(row.precision.model), in_full(row.recall.model), *compared(row.f1)
            states.append([row.label, row.state, row.examples, row.predicted, row.correct, *measures])
    return "\n\n".join([*parts, table(states)])
