"""Joins a file of gold with a file of predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from mlcore.annotation import NOT_ASSESSED, Annotation, Floats, answers_of
from mlcore.errors import Refusal
from mlcore.evaluation.entity_scores import EntitySample
from mlcore.evaluation.finding_scores import FindingSample, assesses_findings
from mlcore.evaluation.relation_scores import RelationSample
from mlcore.evaluation.sample import Labels, Sample
from mlcore.extract.baseline import beside_the_rules
from mlcore.formats import ReadOptions, preview, read_annotations, read_records
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_relations import RelationReader
from mlcore.formats.gold_spans import SpanReader
from mlcore.formats.repeats import conflict
from mlcore.formats.table import Table
from mlcore.predictions.export_columns import (
    read_further_votes,
    read_not_held_out,
    read_weights,
    row_cells,
    weights_of,
)
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme, propagate
from mlcore.text import language

_MOST_NAMED = 10


@dataclass(frozen=True)
class Joined:
    """A file of gold beside a file of predictions, ready to score."""

    # The gold that has a prediction, in the order of its ids.
    records: list[Record]
    # Each holds the reports for which both files have that kind of answer.
    sample: Sample
    entities: EntitySample
    # Gold ids that lack a prediction of their labels, or of their spans.
    missing: list[str]
    # Keys of the labels that the gold assesses and the predictions never do.
    unanswered: list[str]
    # A sentence about each span that was mended or left out.
    remarks: list[str]
    # How many gold records have a weight, whether or not it was used.
    with_weight: int = 0
    # Ids of the weighted records that cannot test the model.
    not_held_out: Sequence[str] = ()
    # None where the gold has neither findings nor numbers.
    findings: FindingSample | None = None
    # None where no report has relations in both files.
    relations: RelationSample | None = None
    # Ids of the gold with relations whose predicted spans come without any.
    unlinked: Sequence[str] = ()


def join_files(gold_path: Path, predictions_path: Path, scheme: Scheme, *, held_out: bool = False) -> Joined:
    """The reports that both files answer. Gold with texts brings in the rules.

    Weights count if every record has one. `held_out` keeps only those that do: a project's evaluation set.
    """
    options, remarks = ReadOptions(gold=True, code_page=language(scheme.language).code_page), list[str]()
    gold = [
        it
        for it in _read_gold(gold_path, scheme, options, remarks)
        if _has_labels(it) or it.spans is not None
    ]
    wanted = " or ".join(compress(["labels", "spans"], [scheme.labels, scheme.spans]))
    if not gold:
        raise Refusal(
            f"{gold_path.name} holds no {wanted}. Give the gold first, then the predictions."
            + (" Gold spans need their texts." if scheme.spans else "")
        )
    weights = read_weights(gold_path, strict=held_out)
    weighted = [record for record in gold if record.id in weights]
    if held_out and not weighted:
        raise Refusal(
            f"No record of {gold_path.name} has a weight, so it holds no evaluation set. "
            "Export a project's gold once evaluation reports are read, or leave out --held-out."
        )
    gold, weights = (weighted, weights) if held_out or len(weighted) == len(gold) else (gold, {})
    unfit = sorted(read_not_held_out(predictions_path) & weights.keys()) if weights else []
    gold = [record for record in gold if record.id not in unfit]
    if not gold:
        raise Refusal(
            "The round that made these predictions had not labelled the evaluation reports, or had trained "
            "on them. Run a round and export again."
        )
    texts = {record.id: record.text for record in gold if record.spans is not None}
    said = read_annotations(predictions_path, scheme) if any(map(_has_labels, gold)) else {}
    labels = {report_id: annotation.labels for report_id, annotation in said.items()}
    spans = read_predicted_marks(predictions_path, scheme, texts, options, remarks) if texts else {}
    missing = [
        it.id
        for it in gold
        if (_has_labels(it) and it.id not in labels) or (it.id in texts and it.id not in spans)
    ]
    gold.sort(key=lambda record: record.id)
    labelled = [record for record in gold if _has_labels(record) and record.id in labels]
    marked = [record for record in gold if record.id in spans]
    if not labelled and not marked:
        raise Refusal(
            f"{predictions_path.name} has {wanted} for none of the gold's ids: {named(missing)}. "
            "Label the same reports, and keep their ids."
        )
    scored = {record.id for record in (*labelled, *marked)}
    ids = [record.id for record in labelled]
    further = read_further_votes(predictions_path, ids)
    sample = _label_sample(scheme, labelled, labels, further, weights_of(ids, weights))
    entities, relations = _marked_samples(scheme, marked, spans, weights)
    unlinked = [it.id for it in marked if it.relations is not None and spans[it.id].relations is None]
    # Without span types no span is scored, so none is faulty.
    faults = remarks if scheme.spans else []
    records = [it for it in gold if it.id in scored]
    findings = _finding_sample(scheme, labelled, said, weights)
    unanswered = _unanswered(sample)
    return Joined(
        records,
        sample,
        entities,
        missing,
        unanswered,
        faults,
        len(weighted),
        unfit,
        findings,
        relations,
        unlinked if scheme.relations else (),
    )


def _has_labels(record: Record) -> bool:
    return bool(record.labels or record.left_empty)


def _finding_sample(
    scheme: Scheme, gold: Sequence[Record], said: Mapping[str, Annotation], weights: Mapping[str, float]
) -> FindingSample | None:
    pairs = [(it, true) for it in gold if (true := it.annotation) and assesses_findings(scheme, true)]
    if not pairs:
        return None
    records, truth = zip(*pairs, strict=True)
    rules = RuleLabeler(scheme)
    return FindingSample.of(
        scheme,
        truth,
        [said[record.id] for record in records],
        [rules.label(record.text).annotation for record in records] if records[0].text else None,
        weights=weights_of([record.id for record in records], weights),
        patients=[record.patient for record in records],
    )


def _label_sample(
    scheme: Scheme,
    gold: Sequence[Record],
    predicted: Mapping[str, Labels],
    further: Mapping[str, Sequence[Mapping[str, str | None]]],
    weights: Floats | None,
) -> Sample:
    truth = [record.labels or {} for record in gold]
    # A project's gold is propagated already, each answer under the scheme that its reader saw.
    if weights is None:
        truth = [propagate(scheme, labels) for labels in truth]
    answers = [propagate(scheme, predicted[record.id]) for record in gold]
    rules, patients = _rule_labels(scheme, gold), [it.patient for it in gold]
    known = [answers_of(labels, it.left_empty) for labels, it in zip(truth, gold, strict=True)]
    return Sample.of(scheme, known, answers, rules, further=further, weights=weights, patients=patients)


def named(ids: Sequence[str]) -> str:
    """The first few ids, for a message."""
    more = len(ids) - _MOST_NAMED
    return ", ".join(ids[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _unanswered(sample: Sample) -> list[str]:
    is_never = (sample.gold != NOT_ASSESSED).any(axis=0) & (sample.predicted == NOT_ASSESSED).all(axis=0)
    return list(compress(sample.scheme.by_key, is_never))


def _read_gold(path: Path, scheme: Scheme, options: ReadOptions, remarks: list[str]) -> list[Record]:
    if "text" in preview(path, options).roles:
        return read_records([path], options, scheme, remarks=remarks)
    return [Record(id_, "").with_annotation(said) for id_, said in read_annotations(path, scheme).items()]


def _rule_labels(scheme: Scheme, records: Sequence[Record]) -> list[Labels] | None:
    if not (records and records[0].text):
        return None
    rules = RuleLabeler(scheme)
    return [rules.label(record.text).labels for record in records]


def read_predicted_marks(
    path: Path, scheme: Scheme, texts: Mapping[str, str], options: ReadOptions, remarks: list[str]
) -> dict[str, Annotation]:
    """Spans and relations, for the reports in `texts`. Without the file's own, offsets count in those."""
    if "text" not in preview(path, options).roles:
        return _without_texts(path, scheme, texts, remarks)
    found: dict[str, Annotation] = {}
    for record in read_records([path], options, scheme, remarks=remarks):
        if record.spans is None or record.id not in texts:
            continue
        if record.text != texts[record.id]:
            raise Refusal(
                f"{path.name} has another text than the gold for the id '{record.id}', "
                "so their offsets cannot be compared. Label the gold file itself."
            )
        found[record.id] = Annotation(spans=record.spans, relations=record.relations)
    return found


