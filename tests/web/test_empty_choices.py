"""A choice that a reader leaves empty is an answer: in the best labels, in search, in files and in scores."""

import json
from io import BytesIO

import pytest

from annotator.selectors import search
from annotator.selectors.evaluation import label_scores
from annotator.selectors.export.export_file import Export
from mlcore.evaluation import label_counts
from mlcore.formats import ReadOptions, read_records
from mlcore.predictions import join_files
from mlcore.records import TEST, Record
from mlcore.scheme import parse_scheme
from tests.support.lab import Lab
from tests.web.test_evaluation import run

SCHEME = parse_scheme("""
name: screening
labels:
  - {key: nodule, terms: [nodule]}
  - {key: side, kind: choice, parent: nodule, options: {left: [left], right: [right]}}
  - {key: rads, kind: choice, ordered: true, terms: [Lung-RADS], options: ["1", "2", "3"]}
""")


def exported(lab, path, *how):
    Export(*how).write(lab.project, lab.project.reports.included(), out := BytesIO())
    path.write_bytes(out.getvalue())
    return path


@pytest.fixture
def lab(db):
    lab = Lab(scheme=SCHEME)
    lab.queue([Record("read", "Nodule. Lung-RADS 3 is for screening."), Record("clear", "Lung-RADS 1.")])
    lab.read(lab.rosa, nodule="present")
    lab.read(lab.rosa, rads="1")
    return lab


def test_it_outranks_the_model_in_the_best_labels_and_in_search(lab, tmp_path):
    lab.add([Record("unread", "Lung-RADS 3.")])
    run(lab, size=0)

    best = exported(lab, tmp_path / "labels.jsonl", "labels").read_text().splitlines()
    assert [json.loads(it)["labels"].get("rads") for it in best] == [None, "1", "3"]
    found = search.find(lab.ada, search.Query(label="rads", state="3"))
    assert [it.external_id for it in found] == ["unread"]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_it_comes_back_from_a_file_where_its_parent_is_present(lab, tmp_path, format):
    path = exported(lab, tmp_path / f"gold.{format}", "gold", format)
    other = Lab("other", SCHEME)

    other.add(read_records([path], ReadOptions(gold=True), SCHEME))

    assert [it.annotation.left_empty for it in other.project.gold.order_by("pk")] == [{"rads", "side"}, set()]


def test_an_answer_to_it_is_false_on_the_page_and_in_files(db, tmp_path):
    lab, clear, empty = Lab(scheme=SCHEME), {"nodule": "unmentioned"}, frozenset(["rads"])
    cases = [
        ("Lung-RADS 3.", {"labels": clear | {"rads": "3"}}),
        ("Lung-RADS 3 is for screening.", {"labels": clear, "left_empty": empty}),
        ("Clear.", {"labels": clear, "left_empty": empty}),
        ("Not asked. Lung-RADS 3.", {"labels": clear}),
    ]
    held_out = [Record(str(n), text, split=TEST, **gold) for n, (text, gold) in enumerate(cases * 10)]
    lab.add([*held_out, Record("unread", "A nodule.")])

    scores = label_scores.of_round(run(lab, size=0)).evaluation.overall

    assert (scores.micro_precision.model.value, scores.micro_recall.model.value) == (0.5, 1)
    files = (exported(lab, tmp_path / f"{what}.jsonl", what) for what in ("gold", "predictions"))
    assert label_counts(join_files(*files, SCHEME).sample)["rads", "3"].numbers == (10, 20, 10)
