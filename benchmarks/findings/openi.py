"""F1 of (label, detail, value) on Open-i's coded qualifiers: the rules alone, and the model.

    python -m benchmarks.findings.openi [--readings 100 400] [--folds]

`--folds` scores the training split by cross-validation and leaves the test split alone. Tune with that.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlcore.annotation import Annotation
from mlcore.evaluation import FindingSample, evaluate_findings, wording
from mlcore.formats import ReadOptions, read_records
from mlcore.loop import RoundSettings, train
from mlcore.records import TEST, Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme, build_scheme

FOLDS = 4
# A few terms each, as a user would type them, and the details that the corpus has codes for.
LABELS = {
    "effusion": (["effusion", "pleural fluid"], ["side", "degree"]),
    "atelectasis": (["atelectasis", "atelectatic", "collapse"], ["side", "zone"]),
    "nodule": (["nodule", "nodular (opacity|density)"], ["side", "zone"]),
    "infiltration": (["infiltrate", "infiltration"], ["side", "zone"]),
    "cardiomegaly": (
        ["cardiomegaly", "enlarged (heart|cardiac)", "cardiac enlargement", "heart ... enlarged"],
        ["degree"],
    ),
}


def plain_scheme() -> Scheme:
    labels = [{"key": key, "kind": "flag", "terms": it[0], "details": it[1]} for key, it in LABELS.items()]
    return build_scheme({"name": "openi-details", "labels": labels})


def learned(
    scheme: Scheme, pool: Sequence[Record], test: Sequence[Record], readings: int
) -> list[Annotation]:
    """From that many reports of the pool, drawn at random."""
    read = set(np.random.default_rng(0).permutation(len(pool))[:readings].tolist())
    known = [it if at in read else replace(it, labels=None, findings=None) for at, it in enumerate(pool)]
    return train(scheme, known, RoundSettings()).annotate([record.text for record in test])


def show(title: str, scheme: Scheme, test: Sequence[Record], said: Sequence[Annotation]) -> None:
    gold = [record.annotation or Annotation() for record in test]
    scores = evaluate_findings(FindingSample(scheme, gold, said))
    assert scores.overall
    each = ", ".join(
        f"{key} {wording.value(it.overall.by_report.f1.model)}" for key, it in scores.labels.items()
    )
    overall = scores.overall.overall.by_report
    shares = (
        f"precision {wording.value(overall.precision.model)}, recall {wording.value(overall.recall.model)}"
    )
    print(f"{title}: F1 {wording.in_full(overall.f1.model)}, {shares} ({each})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds openi-details.jsonl")
    parser.add_argument("--readings", type=int, nargs="*", default=[], help="also train on so few")
    parser.add_argument("--folds", action="store_true")
    options, scheme = parser.parse_args(), plain_scheme()
    records = read_records([options.data / "openi-details.jsonl"], ReadOptions(gold=True), scheme)
    pool = [record for record in records if record.split != TEST]
    splits = [(pool, [record for record in records if record.split == TEST])]
    if options.folds:
        splits = [
            ([it for at, it in enumerate(pool) if at % FOLDS != n], pool[n::FOLDS]) for n in range(FOLDS)
        ]
    test, rules = [record for _, held in splits for record in held], RuleLabeler(scheme)
    show("Rules", scheme, test, [rules.label(record.text).annotation for record in test])
    for readings in (*options.readings, len(pool)):
        said = [it for known, held in splits for it in learned(scheme, known, held, readings)]
        show(f"Model, {min(readings, len(splits[0][0])):,} readings", scheme, test, said)


if __name__ == "__main__":
    main()
