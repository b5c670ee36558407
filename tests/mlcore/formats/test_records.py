import pytest

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_labels, read_records
from mlcore.records import Record

LABELLED = "id,text,Pleural Effusion,surgery,side,Split\n1,A,Present,yes,LEFT,Test\n2,B,,0,,\n3,C,,,,train\n"


def test_a_derived_id_depends_on_text_patient_and_date_and_never_changes(read):
    rows = "Clear.,p1,2024-01-02\nClear.,p2,2024-01-02\nClear.,p1,2024-01-03\n Clear. ,p1,2 Jan 2024\n"

    records = read(f"text,patient,date\n{rows}")

    assert len(records) == 3
    assert records[0].id == "4a5801a1c7151aa6"


def test_every_row_can_be_kept_in_order(save):
    path = save("id,text\n2,B\n1,A\n2,B\n3,\n")

    assert [record.id for record in read_records([path], ReadOptions(), keep_repeats=True)] == list("2123")


def test_a_row_without_text_is_refused_unless_the_caller_will_report_it(save, refusal):
    content, skipped = "id,text\n1, \n2,B\n", []

    assert "line 2: there is no report text" in refusal(content)
    assert read_records([save(content)], ReadOptions(), skipped=skipped) == [Record("2", "B")]
    assert skipped == ["reports.csv, line 2"]


def test_one_id_with_two_contents_is_refused_across_files(save):
    paths = [save("id,text,patient\n7,A,p1\n", "a.csv"), save("id,text,patient\n1,B,\n7,A,p2\n", "b.csv")]

    with pytest.raises(Refusal, match=r"b\.csv, line 3: the id '7' is also in a\.csv, line 2, .* patient"):
        read_records(paths, ReadOptions())


def test_rows_of_one_report_fill_each_others_gaps(read):
    content = "id,text,site,effusion,surgery,split\n7,A,,absent,,\n7,A,North,,present,test\n"

    assert read(content, gold=True) == [
        Record("7", "A", "North", labels={"effusion": "absent", "surgery": "present"}, split="test")
    ]


def test_columns_named_after_labels_are_gold_and_a_blank_is_not_assessed(read):
    assert [(record.labels, record.split) for record in read(LABELLED, gold=True)] == [
        ({"effusion": "present", "surgery": "present", "side": "left"}, "test"),
        ({"surgery": "absent"}, "train"),
        (None, "train"),
    ]


def test_labels_and_split_leave_no_trace_unless_gold_is_asked_for(read):
    assert read(LABELLED)[0] == Record("1", "A")
    assert read('{"id": 1, "text": "A", "labels": {"x": 5}, "split": "test"}', "a.jsonl") == [
        Record("1", "A")
    ]


def test_labels_written_as_json_in_a_cell_are_read(read):
    assert read('text,labels\nA,"{""effusion"": ""absent""}"\n', gold=True)[0].labels == {
        "effusion": "absent"
    }


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "text,effusion\nA,absent\nB,maybe\n",
            "a.csv, line 3: 'maybe' is not a state of 'effusion'",
        ),
        ("a.csv", "text,effusion\nA,Large nodule\n", "line 2: '…' is not a state"),
        ("a.csv", "text,split\nA,tset\n", "line 2: the split is neither"),
        ("a.csv", "id,text,effusion\n1,A,absent\n1,A,present\n", "another state of 'effusion'"),
        ("a.jsonl", '\n{"text": "A", "labels": {"efusion": "absent"}}', "line 2: The scheme has no label"),
        ("a.jsonl", '{"text": "A", "labels": ["effusion"]}', "line 1: 'labels' must give each label a state"),
    ],
)
def test_faulty_gold_is_refused_by_file_and_line(refusal, name, content, expected):
    assert expected in refusal(content, name, gold=True)


def test_predictions_are_read_without_their_texts(save, scheme):
    lines = save('{"id": 1, "labels": {"effusion": "absent"}, "evidence": {}}\n', "a.jsonl")
    table = save("id,Pleural effusion\n1,absent\n2,\n")

    assert read_labels(lines, scheme) == read_labels(table, scheme) == {"1": {"effusion": "absent"}}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,effusion\n1,absent\n1,present\n", "line 3: the id '1'"),
        ("id,effusion\n,absent\n", "there is no id"),
    ],
)
def test_predictions_that_cannot_be_matched_to_one_report_are_refused(save, scheme, content, expected):
    with pytest.raises(Refusal, match=expected):
        read_labels(save(content), scheme)