def _without_texts(
    path: Path, scheme: Scheme, texts: Mapping[str, str], remarks: list[str]
) -> dict[str, Annotation]:
    def columns_of(table: Table) -> list[str]:
        columns = GoldColumns(table.columns, scheme, [])
        return [columns.spans, columns.relations if scheme.relations else ""]

    spans, links = SpanReader(scheme), RelationReader(scheme)
    found, places = dict[str, Annotation](), dict[str, str]()
    for place, report_id, (span_cell, link_cell) in row_cells(path, columns_of):
        if report_id not in texts:
            continue
        try:
            marked = spans.read(span_cell, texts[report_id], texts[report_id])
            said = Annotation(spans=marked.spans, relations=links.read(link_cell, marked))
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}") from None
        remarks += [f"{place}: {fault}." for fault in marked.faults]
        if marked.spans is not None:
            places.setdefault(report_id, place)
            if found.setdefault(report_id, said) != said:
                raise conflict(report_id, "set of spans", places[report_id], place)
    return found


def _marked_samples(
    scheme: Scheme, gold: Sequence[Record], predicted: Mapping[str, Annotation], weights: Mapping[str, float]
) -> tuple[EntitySample, RelationSample | None]:
    ids = [record.id for record in gold]
    reports = beside_the_rules(scheme, gold, [predicted[it] for it in ids])
    entities = EntitySample.of_reports(scheme.span_types, reports, weights_of(ids, weights))
    if not (linked := {id_: it for id_, it in zip(ids, reports, strict=True) if it.is_linked}):
        return entities, None
    own_weights = weights_of(list(linked), weights)
    return entities, RelationSample.of_reports(scheme.relation_types, list(linked.values()), own_weights)
