"""An annotation's JSON, and how annotations of one report are compared and merged."""

import json

import pytest

from mlcore.annotation import Annotation, Diff, Span, Statement, combine
from mlcore.formats import record_json
from mlcore.records import Record
from mlcore.scheme import parse_scheme

OLD = parse_scheme("name: s\nlabels: [{key: mass}, {key: effusion}]\nspans: [{key: finding}]")
NEW = parse_scheme(
    "name: s\nlabels: [{key: effusion}, {key: mass}, {key: device}]\nspans: [{key: finding}, {key: size}]"
)
MASS, CODED = Span(((0, 4),), "finding"), Span(((0, 4),), "finding", "R91")
EFFUSION, SIZE = Span(((9, 13), (20, 28)), "finding"), Span(((5, 8),), "size")


@pytest.mark.parametrize(
    "annotation",
    [
        Annotation(),
        Annotation(spans=()),
        Annotation({"mass": "present"}, (CODED, EFFUSION), left_empty=frozenset(["side"])),
    ],
)
def test_json_loses_nothing(annotation):
    assert Annotation.from_json(json.loads(json.dumps(annotation.as_json()))) == annotation


def test_json_has_each_entity_once_and_in_order():
    untidy = Annotation(spans=(EFFUSION, CODED, EFFUSION))

    assert untidy.as_json()["spans"] == [
        {"label": "finding", "ranges": [[0, 4]], "code": "R91"},
        {"label": "finding", "ranges": [[9, 13], [20, 28]]},
    ]
    assert Annotation.from_json(untidy.as_json()) == untidy.normalised()


def test_a_record_writes_only_the_parts_that_somebody_looked_for():
    unread, said = Record("1", "Mass"), Annotation({"mass": "present"}, (MASS,))

    assert unread.annotation is None
    assert unread.with_annotation(said).annotation == said
    assert list(record_json(unread)) == ["id", "text"]
    assert list(record_json(Record("1", "Mass", spans=()))) == ["id", "text", "spans", "codes"]
    assert record_json(unread, said) == record_json(unread.with_annotation(said))


def test_a_diff_says_who_has_what_and_keeps_the_rest_as_agreed():
    one = Annotation({"effusion": "present", "mass": "present"}, (MASS, EFFUSION))
    other = Annotation({"effusion": "present"}, (CODED, EFFUSION))

    diff = Diff([one, other], [OLD, OLD])

    assert diff.labels == {"mass": ["present", None]}
    assert diff.spans == {MASS: [True, False], CODED: [False, True]}
    assert diff.agreed == Annotation({"effusion": "present"}, (EFFUSION,))


def test_what_one_author_was_not_asked_is_no_difference_unless_everything_counts():
    earlier = Annotation({"mass": "present"}, (MASS,))
    later = Annotation({"mass": "present", "device": "absent"}, (MASS, SIZE))

    asked_of_both, everything = Diff([later, earlier], [NEW, OLD]), Diff([later, earlier])

    assert not asked_of_both
    assert asked_of_both.agreed == earlier
    assert (list(everything.labels), list(everything.spans)) == (["device"], [SIZE])


def test_entities_are_not_agreed_on_if_one_author_did_not_look():
    diff = Diff([Annotation(spans=(MASS,)), Annotation()], [OLD, OLD])

    assert not diff
    assert diff.agreed.spans is None


def test_later_labels_replace_earlier_ones_singly_and_later_entities_as_a_whole():
    said = [
        Annotation({"mass": "present", "effusion": "present"}, (MASS, EFFUSION)),
        Annotation(spans=(CODED,)),
        Annotation({"effusion": "absent"}),
    ]

    merged = combine([Statement(OLD, it, frozenset(OLD.by_key)) for it in said])

    assert merged == Annotation({"mass": "present", "effusion": "absent"}, (CODED,))
