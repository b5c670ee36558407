import csv
import io
import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from mlcore.formats import ReadOptions, read_records, record_json
from mlcore.formats.options import ExportLayout
from mlcore.formats.writers import WRITERS
from mlcore.records import Record, Span
from mlcore.scheme import load_scheme, parse_scheme

KEYS = ("id", "site", "patient", "date", "meta", "text", "labels", "codes", "spans")
WORDS = [
    "mass",
    "épanchement",
    "📌",
    "=1+1",
    "-",
    "'=x",
    '"a,b"',
    "\n",
    "\t",
    "a\\n",
    "<r>",
    "</r>",
    "_x000D_",
]


@st.composite
def records(draw):
    text = " ".join([*draw(st.lists(st.sampled_from(WORDS), max_size=6)), "end</r>"]).strip()
    inside_words = [place for place, letter in enumerate(text) if not letter.isspace()]
    spans = set()
    for cuts in draw(st.lists(st.sets(st.sampled_from(inside_words), min_size=2, max_size=4), max_size=3)):
        cuts = sorted(cuts)
        ranges = tuple((start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=False))
        if all(text[end - 1].strip() for _, end in ranges):
            spans.add(Span(ranges, "finding", draw(st.sampled_from(["", "J90", "a b"]))))
    return Record(
        draw(st.sampled_from(["007", "a/b", ".x", "50%20", "=A1", "é"])),
        text,
        labels=draw(st.none() | st.just({"effusion": "uncertain", "surgery": "present", "side": "left"})),
        spans=draw(st.none() | st.just(tuple(sorted(spans)))),
    )


def written(name, found, scheme, **layout):
    out = io.BytesIO()
    count = WRITERS[name].write(
        map(record_json, found), out, ExportLayout(scheme, KEYS, **{"by_people": True} | layout)
    )
    assert count == len(found)
    return out.getvalue()


def as_carried(name, record):
    if name == "brat":
        return replace(record, labels=None)
    if name == "doccano" and record.spans:
        return replace(record, spans=tuple(sorted({Span((it.extent,), it.label) for it in record.spans})))
    return record


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def task(*annotations, text="Left effusion.", **more):
    return json.dumps([{"id": 1, "data": {"text": text}, "annotations": list(annotations)} | more])


def choice(control, *chosen):
    return {"from_name": control, "type": "choices", "value": {"choices": chosen}}


def region(start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["finding"]}
    return {"from_name": "marks", "type": "labels", "value": value}


@pytest.fixture
def gold(save, scheme):
    def gold(files, scheme=scheme):
        remarks, paths = [], [save(content, name) for name, content in files.items()]
        return read_records(paths, ReadOptions(gold=True), scheme, remarks=remarks), " ".join(remarks)

    return gold


@pytest.mark.parametrize("name", sorted(WRITERS.keys() - {"chexpert"}))
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(records(), min_size=1, max_size=3, unique_by=lambda record: record.id))
def test_gold_comes_back_from_each_format_but_for_what_it_cannot_carry(read, scheme, name, found):
    back = read(written(name, found, scheme), f"a{WRITERS[name].suffix}", gold=True)

    assert back == [as_carried(name, record) for record in found]


def test_chexpert_gets_its_own_columns_first_and_reads_back(read, scheme):
    labels = [
        {"effusion": "uncertain", "surgery": "present"},
        {"effusion": "unmentioned", "surgery": "absent"},
    ]
    found = [Record(str(number), "- Text.", labels=it) for number, it in enumerate(labels)]

    content = written("chexpert", found, scheme)

    rows = list(csv.DictReader(io.StringIO(content.decode())))
    assert [(row["No Finding"], row["Pleural Effusion"], row["surgery"]) for row in rows] == [
        ("", "-1.0", "1.0"),
        ("1.0", "", "0.0"),
    ]
    assert read(content, gold=True) == found


def test_chexpert_resaved_by_a_spreadsheet_is_read_and_another_value_refused(read, refusal):
    content = "Reports;Pleural Effusion;Edema\nA;-1;1\nB;1,0;\nC;;0\n"

    found = read(content, gold=True, format="CheXpert")

    assert [(it.labels["effusion"], it.meta) for it in found] == [
        ("uncertain", {}),
        ("present", {}),
        ("unmentioned", {}),
    ]
    assert "line 5: 'Pleural Effusion' is not 1, 0, -1" in refusal(
        content + "D;2;", gold=True, format="chexpert"
    )


