"""Findings and numbers in files."""

import io
import json

import pytest
import xlsxwriter

from mlcore.annotation import Finding
from mlcore.deidentify import Deidentifier
from mlcore.formats import WRITERS, ExportLayout, ReadOptions, read_annotations, read_records, record_json
from mlcore.predictions import label_with_rules
from mlcore.records import Record
from tests.support.nodules import CT, gold, nodule


@pytest.fixture
def scheme():
    return CT


def lines(*records):
    return "\n".join(json.dumps({"id": "1", "text": "A nodule."} | it) for it in records)


def test_findings_alone_answer_their_labels_and_a_missing_key_answers_nothing(read):
    given = [{"label": "Nodule", "details": {"size": "0,9 x 0,6 cm", "side": "Left"}}]
    content = lines(
        {"findings": given}, {"id": "2", "findings": []}, {"id": "3", "labels": {"nodule": "yes"}}
    )

    listed, none, unseen = read(content, "in.jsonl", gold=True)

    assert listed.findings == (nodule(9, axes=(9, 6)),)
    assert listed.labels == {"nodule": "present", "effusion": "unmentioned", "follow_up": "unmentioned"}
    assert (none.findings, none.labels["nodule"], unseen.findings) == ((), "unmentioned", None)
    assert [(it.findings, it.meta) for it in read(content, "in.jsonl")] == [(None, {})] * 3


def test_what_cannot_be_taken_is_said(save):
    path, remarks = save(lines({"labels": {"effusion": "present"}, "findings": []}), "in.jsonl"), []

    (unlisted,) = read_records([path], ReadOptions(gold=True), CT, remarks=remarks)
    (plain,) = read_records([path], ReadOptions(gold=True), remarks=remarks)

    assert (unlisted.findings, plain.findings) == ((Finding("effusion", asked=frozenset()),), None)
    assert "count as not assessed" in remarks[0]
    assert "Findings are left out" in remarks[1]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"labels": {"nodule": "absent"}, "findings": [{"label": "nodule"}]}, "but 'nodule' is absent"),
        (
            {"labels": {"nodule": "present"}, "findings": [{"label": "nodule", "state": "uncertain"}]},
            "are unc",
        ),
        (
            {"findings": [{"label": "nodule", "details": {"size": -3}}]},
            "Finding 1: 'size': -3 mm is negative",
        ),
        ({"findings": [{"label": "nodule", "ranges": [[2, 80]]}]}, "not within the report"),
        ({"findings": {"label": "nodule"}}, "must be a list"),
        ({"findings": "[{'label': 'nodule'}]"}, "must be a list"),
        ({"labels": {"ef": "55 kg"}}, "not a unit that fits"),
        ({"findings": [{"label": "nodule", "details": {"size": 4}}]}, "another set of findings"),
    ],
)
def test_a_fault_is_refused_with_its_place(refusal, record, cause):
    message = refusal(lines({"findings": [{"label": "nodule"}]}, record), "in.jsonl", gold=True)
    assert message.startswith("in.jsonl, line 2: ")
    assert cause in message


def test_ranges_and_evidence_stay_on_their_words(read):
    text = "  Patient: John Smith\r\nCafe\u0301.\r\nLeft nodule."
    left, word = ([text.index(it), text.index(it) + len(it)] for it in ("Left", "nodule"))
    given = {
        "label": "nodule",
        "ranges": [[float(word[0]), str(word[1])]],
        "details": {"side": "left"},
        "evidence": {"side": [left]},
    }
    (stored,) = read(lines({"text": text, "findings": [given]}), "in.jsonl", gold=True)
    hidden = Deidentifier(b"secret").record(stored)

    assert "Smith" not in hidden.text
    for record in stored, hidden:
        (found,) = record.findings
        assert [record.text[a:b] for a, b in (*found.evidence["side"], *found.ranges)] == ["Left", "nodule"]


def test_a_table_may_spell_numbers_as_people_do_and_keep_a_section_called_findings(read):
    table = "id;text;findings;Ejection fraction\n1;A;Clear.;55\n2;B;;55 %\n3;C;;5,5\n4;D;;NA\n"
    table += "5;E;;-1\n6;F;;5.5E+01\n"
    found = read(table, gold=True)
    assert [it.labels and it.labels["ef"] for it in found] == ["55", "55", "5.5", None, "-1", "55"]
    assert found[0].meta == {"findings": "Clear."}


def test_a_workbooks_percentage_is_the_number_that_it_shows(read):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["id", "text", "ef"])
        for row, (value, style) in enumerate([(0.55, 9), (0.575, "0.0%"), (60, 0)], 1):
            sheet.write_row(row, 0, [f"r{row}", "The heart is normal."])
            sheet.write_number(row, 2, value, book.add_format({"num_format": style}))
    assert [it.labels["ef"] for it in read(out.getvalue(), "in.xlsx", gold=True)] == ["55", "57.5", "60"]


@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx", "label-studio", "doccano", "prodigy"])
def test_a_format_brings_findings_and_numbers_back_or_says_that_it_cannot(read, name):
    given = [gold("1", nodule(9, axes=(9, 6)), nodule(4.5), ef="55.5", lung="present"), gold("2", ef="0")]
    layout, out = ExportLayout(CT, ("id", "text", "labels", "findings"), by_people=True), io.BytesIO()
    WRITERS[name].write((record_json(it, scheme=CT) for it in given), out, layout)

    back = read(out.getvalue(), f"out{WRITERS[name].suffix}", gold=True)

    assert [it.labels for it in back] == [it.labels for it in given]
    is_lost = "findings" in WRITERS[name].losses(layout)
    assert [it.findings for it in back] == [None if is_lost else it.findings for it in given]


def test_labelled_reports_can_be_read_again_with_or_without_their_texts(save):
    (labelled,) = label_with_rules(CT, [Record("1", "Left nodule.")])
    for fields in labelled, {key: it for key, it in labelled.items() if key != "text"}:
        (found,) = read_annotations(save(json.dumps(fields), "out.jsonl"), CT)["1"].findings
        assert (found.label, found.ranges) == ("nodule", ((5, 11),))
