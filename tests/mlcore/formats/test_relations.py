import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.annotation import SPAN_STATES, Annotation, Diff, Relation, Statement, combine, relations_among
from mlcore.deidentify import Deidentifier
from mlcore.formats import WRITERS, ExportLayout, ReadOptions, read_records, record_json
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme

TEXT = "📞 Small effusion\nin the left base, suggesting infection."
EFFUSION, BASE = Span(((8, 16),), "finding"), Span(((29, 33),), "anatomy")
LOCATED = Relation(EFFUSION, BASE, "located_at")
SPANS = [{"id": "a"} | EFFUSION.as_json(), {"id": 7} | BASE.as_json()]
KEYS = ("id", "text", "labels", "spans", "relations")


@pytest.fixture(scope="module")
def scheme():
    return parse_scheme("""
        name: linked
        spans: [{key: finding}, {key: anatomy}]
        relations:
          - {key: located_at, from: finding, to: anatomy}
          - {key: continues, from: [finding], to: [finding]}
    """)


def line(**fields):
    return json.dumps({"id": "R1", "text": TEXT} | fields)


@st.composite
def annotations(draw, in_pieces):
    words = [(0, 1), (2, 7), (8, 16), (8, 19), (9, 12), (24, 28), (29, 33), (46, 55)]
    ranges = [(it,) for it in words] + [((2, 7), (24, 28)), ((2, 7), (9, 12), (24, 28))] * in_pieces
    marks = st.builds(Span, st.sampled_from(ranges), st.sampled_from(["finding", "anatomy"]))
    states = st.sampled_from(["", *SPAN_STATES] if in_pieces else [""])
    spans = tuple(it.in_state(draw(states)) for it in sorted(draw(st.sets(marks, max_size=6))))
    allowed = [
        Relation(source, target, "located_at" if target.label == "anatomy" else "continues")
        for source in spans
        for target in spans
        if source.label == "finding" and source != target
    ]
    linked = draw(st.none() | (st.sets(st.sampled_from(allowed)) if allowed else st.just(())))
    return Annotation(spans=spans, relations=None if linked is None else relations_among(linked, spans))


@pytest.mark.parametrize("name", ["jsonl", "csv", "parquet", "brat", "label-studio", "doccano", "prodigy"])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.data())
def test_relations_and_states_come_back_from_each_tool(name, scheme, tmp_path_factory, data):
    said = data.draw(st.lists(annotations(in_pieces=name != "doccano"), min_size=1, max_size=3))
    objects = (record_json(Record(f"R{n}", TEXT), it, scheme) for n, it in enumerate(said))
    path = tmp_path_factory.mktemp("tool") / f"gold{WRITERS[name].suffix}"
    with path.open("wb") as out:
        WRITERS[name].write(objects, out, ExportLayout(scheme, KEYS, by_people=True))

    assert [it.annotation for it in read_records([path], ReadOptions(gold=True), scheme)] == said


def test_a_relation_may_be_named_by_its_title_and_its_spans_by_any_ids(read):
    (record,) = read(
        line(spans=SPANS, relations=[{"label": "Located At", "from": "a", "to": "7"}]), "a.jsonl", gold=True
    )

    assert record.relations == (LOCATED,)
    assert record_json(record)["relations"] == [{"label": "located_at", "from": "s1", "to": "s2"}]


@pytest.mark.parametrize(
    ("spans", "link", "cause"),
    [
        (SPANS, {"from": "a", "to": "b"}, "relation 1 names the span 'b', but no span has this id"),
        (None, {"from": "a", "to": 7}, "relation 1 names the span 'a', but no span has this id"),
        (
            SPANS,
            {"from": 7, "to": "a"},
            "relation 1 runs from anatomy to finding, but 'located_at' runs from",
        ),
        (SPANS, {"from": "a", "to": "a"}, "relation 1 links a span to itself"),
        (SPANS, {"from": "a", "to": 7, "label": "near"}, "relation 1 has the unknown type 'near'"),
        (
            [*SPANS, SPANS[0] | {"id": 7}],
            {"from": "a", "to": 7},
            "relation 1 names an id that two spans have",
        ),
        (SPANS, {"head": "a"}, "'relations' must be a list such as"),
    ],
)
def test_a_faulty_link_is_refused_with_its_place(refusal, spans, link, cause):
    content = line(id="R0") + "\n" + line(spans=spans, relations=[{"label": "located_at"} | link])

    assert f"a.jsonl, line 2: {cause}" in refusal(content, "a.jsonl", gold=True)


def test_what_is_left_out_is_said(save, scheme):
    far = {"id": "far", "label": "anatomy", "ranges": [[900, 910]]}
    links = [{"label": "located_at", "from": "a", "to": to} for to in (7, "far")]
    spans = [SPANS[0] | {"state": "Negated"}, SPANS[1] | {"state": "gone"}, far]
    path, remarks = save(line(spans=spans, relations=links, labels={"effusion": "present"}), "a.jsonl"), []

    (record,) = read_records([path], ReadOptions(gold=True), scheme, remarks=remarks)

    assert (record.labels, record.relations) == (None, (LOCATED,))
    assert [span.state for span in record.spans] == ["absent", ""]
    for said in ("relation 2 is left out with its span", "span 2 gets no state", "no label 'effusion'"):
        assert said in " ".join(remarks)
    unlinked = scheme.model_copy(update={"relations": ()})
    assert read_records([path], ReadOptions(gold=True), unlinked, remarks=remarks)[0].relations is None
    assert "Relations are left out, as the scheme has no relation types." in remarks