@pytest.mark.parametrize("name", ["label-studio", "prodigy"])
def test_a_models_labels_do_not_come_back_as_gold(read, scheme, name):
    content = written(
        name, [Record("1", "Mass.", labels={"effusion": "absent"}, spans=())], scheme, by_people=False
    )

    assert read(content, "a.json", gold=True) == [Record("1", "Mass.")]


def test_no_cell_becomes_a_formula(scheme):
    found = [Record("=A1", "@SUM(1)", "+x", "-2+3", meta={"=key": "\t=1"})]

    header, row = csv.reader(io.StringIO(written("csv", found, scheme, meta_keys=("=key",)).decode()))
    sheet = zipfile.ZipFile(io.BytesIO(written("xlsx", found, scheme))).read("xl/worksheets/sheet1.xml")

    assert [header[4], *filter(None, row)] == ["'=key", "'=A1", "'+x", "'-2+3", "'\t=1", "'@SUM(1)"]
    assert b"<t>=A1</t>" in sheet
    assert b"<f>" not in sheet


def test_a_full_sheet_goes_on_in_another(monkeypatch, read, scheme):
    monkeypatch.setattr("mlcore.formats.tables.writing.ROWS_A_SHEET", 2)
    found = [Record(str(number), "Clear.") for number in range(5)]

    content = written("xlsx", found, scheme)

    assert len(CalamineWorkbook.from_filelike(io.BytesIO(content)).sheet_names) == 3
    assert read(content, "a.xlsx") == found


def test_label_studio_gives_as_gold_only_what_its_annotations_agree_on(gold):
    one = {"result": [choice("effusion", "present"), choice("surgery", "no"), region(5, 13, "effusion")]}
    other = {"result": [choice("effusion", "absent"), choice("surgery", "no")]}

    (disputed,), remarks = gold({"a.json": task(one, other)})
    (settled,), _ = gold({"a.json": task(one, other | {"ground_truth": True})})

    assert (disputed.labels, disputed.spans) == ({"surgery": "absent"}, None)
    assert "record 1: its annotations differ, so no gold is taken for effusion, the spans" in remarks
    assert settled.labels["effusion"] == "absent"


def test_label_studio_choices_may_be_labels_and_other_controls_are_named(gold):
    result = [choice("findings", "Pleural effusion", "surgery"), choice("quality", "good")]

    (record,), remarks = gold({"a.json": task({"result": result})})

    assert record.labels == {"effusion": "present", "surgery": "present"}
    assert remarks.endswith("are left out: quality.")


@pytest.mark.parametrize("start", [7, 6, 8], ids=["code points", "CRLF as one", "UTF-16"])
def test_quoted_words_show_how_a_tool_counted(gold, start):
    content = task(
        {"result": [region(start, start + 4, "mass"), region(0, 1, "other")]}, text="📌 A\r\nB mass"
    )

    (record,), remarks = gold({"a.json": content})

    assert [span.words(record.text) for span in record.spans] == ["mass"]
    assert "span 2 is left out" in remarks


def test_doccano_is_read_in_each_of_its_layouts(gold):
    entity = {"id": 1, "label": "finding", "start_offset": 0, "end_offset": 4}
    files = {
        "relations.jsonl": lines(
            {"id": 1, "accession": "A", "text": "Mass.", "entities": [entity], "relations": []}
        ),
        "classes.jsonl": lines(
            {"id": 2, "text": "Fluid.", "label": ["effusion"], "Comments": []},
            {"id": 3, "text": "Clear.", "label": [], "Comments": []},
        ),
    }

    assert gold(files)[0] == [
        Record("A", "Mass.", spans=(Span(((0, 4),), "finding"),)),
        Record("2", "Fluid.", labels={"effusion": "present"}),
        Record("3", "Clear."),
    ]


