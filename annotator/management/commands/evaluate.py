import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP
from annotator.management.base import GoldreadCommand, table
from mlcore.annotation import RULES
from mlcore.errors import Refusal
from mlcore.evaluation import (
    EntityEvaluation,
    Evaluation,
    Figure,
    FindingEvaluation,
    FindingSample,
    LinkingScores,
    MatchScores,
    RelationEvaluation,
    StateScores,
    evaluate,
    evaluate_entities,
    evaluate_findings,
    evaluate_linking,
    evaluate_relations,
    link_ranks,
    wording,
)
from mlcore.predictions import Joined, join_files, named
from mlcore.scheme import load_scheme

JSON_FORMAT = 1
_HEAD = ["Gold", "Predicted", "Both", "Precision", "Recall", "F1"]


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
        findings = evaluate_findings(joined.findings) if joined.findings else None
        relations = evaluate_relations(joined.relations) if joined.relations else None
        self._warn(joined, evaluation)
        if options["json"]:
            added = {
                "entities": entities and wording.as_json(entities),
                "linking": linking and wording.as_json(linking),
            }
            added |= {"findings": wording.as_json(findings)} if findings else {}
            added |= {"relations": wording.as_json(relations)} if relations else {}
            head = {"format": JSON_FORMAT, "missing": joined.missing}
            self.stdout.write(json.dumps(head | wording.as_json(evaluation) | added))
            return
        parts = [*_label_tables(evaluation, list(joined.sample.others))] if evaluation.states else []
        parts += _finding_tables(findings, joined.findings) if findings and joined.findings else []
        parts += _entity_tables(entities, list(joined.entities.others)) if entities else []
        parts += _relation_tables(relations, [RULES]) if relations else []
        parts += [_linking_table(linking)] if linking else []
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
        if joined.unlinked:
            self.say(
                f"Not scored for relations, as their predictions have no 'relations' "
                f"({len(joined.unlinked):,}): {named(joined.unlinked)}."
            )
        if joined.unanswered:
            self.say(f"Never predicted, so each example counts as missed: {', '.join(joined.unanswered)}.")
        for remark in filter(None, [wording.caveat(evaluation), wording.abstentions(evaluation)]):
            self.say(remark)


def _link_ranks(folder: Path, joined: Joined) -> list[int | None]:
    # Imported late: it brings the learners, which scoring two files does not need.
    from mlcore.voters import load_model

    if (model := load_model(folder).span_model) is None:
        raise Refusal(f"The model in {folder} finds no entities, so it links none. Leave out --model.")
    return link_ranks(model, joined.records)


def _label_tables(evaluation: Evaluation, voters: list[str]) -> Iterator[str]:
    yield f"Reports scored: {evaluation.reports:,}. Brackets hold 95% intervals."
    for title, averages in ("All labels", evaluation.overall), ("Most frequent", evaluation.most_frequent):
        rows = [[it, *_compared(getattr(averages, name), voters)] for name, it in wording.AVERAGES.items()]
        yield table([[f"{title} ({len(averages.labels)})", "Predictions", *_beside(voters)], *rows])
    states = [
        [it.label, it.state, *_cells(it, voters)] for it in evaluation.states if it.examples or it.predicted
    ]
    yield table([["Label", "State", *_HEAD, *_beside(voters)], *states])


def _finding_tables(evaluation: FindingEvaluation, sample: FindingSample) -> Iterator[str]:
    yield f"Reports scored for findings and numbers: {evaluation.reports:,}. Brackets hold 95% intervals."
    rows, voters = wording.detail_rows(evaluation, sample.scheme), list(sample.others)
    if overall := evaluation.overall:
        rows.append(("All details, at the right finding", overall.overall.by_finding))
        rows.append(("All details, anywhere in the report", overall.overall.by_report))
    yield table([["Detail", *_HEAD, *_beside(voters)], *([title, *_cells(it, voters)] for title, it in rows)])


def _entity_tables(evaluation: EntityEvaluation, voters: list[str]) -> Iterator[str]:
    yield f"Reports scored for entities: {evaluation.reports:,}. Brackets hold 95% intervals."
    types = {"(all)": evaluation.overall, **evaluation.types}
    for match in ("exact", "lenient"):
        rows = [[key, *_cells(getattr(scores, match), voters)] for key, scores in types.items()]
        yield table([[f"Entities, {match}", *_HEAD, *_beside(voters)], *rows])
    if rows := [[title, *_cells(it, voters)] for title, it in wording.entity_state_rows(evaluation)]:
        yield table([["States of the entities found", *_HEAD, *_beside(voters)], *rows])
    if evaluation.codes:
        codes = [
            [title, *_cells(getattr(evaluation, name), [])] for name, title in wording.CODE_TITLES.items()
        ]
        yield table([["Codes", *_HEAD], *codes])


def _relation_tables(evaluation: RelationEvaluation, voters: list[str]) -> Iterator[str]:
    yield f"Reports scored for relations: {evaluation.reports:,}. Brackets hold 95% intervals."
    types = {"(all)": evaluation.overall, **evaluation.types}
    for way in ("from_text", "given_entities"):
        rows = [[key, *_cells(getattr(scores, way), voters)] for key, scores in types.items()]
        yield table([[f"Relations, {way.replace('_', ' ')}", *_HEAD, *_beside(voters)], *rows])


def _linking_table(linking: LinkingScores) -> str:
    figures = map(wording.in_full, (linking.accuracy, linking.recall_at_5, linking.mrr))
    return table([["Gold mentions linked", "Accuracy", "Recall at 5", "MRR"], [linking.mentions, *figures]])


def _cells(scores: MatchScores | StateScores, voters: list[str]) -> list[object]:
    counts = scores.examples, scores.predicted, f"{scores.correct:.1f}".removesuffix(".0")
    shares = (wording.in_full(figure.model) for figure in (scores.precision, scores.recall))
    return [*counts, *shares, *_compared(scores.f1, voters)]


def _beside(voters: list[str]) -> list[str]:
    return [head for voter in voters for head in ("Rules" if voter == RULES else voter, "Difference")]


def _compared(figure: Figure, voters: list[str]) -> Iterator[str]:
    yield wording.in_full(figure.model)
    for other in map(figure.against, voters):
        yield from (wording.in_full(other.estimate), wording.difference(other.difference))
