import io
import re
from collections import Counter
from functools import cache

import pytest

from mlcore.annotation import agreeing
from mlcore.formats import ReadOptions, read_records, record_json, write_jsonl
from mlcore.rules import RuleLabeler
from mlcore.rules.entities import SpanRules
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, load_scheme, propagate
from mlcore.synthetic import chest_ct_reports, chest_xray_reports, mammography_reports, ultrasound_reports
from mlcore.synthetic.phrases import parse

GENERATORS = {"chest-xray-en": chest_xray_reports, "breast-surgery-fr": mammography_reports}
each_scheme = pytest.mark.parametrize("name", GENERATORS)


@cache
def reports(name):
    return GENERATORS[name](2000, 1)


def test_a_phrase_gives_each_wording_and_its_labels():
    assert parse("No (mass|(small|) nodule) [CT]. => -mass ?nodule") == (
        ["No mass (CT).", "No small nodule (CT).", "No nodule (CT)."],
        {"mass": ABSENT, "nodule": UNCERTAIN},
    )


@each_scheme
def test_the_seed_decides_the_reports(name):
    generate = GENERATORS[name]

    assert generate(50, 7) == generate(50, 7)
    assert [record.text for record in generate(50, 7)] != [record.text for record in generate(50, 8)]


@each_scheme
def test_the_archive_has_sites_returning_patients_and_repeated_templates(name):
    records = reports(name)

    assert len({record.id for record in records}) == 2000
    assert len({record.site for record in records}) == 5
    assert 1200 < len({record.patient for record in records}) < 1800
    assert Counter(record.text for record in records).most_common(1)[0][1] > 20
    assert all(record.meta == {"synthetic": True} for record in records)


@each_scheme
def test_no_phrase_is_left_unfinished(name):
    assert [record.text for record in reports(name) if re.search(r"[{}|]|=>|  |\.\.| \.", record.text)] == []


@each_scheme
def test_distinct_reports_hardly_repeat(name):
    assert len({record.text for record in GENERATORS[name](2000, 1, distinct=True)}) >= 1995


@each_scheme
def test_labels_are_propagated_and_survive_an_export_and_an_import(name, tmp_path):
    scheme, records, out = load_scheme(name), reports(name), io.BytesIO()
    write_jsonl(map(record_json, records), out)
    (tmp_path / "a.jsonl").write_bytes(out.getvalue())

    assert read_records([tmp_path / "a.jsonl"], ReadOptions(gold=True), scheme) == records
    assert all(propagate(scheme, record.labels) == record.labels for record in records)


def test_each_chest_label_has_examples():
    present = Counter(
        key for record in reports("chest-xray-en") for key in record.labels if record.labels[key] == PRESENT
    )

    assert [key for key in load_scheme("chest-xray-en").by_key if present[key] < 5] == []


def test_a_side_goes_with_surgery_and_only_with_it():
    found = {(record.labels["surgery"], record.labels.get("side")) for record in reports("breast-surgery-fr")}

    assert found == {(ABSENT, None), (PRESENT, "left"), (PRESENT, "right"), (PRESENT, "both")}


@each_scheme
def test_the_rules_get_most_reports_right_and_leave_some_to_learn(name):
    labeler = RuleLabeler(load_scheme(name))

    def present(labels):
        return {key for key, state in labels.items() if state == PRESENT}

    right = sum(
        present(labeler.label(record.text).labels) == present(record.labels) for record in reports(name)
    )

    assert 0.6 < right / 2000 < 0.98


def test_ultrasound_reports_mark_every_type_and_leave_the_rules_something_to_miss():
    scheme, records = load_scheme("radiology-entities-es"), ultrasound_reports(200)
    rules = SpanRules(scheme)
    gold = {(record.id, span) for record in records for span in record.spans}
    found = {(record.id, entity.span) for record in records for entity in rules.find(record.text)}

    assert records == ultrasound_reports(200)
    assert {span.label for _, span in gold} == set(scheme.span_types)
    assert any(len(span.ranges) > 1 for _, span in gold)
    assert not any(set("<>~{|") & set(record.text) or record.labels is not None for record in records)
    assert 0.8 < len(gold & found) / len(gold) < 0.97


def test_ct_findings_are_valid_and_a_patients_nodules_carry_over():
    scheme, records = load_scheme("chest-ct-en"), chest_ct_reports(300, seed=1)
    assert records == chest_ct_reports(300, seed=1)
    sizes, compared = {}, 0
    for record in records:
        assert agreeing(scheme, record.labels, record.findings) == record.findings
        for finding in record.findings:
            assert finding.details.keys() <= {*scheme.by_key[finding.label].details, "axes"}
            if finding.label == "nodule":
                words = {record.text[start:end] for start, end in finding.ranges}
                assert words <= {"nodule", "nodular opacity", "opacity"}
                nodule = record.patient, finding.details["side"], finding.details["zone"]
                if "prior_size" in finding.details:
                    assert finding.details["prior_size"] == sizes[nodule]
                    compared += 1
                sizes[nodule] = finding.details["size"]
    assert compared > 20