def test_prodigy_lines_of_one_text_add_up(gold):
    line = {"text": "Left mass.", "meta": {"id": "P1", "score": 0.5}, "answer": "accept"}
    options = [{"id": "effusion"}, {"id": "surgery"}]
    highlight = [{"start": 0, "end": 4, "label": "anatomy"}]
    content = lines(
        line | {"_view_id": "choice", "options": options, "accept": ["surgery"], "spans": highlight},
        line | {"_view_id": "ner_manual", "spans": [{"start": 5, "end": 9, "label": "FINDING"}]},
        line | {"_view_id": "classification", "label": "effusion", "answer": "ignore"},
    )

    (record,), _ = gold({"a.jsonl": content})

    assert (record.id, record.meta) == ("P1", {"score": 0.5})
    assert record.labels == {"effusion": "absent", "surgery": "present"}
    assert record.spans == (Span(((5, 9),), "finding"),)


def test_brat_files_may_be_given_one_by_one_and_a_note_may_be_a_code(gold):
    scheme = parse_scheme("name: x\nspans: [{key: diso, codes: umls.csv}, {key: anat}]")
    notes = "T1\tDISO 0 5\tŒdème\n#1\tAnnotatorNotes T1\tC0013604\n"
    notes += "T2\tANAT 6 10\tpied\n#2\tAnnotatorNotes T2\tC1\n"
    files = {"a.ann": notes, "b.txt": "Unread.", "a.txt": "Œdème pied."}

    (unread, marked), remarks = gold(files, scheme)

    assert (unread.spans, marked.spans) == (
        None,
        (Span(((0, 5),), "diso", "C0013604"), Span(((6, 10),), "anat")),
    )
    assert "notes, events and attributes other than states are left out" in remarks


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            task({"result": [{"type": "labels", "value": {}}]}),
            "record 1: this is not laid out as Label Studio",
        ),
        ('[{"text": "A", "annotation_id": 1, "annotator": 1}]', "Export the project as JSON"),
        ('[{"text": "A", "label": [[0, 1]], "Comments": []}]', "not laid out as doccano"),
        ('[{"text": "A", "answer": "accept", "spans": [5]}]', "not laid out as Prodigy"),
    ],
)
def test_a_tools_file_in_another_shape_is_refused(refusal, content, expected):
    assert expected in refusal(content, "a.json", gold=True)


@pytest.mark.parametrize(("format", "blank"), [("chexpert", {"effusion": "unmentioned"}), ("csv", None)])
def test_labels_saved_again_by_r_or_pandas_are_read(read, format, blank):
    found = read("text,effusion\nA,NA\nB,1.0\nC,0.00E+00\nD,NaN\n", gold=True, format=format)

    assert [it.labels for it in found] == [blank, {"effusion": "present"}, {"effusion": "absent"}, blank]


def test_a_minus_one_in_a_plain_table_points_to_chexpert(refusal):
    assert "choose the format CheXpert" in refusal("text,effusion\nA,1.0\nB,-1.0\n", gold=True)


def test_a_doccano_line_without_text_is_left_out_like_any_other(save):
    path, skipped = (
        save('{"text": "Mass.", "label": [[0, 4, "a"]]}\n{"text": null, "label": []}', "a.jsonl"),
        [],
    )

    assert len(read_records([path], ReadOptions(gold=True), skipped=skipped)) == 1
    assert skipped == ["a.jsonl, line 2"]


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ([["Absent", "effusion"]], {"effusion": "absent"}),
        ([["Chest", "Pleural effusion", "Possible"]], {"effusion": "uncertain"}),
        ([["Chest", "effusion"], ["surgery", "side", "left"]], {"effusion": "present", "side": "left"}),
    ],
)
def test_a_taxonomy_path_gives_its_state_wherever_that_stands(gold, paths, labels):
    result = [{"from_name": "tree", "type": "taxonomy", "value": {"taxonomy": paths}}]

    assert gold({"a.json": task({"result": result})})[0][0].labels == labels


