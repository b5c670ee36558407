"""The rows of the tables of scores, the same in a page and in a document."""

from dataclasses import dataclass

from annotator.models import Round
from annotator.selectors import provenance
from mlcore.evaluation import (
    EntityEvaluation,
    EntityScores,
    Evaluation,
    Figure,
    FindingEvaluation,
    MatchScores,
    RelationEvaluation,
    StateScores,
    wording,
)
from mlcore.scheme import Label

SOURCES = {"rules": "Rules", "last": "Earlier model", "new": "This round's model"}


@dataclass(frozen=True)
class StateRow:
    label: Label
    scores: StateScores
    source: str


def state_rows(evaluation: Evaluation, round_: Round, every_state: bool = False) -> list[StateRow]:
    """The states that the headline counts, or all that occur."""
    sourced = label_sources(round_)
    labels, sources = {it.key: it for it, _ in sourced}, {it.key: source for it, source in sourced}
    return [
        StateRow(labels[row.label], row, sources[row.label])
        for row in evaluation.states
        if (row.examples + row.predicted if every_state else row.state in labels[row.label].positives)
    ]


def average_rows(evaluation: Evaluation) -> list[tuple[str, list[Figure]]]:
    groups = evaluation.overall, evaluation.most_frequent
    return [(title, [getattr(group, name) for group in groups]) for name, title in wording.AVERAGES.items()]


def type_rows(evaluation: EntityEvaluation, round_: Round) -> list[tuple[str, EntityScores]]:
    rows = [(kind.title, evaluation.types[kind.key]) for kind in provenance.titled_scheme(round_).spans]
    return [("All types", evaluation.overall), *rows] if len(rows) > 1 else rows


def relation_rows(
    evaluation: RelationEvaluation, round_: Round, given_entities: bool = False
) -> list[tuple[str, MatchScores]]:
    rows = [(kind.title, evaluation.types[kind.key]) for kind in provenance.titled_scheme(round_).relations]
    rows = [("All relations", evaluation.overall), *rows] if len(rows) > 1 else rows
    return [(title, it.given_entities if given_entities else it.from_text) for title, it in rows]


def code_rows(evaluation: EntityEvaluation) -> list[tuple[str, MatchScores]]:
    return [(title, getattr(evaluation, name)) for name, title in wording.CODE_TITLES.items()]


def detail_rows(
    evaluation: FindingEvaluation, round_: Round, by_report: bool = False
) -> list[tuple[str, MatchScores]]:
    return wording.detail_rows(evaluation, provenance.titled_scheme(round_), by_report=by_report)


def label_sources(round_: Round) -> list[tuple[Label, str]]:
    sources = dict(round_.summary["sources"])
    names, labels = SOURCES, provenance.titled_scheme(round_).labels
    if round_.summary.get("pinned"):
        origin = provenance.origin_of(round_).round
        names = SOURCES | {"new": f"Model of round {origin.number}"}
        # The rules answer a label whose states have changed since.
        known = {(it.key, it.states) for it in origin.scheme.labels}
        sources = {it.key: sources.get(it.key, "rules") for it in labels if (it.key, it.states) in known}
    sources |= dict.fromkeys(round_.scheme.numbers, "new")
    return [(label, names[sources.get(label.key, "rules")]) for label in labels]
