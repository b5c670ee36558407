"""Entity, code and linking figures as tables for a terminal."""

from annotator.management.tables import table
from mlcore.evaluation import EntityEvaluation, LinkingScores, MatchScores, wording

_HEAD = ["Gold", "Predicted", "Both", "Precision", "Recall", "F1"]


def entity_tables(evaluation: EntityEvaluation) -> list[str]:
    types = [("(all)", evaluation.overall), *evaluation.types.items()]
    matches = {
        "Entities, exact": [(key, scores.exact) for key, scores in types],
        "Entities, lenient": [(key, scores.lenient) for key, scores in types],
    }
    parts = [f"Reports scored for entities: {evaluation.reports:,}. Brackets hold 95% intervals."]
    for title, rows in matches.items():
        lines = [
            [key, *_cells(it), wording.in_full(it.f1.rules), wording.difference(it.f1.difference)]
            for key, it in rows
        ]
        parts.append(table([[title, *_HEAD, "Rules", "Difference"], *lines]))
    if evaluation.codes:
        codes = [[title, *_cells(getattr(evaluation, name))] for name, title in wording.CODE_TITLES.items()]
        parts.append(table([["Codes", *_HEAD], *codes]))
    return parts


def linking_table(linking: LinkingScores) -> str:
    figures = map(wording.in_full, (linking.accuracy, linking.recall_at_5, linking.mrr))
    return table([["Gold mentions linked", "Accuracy", "Recall at 5", "MRR"], [linking.mentions, *figures]])


def _cells(scores: MatchScores) -> list[object]:
    measures = (wording.in_full(figure.model) for figure in (scores.precision, scores.recall, scores.f1))
    return [scores.examples, scores.predicted, f"{scores.correct:.1f}".removesuffix(".0"), *measures]