def test_doccanos_early_annotations_are_read_by_user_unless_their_labels_are_numbers(gold, refusal):
    def line(number, *marks):
        annotations = [
            {"label": label, "start_offset": 0, "end_offset": end, "user": user} for label, end, user in marks
        ]
        return {"id": number, "text": "Mass here.", "annotations": annotations}

    agreeing, differing = (
        line(1, ("finding", 4, 1), ("finding", 4, 2)),
        line(2, ("finding", 4, 1), ("finding", 9, 2)),
    )

    found, remarks = gold({"a.jsonl": lines(agreeing, differing)})

    assert [it.spans for it in found] == [(Span(((0, 4),), "finding"),), None]
    assert "line 2: its annotations differ" in remarks
    assert "text labels" in refusal(lines(line(1, (7, 4, 1))), "a.jsonl", gold=True)


def test_classes_in_a_table_are_gold_and_a_hospitals_own_label_column_is_not(read, refusal, gold):
    content = "id,text,label\n1,A,effusion#surgery\n2,B,effusion:absent\n3,C,\n"

    (own,), remarks = gold({"own.csv": "text,label,efusion\nA,urgent,present\n"})

    assert [it.labels for it in read(content, gold=True)] == [
        {"effusion": "present", "surgery": "present"},
        {"effusion": "absent"},
        None,
    ]
    assert "line 5: The scheme has no label 'mass'" in refusal(content + "4,D,mass\n", gold=True)
    assert (own.labels, own.meta["label"]) == (None, "urgent")
    assert "seem to hold answers, but give no gold: label, efusion" in remarks


def test_a_doccano_member_who_did_no_work_disputes_nothing(gold):
    files = {
        f"{name}.jsonl": lines({"id": 1, "text": "Fluid.", "label": classes, "Comments": []})
        for name, classes in {"admin": [], "ann": ["effusion"], "ben": ["effusion"]}.items()
    }

    assert [it.labels for it in gold(files)[0]] == [{"effusion": "present"}]


def test_every_line_for_doccano_has_every_key_and_no_null(scheme):
    found = [
        Record("1", "Mass.", "North", "p1", labels={"effusion": "absent"}),
        Record("2", "Clear.", spans=()),
    ]

    first, second = map(json.loads, written("doccano", found, scheme).splitlines())

    assert first.keys() == second.keys()
    assert None not in [*first.values(), *second.values()]


def test_an_empty_ann_is_gold_only_if_the_user_says_so(save, scheme, gold):
    files = {"a.txt": "Clear.", "a.ann": ""}

    (unread,), remarks = gold(files)
    paths = [save(content, name) for name, content in files.items()]
    (empty,) = read_records(paths, ReadOptions(gold=True, empty_ann_is_gold=True), scheme)

    assert (unread.spans, empty.spans) == (None, ())
    assert "empty .ann" in remarks


def test_no_finding_denies_the_label_above_all_findings_or_is_named_as_left_out(gold):
    findings = "Cardiomegaly,Edema,Consolidation,Pneumonia,Atelectasis,Fracture,Pleural Effusion"
    header = f"Report Impression,{findings},No Finding"
    files = {"a.csv": f"{header}\nNormal.,,,,,,,,1.0\nFluid.,,,,,,,1.0,\n"}

    found, _ = gold(files, load_scheme("chest-xray-en"))

    assert [it.labels.get("abnormal") for it in found] == ["absent", None]
    assert gold(files)[1] == "a.csv: the scheme has no label for these answers: No Finding."


def test_a_column_of_ones_and_zeros_that_gives_no_gold_is_named(gold):
    files = {"a.csv": "text,effusion,No Finding,big heart,age\nNormal.,,1.0,0,1\nFluid.,1.0,,-1,64\n"}

    assert "seem to hold answers, but give no gold: No Finding, big heart." in gold(files)[1]


def test_doccanos_members_must_agree_in_its_csv_too(gold):
    files = {
        f"{name}.csv": f"id,text,label,Comments\n1,Fluid.,{classes},\n"
        for name, classes in {"ann": "effusion#surgery", "ben": "effusion"}.items()
    }

    assert gold(files)[0] == [Record("1", "Fluid.", labels={"effusion": "present"})]


def test_a_workbook_that_cannot_be_written_fails_with_the_systems_own_error(scheme):
    class Closed(io.BytesIO):
        def write(self, data):
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        WRITERS["xlsx"].write([{"id": "1", "text": "Clear."}], Closed(), ExportLayout(scheme, KEYS))
