import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP
from annotator.management.base import GoldreadCommand
from annotator.management.entity_report import entity_tables, linking_table
from annotator.management.tables import table
from mlcore.annotation import RULES
from mlcore.errors import Refusal
from mlcore.evaluation import (
    Evaluation,
    Figure,
    evaluate,
    evaluate_entities,
    evaluate_linking,
    link_ranks,
    wording,
)
from mlcore.predictions import Joined, join_files, named
from mlcore.scheme import load_scheme

JSON_FORMAT = 1


class Command(GoldreadCommand):
    help = "Score predictions against gold, with 95% intervals. Gold with texts also scores the rules."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("gold", type=Path, metavar="GOLD")
        parser.add_argument("predictions", type=Path, metavar="PREDICTIONS")
        parser.add_argument("--scheme", required=True, help=SCHEME_HELP)
        parser.add_argument(
            "--model",
            type=Path,
            metavar="DIR",
            help="a model folder, to score its linking on the gold's mentions",
        )
        parser.add_argument(
            "--held-out", action="store_true", help="score a project's evaluation set alone, as its page does"
        )
        parser.add_argument("--json", action="store_true", help="write one JSON object")

    def handle(
        self, *, gold: Path, predictions: Path, scheme: str, model: Path | None, **options: Any
    ) -> None:
        joined = join_files(gold, predictions, load_scheme(scheme), held_out=options["held_out"])
        linking = evaluate_linking(_link_ranks(model, joined)) if model else None
        evaluation = evaluate(joined.sample)
        entities = evaluate_entities(joined.entities) if len(joined.entities) else None
        self._warn(joined, evaluation)
        if options["json"]:
            added = {"entities": entities and _json(entities), "linking": linking and _json(linking)}
            head = {"format": JSON_FORMAT, "missing": joined.missing}
            self.stdout.write(json.dumps(head | _json(evaluation) | added))
            return
        parts = [_report(evaluation, list(joined.sample.others))] if evaluation.reports else []
        parts += entity_tables(entities) if entities else []
        parts += [linking_table(linking)] if linking else []
        self.stdout.write("\n\n".join(parts))

    def _warn(self, joined: Joined, evaluation: Evaluation) -> None:
        if joined.sample.weights is not None or joined.entities.weights is not None:
            self.say("Only the evaluation set is scored, and each report counts by its weight.")
        elif joined.with_weight:
            self.say(
                "Every record counts alike, though the model may have trained on some. Add --held-out to "
                f"score the {joined.with_weight:,} of the evaluation set by their weights, as the page does."
            )
        if joined.not_held_out:
            self.say(f"Left out, as unlabelled by the round or trained on: {named(joined.not_held_out)}.")
        if joined.remarks:
            self.say(f"Faulty spans: {len(joined.remarks):,}. The first is in {joined.remarks[0]}")
        if joined.missing:
            self.say(f"Left out for having no prediction ({len(joined.missing):,}): {named(joined.missing)}.")
        if joined.unanswered:
            self.say(f"Never predicted, so each example counts as missed: {', '.join(joined.unanswered)}.")
        if evaluation.absent_includes_silence:
            self.say(wording.ABSENT_INCLUDES_SILENCE)
        for voter, share in evaluation.abstentions:
            self.say(wording.abstention(voter, share))


def _json(scores: Any) -> dict[str, Any]:
    """What only further voters fill is left out without them."""
    optional = "further", "abstentions"
    return asdict(
        scores, dict_factory=lambda pairs: {key: it for key, it in pairs if it or key not in optional}
    )


def _link_ranks(folder: Path, joined: Joined) -> list[int | None]:
    # Imported late: it brings the learners, which scoring two files does not need.
    from mlcore.voters import load_model

    if (model := load_model(folder).span_model) is None:
        raise Refusal(f"The model in {folder} finds no entities, so it links none. Leave out --model.")
    return link_ranks(model, joined.records)


def _report(evaluation: Evaluation, voters: list[str]) -> str:
    beside = [head for voter in voters for head in ("Rules" if voter == RULES else voter, "Difference")]

    def compared(figure: Figure) -> list[str]:
        cells = [wording.in_full(figure.model)]
        for other in map(figure.against, voters):
            cells += [wording.in_full(other.estimate), wording.difference(other.difference)]
        return cells

    parts = [f"Reports scored: {evaluation.reports:,}. Brackets hold 95% intervals."]
    for title, averages in ("All labels", evaluation.overall), ("Most frequent", evaluation.most_frequent):
        rows = [[shown, *compared(getattr(averages, name))] for name, shown in wording.AVERAGES.items()]
        parts.append(table([[f"{title} ({len(averages.labels)})", "Predictions", *beside], *rows]))
    states: list[list[object]] = [
        ["Label", "State", "Gold", "Predicted", "Both", "Precision", "Recall", "F1", *beside]
    ]
    for row in evaluation.states:
        if row.examples or row.predicted:
            measures = (
                wording.in_full(row.precision.model),
                wording.in_full(row.recall.model),
                *compared(row.f1),
            )
            states.append([row.label, row.state, row.examples, row.predicted, row.correct, *measures])
    return "\n\n".join([*parts, table(states)])
