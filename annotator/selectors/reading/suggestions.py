"""The labels and findings that the rules and a round's voters suggest for one report."""

import uuid
from dataclasses import dataclass, field, replace
from functools import lru_cache

from annotator.models import GoldSource, Prediction, QueueItem, Report, SchemeVersion
from annotator.models.rounds import unpack_annotation, unpack_further
from annotator.models.schemes import scheme_of
from annotator.selectors import labellers
from annotator.selectors.reading import consensus
from mlcore.annotation import MODEL, Finding, paired, under
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import AXES, Keyed, Scheme, propagate


@dataclass(frozen=True)
class Suggestion:
    rules: RuleResult
    # The model's answers where it has some, else the rules'.
    labels: dict[str, str]
    # Likewise. Where only the rules found a label, theirs are here too, for a reader who sides with them.
    findings: tuple[Finding, ...] = ()
    # By further voter: its answers to the labels on which it does not abstain.
    further: dict[str, dict[str, str | None]] = field(default_factory=dict)
    has_model: bool = True
    # By further voter: the labels on which the gold has shown it to be poor, so that its dissent is no doubt.
    muted: dict[str, list[str]] = field(default_factory=dict)


@lru_cache(maxsize=8)
def labeler(version_id: uuid.UUID) -> RuleLabeler:
    return RuleLabeler(scheme_of(version_id))


def suggest(round_id: int | None, version: SchemeVersion, report: Report) -> Suggestion:
    rules = labeler(version.pk).label(report.text)
    stored = Prediction.objects.filter(round=round_id, report=report)
    said_now = labellers.as_votes(labellers.about(report, version.scheme))
    prediction = next(
        stored.votes(
            "round__version", "numbers", "findings", "round__summary__labellers", "round__summary__muted"
        ),
        None,
    )
    if prediction is None:
        return Suggestion(rules, rules.labels, rules.findings or (), said_now, has_model=False)
    votes, trained_on = prediction[0], scheme_of(prediction[1])
    predicted, then = unpack_annotation(trained_on, votes[MODEL], *prediction[2:4]), trained_on.by_key
    # For a label edited since the round, the new rules know more than the old votes.
    known = {
        it.key for it in version.scheme.labels if it.key in then and meaning(then[it.key]) == meaning(it)
    }
    labels = {
        key: state
        for key in version.scheme.by_key
        if (state := (predicted if key in known else rules).labels.get(key))
    }
    further = {
        voter: {key: said[key] for key in known & said.keys()}
        for voter, said in unpack_further(trained_on, votes).items()
        if voter not in labellers.names(prediction[4])
    } | said_now
    current = {key for key in known if _details(trained_on, key) == _details(version.scheme, key)}
    findings = [it for it in predicted.findings or () if it.label in current]
    found = {it.label for it in findings}
    findings += [it for it in rules.findings or () if it.label not in found]
    return Suggestion(
        rules, propagate(version.scheme, labels), tuple(findings), further, muted=prediction[5] or {}
    )


def _details(scheme: Scheme, key: str) -> dict[str, object]:
    return {detail: meaning(scheme.detail_types[detail]) for detail in scheme.by_key[key].details}


def meaning(asked: Keyed | None) -> dict[str, object] | None:
    """The fields whose edit makes a round's votes out of date."""
    return asked.model_dump(exclude={"title", "definition", "codes", "details"}) if asked else None


def findings_for_item(scheme: Scheme, item: QueueItem, suggestion: Suggestion) -> tuple[Finding, ...]:
    """As with entities, gold that was imported, or that lacks a new detail, is the start."""
    keys = item.detailed(scheme)
    by_label = {key: [it for it in suggestion.findings if it.label == key] for key in keys}
    found = by_label.copy()
    verdicts = item.report.verdicts.filter(annotation__has_key="findings").exclude(item=item)
    for verdict in () if item.blind else consensus.in_order(verdicts):
        then, said = scheme_of(verdict.version_id), verdict.annotation
        for key in (key for key in keys if key in then.detailed and key in said.labels):
            own = under(scheme, [it for it in said.findings or () if it.label == key])
            new = {*scheme.detailed[key].details} - {*then.detailed[key].details}
            if own and (new or verdict.source == GoldSource.IMPORT):
                by_label[key] = [_completed(it, twin, new) for it, twin in paired(own, found[key]) if it]
            else:
                by_label[key] = found[key]
    return tuple(it for own in by_label.values() for it in own)


def _completed(gold: Finding, suggested: Finding | None, new: set[str]) -> Finding:
    """With the suggestion's words where it has none, and its values for details that nobody was asked for."""
    if suggested is None:
        return replace(gold, asked=None)
    added = suggested.only(new | {key for key in suggested.details if not gold.was_asked(key)} - {AXES})
    details = {**added.details, **gold.details}
    same = {
        key: it for key, it in suggested.evidence.items() if suggested.details.get(key) == details.get(key)
    }
    ranges, evidence = gold.ranges or suggested.ranges, {**same, **gold.evidence}
    return Finding(gold.label, gold.state, ranges, details, None, evidence, added.probabilities)
