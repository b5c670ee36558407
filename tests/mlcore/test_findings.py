"""How findings are checked, paired, compared and merged."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.annotation import (
    Annotation,
    Diff,
    Finding,
    Statement,
    agreeing,
    aligned,
    combine,
    implied_labels,
    paired,
    read_findings,
)
from mlcore.errors import Refusal
from mlcore.scheme import BUILT_IN_DETAILS, parse_scheme, propagate

YAML = """
name: s
labels:
  - {key: lesion, details: [side]}
  - {key: nodule, parent: lesion, details: [side, size]}
  - {key: drain, kind: flag, details: [side]}
  - {key: effusion}
"""
SCHEME, WIDER = parse_scheme(YAML), parse_scheme(YAML.replace("side, size", "side, size, zone"))
TEXT = "x" * 40
quick = settings(max_examples=50)


def nodule(start=None, state="present", **details):
    return Finding("nodule", state, () if start is None else ((start, start + 5),), details)


@st.composite
def any_finding(draw):
    label = SCHEME.by_key[draw(st.sampled_from(list(SCHEME.detailed)))]
    details = draw(st.sampled_from([{}, {"side": "left"}, {"side": "right"}]))
    if "size" in label.details:
        details = details | draw(st.sampled_from([{}, {"size": 4.5}, {"size": 9, "axes": (6, 9)}]))
    state = draw(st.sampled_from([it for it in label.assertions if it in label.states]))
    return Finding(
        label.key, state, draw(st.sampled_from([(), ((0, 5),), ((3, 8), (20, 25)), ((30, 40),)])), details
    )


findings = st.lists(any_finding(), max_size=4)
labels = st.fixed_dictionaries({it.key: st.sampled_from(it.states) for it in SCHEME.labels}).map(
    lambda stated: propagate(SCHEME, stated)
)
annotations = st.builds(
    lambda said, found: Annotation(said, findings=agreeing(SCHEME, said, found)), labels, findings
)


def contents(some):
    return Counter(it.content for it in some if it)


def statement(annotation, scheme=SCHEME):
    return Statement(scheme, annotation, frozenset(scheme.by_key))


@quick
@given(labels, findings)
def test_findings_that_agree_imply_their_labels_and_agree_again(said, found):
    agreed = agreeing(SCHEME, said, found)

    implied = propagate(SCHEME, implied_labels(agreed))
    asserted = {key: said[key] for key in SCHEME.detailed if said[key] in ("present", "uncertain")}
    assert {key: implied[key] for key in SCHEME.detailed if key in implied} == asserted
    assert agreeing(SCHEME, said, agreed) == agreed
    # None of a label that is there is lost.
    kept = Counter(replace(it, state="").content for it in agreed)
    assert Counter(replace(it, state="").content for it in found if it.label in asserted) <= kept


@quick
@given(annotations)
def test_what_is_written_is_read_back(said):
    written = json.loads(json.dumps(said.as_json()))

    assert Annotation.from_json(written) == said
    assert read_findings(SCHEME, TEXT, written["findings"], said.labels) == said.findings


def test_findings_are_read_as_people_write_them():
    sent = [
        {"label": "Nodule", "details": {"Side": "LEFT", "size": "1,2 x 0,8 cm"}, "ranges": [[3, 8], [0, 5]]}
    ]

    [found] = read_findings(SCHEME, TEXT, sent, {"nodule": "uncertain"})

    assert found == Finding("nodule", "uncertain", ((0, 8),), {"side": "left", "size": 12, "axes": (12, 8)})


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"label": "effusion"}, "no label 'effusion' with details"),
        ({"state": "absent"}, "must be present or uncertain"),
        ({"ranges": [[0, 41]]}, "not within the report"),
        ({"ranges": [[True, 4]]}, "not within the report"),
        ({"details": {"zone": "upper"}}, "has no detail 'zone'"),
        ({"details": {"side": "up"}}, "is not an option"),
        ({"details": {"size": -1}}, "is negative"),
        ({"details": {"size": "3 kg"}}, "not a unit that fits"),
        ({"details": {"size": float("nan")}}, "is not a number"),
        ({"details": {"size": 5, "axes": [9, 6]}}, "not the largest of its axes"),
    ],
)
def test_a_finding_that_cannot_be_is_refused_by_its_place(fields, fault):
    with pytest.raises(Refusal, match=f"Finding 2: .*{fault}"):
        read_findings(SCHEME, TEXT, [{"label": "nodule"}, {"label": "nodule"} | fields])


def test_findings_pair_by_their_words_and_then_by_their_details():
    first = [nodule(0, size=9), nodule(side="left", size=4), nodule(side="left", size=6)]
    second = [nodule(side="left", size=6), nodule(3, size=4), Finding("drain")]

    assert paired(first, second) == [
        (first[0], second[1]),
        (first[1], None),
        (first[2], second[0]),
        (None, second[2]),
    ]


@quick
@given(st.lists(findings, min_size=1, max_size=3))
def test_each_finding_is_aligned_once_and_within_its_label(authors):
    things = aligned(authors)

    assert [contents(it[at] for it in things) for at in range(len(authors))] == [*map(contents, authors)]
    assert all(len({it.label for it in versions if it}) == 1 for versions in things)


@quick
@given(annotations, annotations)
def test_each_finding_is_either_agreed_or_disputed(first, second):
    diff = Diff([first, second], [SCHEME, SCHEME])

    for at, said in enumerate([first, second]):
        disputed = [it for sides in diff.findings.values() for it in sides[at]]
        assert contents([*diff.agreed.findings, *disputed]) == contents(said.findings)
    assert bool(diff.findings) == (contents(first.findings) != contents(second.findings))


def test_words_the_order_of_axes_and_a_detail_that_one_was_not_asked_are_no_difference():
    said = {"lesion": "present", "nodule": "present"}
    before = Annotation(said, findings=(nodule(size=9, axes=(9, 6)),))
    after = Annotation(said, findings=(nodule(0, size=9, axes=(6, 9), zone="upper"),))

    diff = Diff([before, after], [SCHEME, WIDER])

    assert not diff
    assert diff.agreed.findings == (
        replace(nodule(0, size=9, axes=(6, 9)), asked=frozenset(["side", "size"])),
    )
    assert Diff([before, replace(before, findings=before.findings * 2)], [SCHEME, SCHEME])


@quick
@given(annotations, annotations)
def test_a_later_whole_reading_replaces_the_earlier_findings(first, second):
    combined = combine([statement(first), statement(second)])

    assert contents(combined.findings) == contents(second.findings)


def test_later_labels_alone_keep_drop_or_hedge_the_findings():
    first = statement(Annotation({"nodule": "present"}, findings=(nodule(size=9),)))

    def after(*later):
        said = (statement(Annotation(it), WIDER) for it in later)
        return [(it.state, it.details, it.was_asked("zone")) for it in combine([first, *said]).findings]

    assert after({"effusion": "absent"}) == after({"nodule": "present"}) == [("present", {"size": 9}, False)]
    assert after({"nodule": "uncertain"}) == [("uncertain", {"size": 9}, False)]
    assert after({"lesion": "absent"}) == []
    assert after({"nodule": "absent"}, {"nodule": "present"}) == [("present", {}, False)]


@pytest.mark.parametrize(
    ("typed", "months"),
    [("8 weeks", 1.84), ("1 week", 0.23), ("10 days", 0.33), ("1 month", 1), ("1.5 months", 1.5)],
)
def test_an_interval_is_shown_as_it_was_given(typed, months):
    interval = BUILT_IN_DETAILS["interval"]
    assert interval.read(typed) == {"interval": months}
    assert interval.shown({"interval": months}) == typed
