"""Figures of findings and numbers, on reports few enough to count by hand."""

from dataclasses import replace

import pytest

from mlcore.annotation import Annotation
from mlcore.evaluation import FindingSample, evaluate_findings
from mlcore.scheme import parse_scheme
from tests.support.findings import CT, nodule


def said(*findings, **labels):
    return Annotation({"nodule": "present" if findings else "absent"} | labels, findings=findings)


def counts(scores):
    return scores.examples, scores.predicted, scores.correct


def scored(gold, predicted, **more):
    return evaluate_findings(FindingSample(CT, [gold], [predicted], **more))


def test_swapped_sizes_are_right_for_the_report_and_wrong_for_the_findings():
    here, there = [(0, 6)], [(20, 26)]
    gold = said(nodule(ranges=here, size=4), nodule(ranges=there, size=9))
    size = scored(gold, said(nodule(ranges=here, size=9), nodule(ranges=there, size=4))).labels["nodule"]
    assert counts(size.findings) == (2, 2, 2)
    assert counts(size.details["size"].by_finding) == (2, 2, 0)
    assert counts(size.details["size"].by_report) == (2, 2, 2)


def test_findings_without_ranges_are_paired_by_their_details():
    gold = said(nodule(side="left", size=4), nodule(side="right", size=9))
    overall = scored(gold, said(nodule(side="right", size=9), nodule(side="left", size=5), nodule())).overall
    assert (counts(overall.findings), counts(overall.overall.by_finding)) == ((2, 3, 2), (4, 4, 3))


def test_both_sides_are_left_and_right_for_the_report():
    side = scored(said(nodule(side="both")), said(nodule(side="left"))).labels["nodule"].details["side"]
    assert (counts(side.by_report), counts(side.by_finding)) == ((2, 1, 1), (1, 1, 0))


@pytest.mark.parametrize(
    "gold",
    [
        Annotation({"nodule": "present"}),
        Annotation({"nodule": "present"}, findings=()),
        Annotation({"effusion": "absent"}, findings=()),
        said(replace(nodule(), asked=frozenset())),
    ],
)
def test_what_nobody_looked_for_is_not_counted(gold):
    assert counts(scored(gold, said(nodule(size=4))).overall.overall.by_finding) == (0, 0, 0)


def test_a_detail_added_after_the_reading_is_not_counted_in_normal_reports_either():
    before = parse_scheme("name: ct\nlabels: [{key: nodule, details: [side]}]")
    details = scored(said(), said(nodule(side="left", size=4)), read_under=[before]).labels["nodule"].details
    assert (counts(details["side"].by_finding), counts(details["size"].by_finding)) == ((0, 1, 0), (0, 0, 0))


def test_a_number_is_scored_where_it_was_given_or_left_empty():
    gold = [said(lvef="55"), said(lvef="40"), replace(said(), left_empty=frozenset(["lvef"])), said()]
    numbers = evaluate_findings(FindingSample(CT, gold, [said(lvef="55")] * 4)).numbers
    assert counts(numbers["lvef"]) == (2, 3, 1)


def test_the_rules_are_scored_beside_the_model_with_intervals():
    gold = [said(nodule(size=size)) for size in range(1, 41)]
    rules = [*gold[:20], *[said(nodule(size=99))] * 20]
    f1 = evaluate_findings(FindingSample.of(CT, gold, gold, rules)).overall.overall.by_finding.f1
    assert (f1.model.value, f1.rules.value, f1.difference.value) == (1, 0.5, 0.5)
    assert 0.3 < f1.rules.low < 0.4 < 0.6 < f1.rules.high < 0.7
