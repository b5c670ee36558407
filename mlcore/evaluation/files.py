"""Joins a file of gold with a file of predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.evaluation.sample import NOT_ASSESSED, Labels, Sample
from mlcore.formats import ReadOptions, preview, read_labels, read_records
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme, propagate
from mlcore.text import language

_MOST_NAMED = 10


@dataclass(frozen=True)
class Joined:
    sample: Sample
    # Gold ids that lack a prediction.
    missing: list[str]
    # Keys of the labels that the gold assesses and the predictions never do.
    unanswered: list[str]


def join_files(gold_path: Path, predictions_path: Path, scheme: Scheme) -> Joined:
    """The reports that both files label, in the order of their ids. Gold with texts brings in the rules."""
    gold = {record.id: record for record in _read_gold(gold_path, scheme) if record.labels}
    if not gold:
        raise Refusal(f"{gold_path.name} holds no labels. Give the gold first, then the predictions.")
    predicted = read_labels(predictions_path, scheme)
    records = [gold[id_] for id_ in sorted(gold) if id_ in predicted]
    missing = [id_ for id_ in gold if id_ not in predicted]
    if not records:
        raise Refusal(
            f"{predictions_path.name} has labels for none of the gold's ids: {named(missing)}. "
            "Label the same reports, and keep their ids."
        )
    truth = [propagate(scheme, record.labels or {}) for record in records]
    answers = [propagate(scheme, predicted[record.id]) for record in records]
    patients = [record.patient for record in records]
    sample = Sample.of(scheme, truth, answers, _rule_labels(scheme, records), patients=patients)
    return Joined(sample, missing, _unanswered(sample))


def named(ids: Sequence[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return ", ".join(ids[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _unanswered(sample: Sample) -> list[str]:
    is_never = (sample.gold != NOT_ASSESSED).any(axis=0) & (sample.predicted == NOT_ASSESSED).all(axis=0)
    return list(compress(sample.scheme.by_key, is_never))


def _read_gold(path: Path, scheme: Scheme) -> list[Record]:
    options = ReadOptions(gold=True, code_page=language(scheme.language).code_page)
    if "text" in preview(path, options).roles:
        return read_records([path], options, scheme)
    return [Record(id_, "", labels=labels) for id_, labels in read_labels(path, scheme).items()]


def _rule_labels(scheme: Scheme, records: Sequence[Record]) -> list[Labels] | None:
    if not records[0].text:
        return None
    rules = RuleLabeler(scheme)
    return [rules.label(record.text).labels for record in records]
