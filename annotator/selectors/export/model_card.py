"""A round's model card. The draft of a paper takes its parts on the model and the scores from here."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from annotator.models import Round
from annotator.selectors import patient_keys, provenance
from annotator.selectors.evaluation import (
    automatic_labels,
    entity_errors,
    entity_scores,
    finding_scores,
    label_scores,
    score_rows,
)
from annotator.selectors.evaluation.held_out import RoundScores
from annotator.selectors.export.conduct import labeller_table
from annotator.selectors.export.markdown import Blocks, Key, escape, table
from mlcore.evaluation import (
    RESAMPLES,
    EntityEvaluation,
    Evaluation,
    FindingEvaluation,
    MatchScores,
    RelationEvaluation,
    StateScores,
)
from mlcore.evaluation.wording import abstentions, caveat, difference, entity_state_rows, in_full
from mlcore.scheme import Scheme, SpanType
from mlcore.voters import model_identity

INTERVALS = (
    "None of them was this model's training gold. "
    f"Brackets hold 95% intervals from {RESAMPLES:,} resamples of the patients."
)
TOO_FEW = 'A figure with fewer than five examples reads "too few"'
LIMITS = (
    "The scores hold for this archive. Measure again before labelling another site's, period's or "
    "language's reports.",
    "The gold says what a report states, not what its images show.",
    "A model can retain words of the reports that trained it. Handle its files as patient data.",
)
_MATCHES, _DIFFERENCE = ("In the gold", "Precision", "Recall"), "Difference from the rules"


def write(round_: Round) -> str:
    scheme = round_.scheme
    blocks = [
        f"# Model card: {escape(round_.project.name)}, round {round_.number}",
        *withdrawal(round_),
        "This model labels the text of radiology reports, to build data sets. "
        "It is not for decisions about a patient.",
    ]
    if round_.project.synthetic:
        blocks.append("The project's reports are synthetic, so these scores say nothing about real ones.")
    blocks += ["## Model", properties(round_), *_labellers(round_)]
    if scheme.classified.labels:
        blocks += ["## Labels", sources(round_), *_scores(round_), *audit(round_)]
    if scheme.has_values:
        blocks += findings(round_, finding_scores.of_round(round_))
    if scheme.spans:
        blocks += ["## Entities", span_types(provenance.titled_scheme(round_).spans)]
        blocks += entities(round_, entity_scores.of_round(round_))
    if scheme.relations:
        blocks += ["## Relations", relation_types(provenance.titled_scheme(round_))]
        blocks += relations(round_, entity_scores.relations(round_))
    blocks += entity_audit(round_)
    return "\n\n".join([*blocks, "## Limits", "\n".join(f"- {it}" for it in LIMITS)]) + "\n"


def withdrawal(round_: Round) -> Blocks:
    if warning := patient_keys.withdrawal_warning(round_):
        yield f"**{warning}**"


def properties(round_: Round) -> str:
    made, scheme, summary = provenance.origin_of(round_), round_.scheme, round_.summary
    origin, settings = made.round, made.round.settings
    learner = settings["learner"]
    is_transformer, tagger = learner == "transformer", "" if learner == "linear" else f"a {learner} tagger, "
    facts = {
        "Trained": f"{timezone.localtime(origin.published_at):%Y-%m-%d}, in round {origin.number}",
        "Model id": round_.model_id.hex,
        "Identity in its predictions": model_identity(round_.model_folder),
        "Scheme": f"{origin.scheme.name}, version {origin.version.number}",
        "Applied to": origin.version_id != round_.version_id
        and f"The scheme of round {round_.number}, whose new labels the rules answer",
        "Language": scheme.language,
        "Learner": f"{learner}, a majority vote of five" if settings.get("ensemble") else learner,
        "Encoder": is_transformer and (settings.get("encoder") or "the language's default"),
        "Architecture": is_transformer and settings.get("architecture"),
        "Recipe": scheme.labels and provenance.TITLES[settings["recipe"]],
        "Entities from": scheme.spans and f"{tagger}the rules and the wording learned from the gold",
        "Relations from": scheme.relations
        and "the nearest allowed partner, and the links learned from the gold",
        "Sampling": provenance.TITLES[settings["strategy"]],
        "Seed": str(settings["seed"]),
        "Training gold": f"{made.trained_on:,} reports",
        "Archive": f"{summary['scored']:,} reports, {summary['automatic']:,} of them labelled automatically "
        f"when round {round_.number} ran",
    }
    return table(["Property", "Value"], [fact for fact in facts.items() if fact[1]])


def _labellers(round_: Round) -> Blocks:
    origin = provenance.origin_of(round_).round
    if not (round_.labellers or origin.labellers):
        return
    yield "## Other labellers"
    yield (
        "The model may learn from their answers, as far as the gold bears them out, and needs none of "
        "them to run."
    )
    if origin.labellers and origin != round_:
        yield f"These voted in round {origin.number}, which trained it:"
        yield labeller_table(origin.labellers)
    if round_.labellers:
        yield f"These voted in round {round_.number}:"
        yield labeller_table(round_.labellers)
    if asked := round_.summary.get("asked"):
        yield escape(asked)


def sources(round_: Round) -> str:
    rows = [(it.title, Key(it.key), it.kind, source) for it, source in score_rows.label_sources(round_)]
    return table(["Label", "Key", "Kind", "Labelled by"], rows)


def basis(scores: RoundScores[Any]) -> str:
    reports = scores.evaluation.reports if scores.evaluation else 0
    return (
        f"Measured on {timezone.localdate()}, on {reports:,} of the evaluation set's {scores.size:,} reports"
        f"{', weighted back to the archive' if scores.weighted else ''}."
    )


def _scores(round_: Round) -> Blocks:
    scores = label_scores.of_round(round_)
    yield "## Scores"
    if (evaluation := scores.evaluation) is None:
        yield "There are none: no evaluation report that this round labelled has been read."
        return
    yield f"{basis(scores)}\n{INTERVALS}\n{TOO_FEW} and stays out of the means."
    yield from averages(evaluation)
    rows = [
        (it.label.title, it.scores.state, *_matches(it.scores), difference(it.scores.f1.difference))
        for it in score_rows.state_rows(evaluation, round_)
    ]
    yield table(["Label", "State", *_MATCHES, "F1", _DIFFERENCE], rows)


def averages(evaluation: Evaluation) -> Blocks:
    voters = [it.voter for it in evaluation.overall.micro_f1.further]
    rows = [
        (
            *(
                title,
                in_full(it.rules),
                in_full(it.model),
                difference(it.difference),
                in_full(frequent.model),
            ),
            *(in_full(other.estimate) for other in it.further),
        )
        for title, (it, frequent) in score_rows.average_rows(evaluation)
    ]
    yield table(["Measure", "Rules", "Model", "Difference", "Model, most frequent labels", *voters], rows)
    yield (
        "Micro and macro count each `present` and each option of a choice; `uncertain` counts as not "
        "present. Positive and negative F1 are the means over labels for `present` and `absent`. Weighted F1 "
        "joins the two for each label by their support, then takes the mean. "
        + " ".join(filter(None, [caveat(evaluation), escape(abstentions(evaluation))]))
    ).strip()


def _matches(scores: MatchScores | StateScores) -> list[object]:
    return [scores.examples, *(in_full(it.model) for it in (scores.precision, scores.recall, scores.f1))]


def audit(round_: Round) -> Blocks:
    audited = automatic_labels.of_project(round_.project, up_to_round=round_.number)
    yield from ("## Automatic labels", _audited(audited, "label"))


def entity_audit(round_: Round) -> Blocks:
    if "automatic_entities" in round_.summary:
        yield "## Automatic entities"
        yield (
            f"Reports marked automatically when the round ran: {round_.summary['automatic_entities']:,}. "
            + _audited(entity_errors.audit(round_.project, round_.number), "entity, state, code or link")
        )


def _audited(audited: automatic_labels.Audit[Any], part: str) -> str:
    rate = audited.error_rate
    return (
        f"Reports audited up to this round: {len(audited.read):,}. With a wrong {part}: "
        f"{len(audited.wrong):,}.\n"
        + (f"The error rate is {in_full(rate, '.1%')}." if rate else "That is too few for an error rate.")
    )


def findings(round_: Round, scores: RoundScores[FindingEvaluation]) -> Blocks:
    yield "## Findings and numbers"
    if scores.evaluation is None:
        yield "There are no scores: nobody has read an evaluation report for them that this round labelled."
        return
    yield (
        f"{basis(scores)}\nFindings of a label are paired one to one, and a detail is right if its partner "
        "in the gold has the same value."
    )
    found = score_rows.detail_rows(scores.evaluation, round_)
    voters = [it.voter for _, first in found[:1] for it in first.f1.further]
    rows = [
        (
            title,
            *_matches(it),
            difference(it.f1.difference),
            *(in_full(one.estimate) for one in it.f1.further),
        )
        for title, it in found
    ]
    yield table(["Detail", *_MATCHES, "F1", _DIFFERENCE, *voters], rows)


def span_types(kinds: Sequence[SpanType]) -> str:
    return table(
        ["Type", "Key", "Terminology"], [(it.title, Key(it.key), it.codes or "none") for it in kinds]
    )


def entities(round_: Round, scores: RoundScores[EntityEvaluation]) -> Blocks:
    yield "## Entity scores"
    if (evaluation := scores.evaluation) is None:
        yield (
            "There are none: nobody has marked the entities of an evaluation report that this round labelled."
        )
    else:
        yield (
            f"{basis(scores)}\n{INTERVALS}\nAn exact match has the same type and ranges. Lenient F1 pairs "
            f"entities of a type one to one, and credits the Jaccard index of their characters. {TOO_FEW}."
        )
        rows = [
            (title, *_matches(it.exact), difference(it.exact.f1.difference), in_full(it.lenient.f1.model))
            for title, it in score_rows.type_rows(evaluation, round_)
        ]
        yield table(["Type", *_MATCHES, "Exact F1", _DIFFERENCE, "Lenient F1"], rows)
        if states := entity_state_rows(evaluation):
            yield (
                "States are scored on the entities that the model found exactly and to which a reader gave "
                "one. The rules read the same entities."
            )
            yield _beside_the_rules("State", states)
        if evaluation.codes:
            codes = score_rows.code_rows(evaluation)
            yield table(["Codes", *_MATCHES, "F1"], [(title, *_matches(it)) for title, it in codes])
    if linking := entity_scores.linking(round_):
        yield (
            "Linking was measured when the round ran, on the evaluation set's coded mentions. "
            "Its intervals resample the mentions."
        )
        figures = map(in_full, (linking.accuracy, linking.recall_at_5, linking.mrr))
        yield table(["Gold mentions", "Accuracy", "Recall at 5", "MRR"], [(linking.mentions, *figures)])


def relation_types(scheme: Scheme) -> str:
    def named(keys: Sequence[str]) -> str:
        return ", ".join(scheme.span_types[key].title for key in keys)

    rows = [(it.title, Key(it.key), named(it.sources), named(it.targets)) for it in scheme.relations]
    return table(["Relation", "Key", "From", "To"], rows)


def relations(round_: Round, scores: RoundScores[RelationEvaluation]) -> Blocks:
    yield "## Relation scores"
    if (evaluation := scores.evaluation) is None:
        yield "There are none: no evaluation report that this round labelled has been read for relations."
        return
    yield (
        f"{basis(scores)}\n{INTERVALS}\nFrom the text, a link is right if its type, its direction and both "
        f"its entities are, exactly. {TOO_FEW}."
    )
    yield _beside_the_rules("From the text", score_rows.relation_rows(evaluation, round_))
    yield (
        "Given the entities, only links between those that both the gold and the model have are counted, and "
        "the rules link the model's entities."
    )
    yield _beside_the_rules("Given the entities", score_rows.relation_rows(evaluation, round_, True))


def _beside_the_rules(heading: str, rows: Sequence[tuple[str, MatchScores]]) -> str:
    cells = [(title, *_matches(it), difference(it.f1.difference)) for title, it in rows]
    return table([heading, *_MATCHES, "F1", _DIFFERENCE], cells)
