"""Findings and numbers on the evaluation pages, in the model card, and from exported files."""

import json
import re
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command

from annotator.models import QueueItem, Reason
from annotator.selectors.evaluation import automatic_labels, finding_scores
from annotator.services.reading import queue
from mlcore.formats import ReadOptions, read_records, record_json
from mlcore.predictions import label_with_rules
from mlcore.records import TEST, Record
from mlcore.scheme import parse_scheme
from tests.support.findings import CT, CT_YAML, nodule, read
from tests.support.lab import Lab
from tests.web.test_evaluation import PAGES, page, run


def reports(name, count, **fields):
    """Each fourth has another size in the gold than in its text."""
    return [
        Record(
            f"{name}{n}",
            f"A {n + 3} mm left nodule. LVEF {n + 30}%. Study {name}.",
            labels=CT.defaults() | {"nodule": "present", "lvef": str(n + 30)},
            findings=(nodule(side="left", size=n + 3 + (n % 4 == 0) * 50),),
            **fields,
        )
        for n in range(count)
    ]


def unread(records):
    return [replace(it, labels=None, findings=None) for it in records]


@pytest.fixture
def ct(db):
    lab = Lab(scheme=CT)
    lab.add(reports("held", 20, split=TEST) + unread(reports("pool", 10)))
    run(lab)
    return lab


def test_each_detail_is_scored_on_the_page_and_in_the_model_card(ct):
    scores = finding_scores.of_round(ct.project.current_round).evaluation
    size = scores.labels["nodule"].details["size"].by_finding
    assert (size.examples, size.correct, size.f1.rules.value) == (20, 15, 0.75)
    assert scores.numbers["lvef"].f1.model.value == 1
    assert re.search(r"Nodule: Size</th>.*?0\.750", page(ct, "details/"), re.DOTALL)
    assert "Ejection fraction" in page(ct, "details/?by=report")
    card = ct.client(ct.ada).get(ct.url("evaluation/model-card/1/")).content.decode()
    assert "| Nodule: Size | 20 | 0.750" in card
    for path in PAGES:
        page(ct, path)


def test_a_project_of_one_number_has_its_scores(db):
    lab = Lab(
        scheme=parse_scheme("name: echo\nlabels: [{key: lvef, kind: number, unit: '%', terms: [LVEF]}]")
    )
    lab.add([Record(str(n), f"LVEF {n}%.", labels={"lvef": str(n)}, split=TEST) for n in range(30, 40)])
    lab.add([Record("unread", "LVEF 60%.")])
    round_ = run(lab, size=1)
    assert "1.000" in page(lab)
    for address in (round_.get_absolute_url(), lab.url(), *(lab.url(f"evaluation/{it}") for it in PAGES)):
        assert lab.client(lab.ada).get(address).status_code == 200


def test_the_audit_counts_a_wrong_size_and_a_number_that_is_not_there(ct):
    report = ct.project.reports.get(external_id="pool1")
    queue.add(ct.project, [QueueItem(report=report, round=ct.project.current_round, reason=Reason.AUDIT)])
    read(ct, ct.rosa, nodule(side="left", size=8))
    (audited,) = automatic_labels.of_project(ct.project).wrong
    assert [(label.key, *answers) for label, *answers in audited.errors] == [
        ("nodule", "left, size 4 mm", "left, size 8 mm"),
        ("lvef", "31%", ""),
    ]


def test_files_are_scored_as_the_page_scores_them(tmp_path):
    empty = Record("none", "LVEF 20%.", labels=CT.defaults(), findings=(), left_empty=frozenset(["lvef"]))
    gold, predicted, scheme = (tmp_path / name for name in ("gold.jsonl", "predicted.jsonl", "ct.yaml"))
    gold.write_text("".join(json.dumps(record_json(it)) + "\n" for it in [*reports("held", 20), empty]))
    assert read_records([gold], ReadOptions(gold=True), CT)[-1] == empty
    scheme.write_text(CT_YAML)
    labelled = label_with_rules(CT, read_records([gold], ReadOptions(), CT))
    predicted.write_text("".join(json.dumps(line) + "\n" for line in labelled))

    def output(*flags):
        call_command("evaluate", gold, predicted, *flags, scheme=scheme, stdout=(out := StringIO()))
        return out.getvalue()

    scores = json.loads(output("--json"))["findings"]
    assert scores["labels"]["nodule"]["details"]["size"]["by_finding"]["f1"]["model"]["value"] == 0.75
    assert (scores["numbers"]["lvef"]["predicted"], scores["numbers"]["lvef"]["correct"]) == (21, 20)
    assert re.search(r"Nodule: Size +20 +20 +15 ", output())