def test_brat_files_of_other_projects_give_links_and_states(read):
    text = "No effusion in the base."
    spans = "T1\tfinding 3 11\teffusion\r\nT2\tanatomy 19 23\tbase\r\n"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, more in {"a": "R1\tlocated_at Arg1:T1 Arg2:T2\t\r\nA1\tNegation T1\r\n", "b": ""}.items():
            archive.writestr(f"{name}.txt", text)
            archive.writestr(f"{name}.ann", spans + more)

    first, second = read(content.getvalue(), "corpus.zip", gold=True)

    assert [(it.source.words(text), it.target.words(text)) for it in first.relations] == [
        ("effusion", "base")
    ]
    assert (first.spans[0].state, second.relations) == ("absent", ())


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([{"from_id": "x", "to_id": "y", "direction": "right"}], (LOCATED,)),
        ([{"from_id": "y", "to_id": "x", "direction": "left", "labels": ["located_at"]}], (LOCATED,)),
        ([{"from_id": "y", "to_id": "x", "direction": "bi", "labels": []}], (LOCATED,)),
        ([{"from_id": "x", "to_id": "y"}, None], None),
    ],
)
def test_label_studios_links_have_a_direction_and_count_if_all_agree(read, links, expected):
    regions = [
        {
            "id": id_,
            "type": "labels",
            "value": {"start": it.extent[0], "end": it.extent[1], "labels": [it.label]},
        }
        for id_, it in (("x", EFFUSION), ("y", BASE))
    ]
    results = [{"result": regions + ([it | {"type": "relation"}] if it else [])} for it in links]

    (record,) = read(json.dumps([{"data": {"text": TEXT}, "annotations": results}]), "a.json", gold=True)

    assert (record.spans, record.relations) == ((EFFUSION, BASE), expected)


def written(name, scheme, *said):
    objects = (record_json(Record(f"R{n}", TEXT), it, scheme) for n, it in enumerate(said))
    WRITERS[name].write(objects, out := io.BytesIO(), ExportLayout(scheme, KEYS, by_people=True))
    return out.getvalue().decode()


def test_no_two_lines_for_doccano_share_an_entitys_id(scheme):
    said = Annotation(spans=(EFFUSION, BASE), relations=(LOCATED,))

    lines = map(json.loads, written("doccano", scheme, said, said).splitlines())

    assert len({entity["id"] for it in lines for entity in it["entities"]}) == 4


def test_a_span_in_pieces_keeps_its_link_where_a_tool_drops_what_it_does_not_know(scheme, read, refusal):
    pieces = Span(((2, 7), (24, 28)), "finding")
    said = Annotation(spans=(pieces, BASE), relations=(Relation(pieces, BASE, "located_at"),))
    tasks, task = written("label-studio", scheme, said), json.loads(written("prodigy", scheme, said))
    del task["relations"][0]["head_span"]["ranges"]

    assert read(tasks.replace('["continues"]', "[]"), "a.json", gold=True)[0].annotation == said
    assert read(json.dumps(task), "a.jsonl", gold=True)[0].annotation == said
    task["relations"][0]["head_span"]["label"] = None
    assert "line 1: relation 1 ends at a word that is no" in refusal(json.dumps(task), "a.jsonl", gold=True)


def test_a_cell_that_r_left_empty_says_that_nobody_looked(read):
    records = read("id,text,spans,relations\nR1,Clear.,[],NA\nR2,Clear too.,NA,NA\n", "a.csv", gold=True)

    assert [(it.spans, it.relations) for it in records] == [((), None), (None, None)]


def test_two_rows_of_one_report_must_agree_on_links_and_states(read, refusal):
    link = {"label": "located_at", "from": "a", "to": 7}
    denied, stated = ([SPANS[0] | {"state": state}, SPANS[1]] for state in ("absent", "present"))

    (record,) = read(f"{line(spans=SPANS)}\n{line(spans=denied, relations=[link])}", "a.jsonl", gold=True)

    assert (record.relations, record.spans[0].state) == ((LOCATED,), "absent")
    assert "another set of spans" in refusal(
        f"{line(spans=stated)}\n{line(spans=denied)}", "a.jsonl", gold=True
    )
    both = f"{line(spans=SPANS, relations=[])}\n{line(spans=SPANS, relations=[link])}"
    assert "another set of relations" in refusal(both, "a.jsonl", gold=True)


def test_links_follow_their_words_through_deidentification():
    text = "Dr. John Smith saw an effusion at the base."
    spans = Span(((22, 30),), "finding", state="uncertain"), Span(((38, 42),), "anatomy")
    record = Record("R1", text, spans=spans, relations=(Relation(*spans, "located_at"),))

    hidden = Deidentifier(b"secret").record(record)

    (link,) = hidden.relations
    assert hidden.text != text
    assert (link.source.words(hidden.text), link.target.words(hidden.text)) == ("effusion", "base")
    assert hidden.spans[0].state == "uncertain"


def test_readers_differ_on_links_and_states_and_later_silence_loses_neither(scheme):
    first = Annotation(spans=(EFFUSION.in_state("absent"), BASE.in_state("present")), relations=(LOCATED,))
    second = Annotation(spans=(EFFUSION.in_state("uncertain"), BASE), relations=())
    silent = Annotation(spans=(EFFUSION, BASE))

    diff = Diff([first, second], [scheme, scheme])

    assert (diff.spans, diff.states) == ({}, {EFFUSION: ["absent", "uncertain"]})
    assert diff.relations == {LOCATED: [True, False]}
    assert diff.agreed == Annotation(spans=(EFFUSION, BASE.in_state("present")), relations=())
    assert not Diff([first, silent], [scheme, scheme])
    assert combine([Statement(scheme, it, frozenset()) for it in (first, silent)]) == first != silent
    assert Annotation(spans=(BASE,)).completed_by(first).relations == ()
