import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records, record_json
from mlcore.formats.offsets import to_stored
from mlcore.formats.table import cell_text
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme

TEXT = "Small left pleural effusion."
CLUSTERS = [
    "a",
    "e\u0301",
    "é",
    "o\u0302\u0323",
    "\u1112\u1161\u11ab",
    "\u0958",
    "📞",
    " ",
    "\r\n",
    "\r",
    "\t",
]
stretches = st.lists(st.sampled_from(CLUSTERS), max_size=8).map("".join)


@pytest.fixture
def marked(save, scheme):
    def marked(*spans, text=TEXT, scheme=scheme):
        path, remarks = save(json.dumps({"id": "R7", "text": text, "spans": spans}), "a.jsonl"), []
        (record,) = read_records([path], ReadOptions(gold=True), scheme, remarks=remarks)
        return record.spans, remarks

    return marked


def finding(*ranges, **more):
    return {"label": "finding", "ranges": ranges} | more


@given(stretches, stretches, stretches)
def test_an_offset_keeps_its_words_when_the_text_is_normalised(before, inside, after):
    words = f"x{inside}e\u0301"
    raw = before + words + after
    stored = cell_text(raw)

    moved = to_stored(raw, stored)

    assert stored[moved(len(before)) : moved(len(before + words))] == cell_text(words)
    assert (moved(0), moved(len(raw))) == (0, len(stored))


def test_spans_follow_their_words_into_the_stored_text(marked):
    raw = unicodedata.normalize("NFD", "  Contrôle.\r\nÉpanchement. ")

    assert marked(finding([14, 26], code=" J90"), text=raw) == ((Span(((10, 21),), "finding", "J90"),), [])


def test_types_are_matched_in_any_case_and_by_title(marked):
    spans, _ = marked({"label": "FINDING", "ranges": [[0, 5]]}, {"label": "Body part", "start": 6, "end": 10})

    assert [span.label for span in spans] == ["finding", "anatomy"]


def test_unsorted_touching_and_repeated_pieces_need_no_remark(marked):
    spans, remarks = marked(finding([19, 27], [0, 5]), finding([0, 3], [3, 5], [19, 27]))

    assert (spans, remarks) == ((Span(((0, 5), (19, 27)), "finding"),), [])


@pytest.mark.parametrize("ranges", [[[0, 5], [3, 10]], [[0, 10], [0, 10]], [[0, 10], [12, 12]]])
def test_overlapping_and_empty_pieces_are_joined_and_named(marked, ranges):
    spans, (remark,) = marked(finding(*ranges))

    assert spans == (Span(((0, 10),), "finding"),)
    assert remark.startswith("a.jsonl, line 1, report 'R7': span 1 has empty or overlapping")


@pytest.mark.parametrize("ranges", [[[5, 2]], [[-1, 4]], [[0, 5], [20, 99]], [[4, 4]], []])
def test_an_impossible_span_is_named_and_the_rest_kept(marked, ranges):
    spans, (remark,) = marked(finding([19, 27]), finding(*ranges))

    assert spans == (Span(((19, 27),), "finding"),)
    assert "line 1, report 'R7': span 2 is left out" in remark


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ({"label": "drug", "ranges": [[0, 5]]}, "line 1: the scheme has no span type 'drug'"),
        ({"label": "finding"}, "must be a list such as"),
        (finding([0.5, 3]), "must be a list such as"),
        (finding(0, 3), "must be a list such as"),
        ("finding", "must be a list such as"),
        (finding([0, 5], code=["J90", "J91"]), "repeat the span"),
    ],
)
def test_a_span_of_another_shape_or_type_is_refused(marked, span, expected):
    with pytest.raises(Refusal, match=expected):
        marked(span)


def test_a_scheme_without_span_types_says_that_it_leaves_spans_out(marked):
    spans, (remark,) = marked(finding([0, 5]), scheme=parse_scheme("name: x\nlabels: [{key: effusion}]"))

    assert spans is None
    assert "no span types" in remark


def test_no_spans_and_nobody_looked_stay_apart_in_a_table(read):
    content = 'id,text,Spans\n1,A,[]\n2,B,\n3,Mass,"[{""label"": ""finding"", ""ranges"": [[0, 4]]}]"\n'

    assert [record.spans for record in read(content, gold=True)] == [(), None, (Span(((0, 4),), "finding"),)]
    assert read(content)[2] == Record("3", "Mass")


def test_an_export_lists_each_code_with_its_spans_and_reads_back(read):
    spans = (Span(((0, 5), (19, 27)), "finding", "J90"), Span(((6, 10),), "anatomy"))
    record = Record("1", TEXT, spans=(*spans, Span(((19, 27),), "finding", "J90")))

    fields = record_json(record)

    assert fields["codes"] == [{"code": "J90", "spans": [[[0, 5], [19, 27]], [[19, 27]]]}]
    assert read(json.dumps(fields), "a.jsonl", gold=True) == [record]
    assert read(json.dumps(fields), "a.jsonl") == [Record("1", TEXT)]


def test_one_id_with_two_sets_of_spans_is_refused(refusal):
    lines = [json.dumps({"id": 1, "text": TEXT, "spans": spans}) for spans in ([], [finding([0, 5])])]

    assert "another set of spans" in refusal("\n".join(lines), "a.jsonl", gold=True)


def test_a_report_whose_spans_are_all_left_out_is_not_gold_for_having_none(marked):
    spans, (remark,) = marked(finding([90, 99]))

    assert spans is None
    assert "span 1 is left out" in remark
