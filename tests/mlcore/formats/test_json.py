import datetime
import io
import json
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.formats import record_json, write_jsonl
from mlcore.formats.markup import shown_text
from mlcore.formats.rows import EMPTY_CELLS
from mlcore.records import Record

quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
stored_text = (
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), max_size=30)
    .map(lambda text: unicodedata.normalize("NFC", text).strip())
    .filter(lambda text: text and text.lower() not in EMPTY_CELLS["patient"])
    .filter(lambda text: shown_text(text) == text)
)
records = st.builds(
    Record,
    id=stored_text,
    text=stored_text,
    site=st.just("") | stored_text,
    patient=st.just("") | stored_text,
    date=st.none() | st.dates(datetime.date(1900, 1, 1)),
    meta=st.dictionaries(
        stored_text | st.sampled_from(["id", "reason"]), stored_text | st.integers(), max_size=2
    ),
    labels=st.none() | st.just({"effusion": "uncertain", "surgery": "absent"}),
)


@pytest.mark.parametrize(
    "content",
    [
        '{"id": 7, "text": "Clear."}',
        '{\n "id": 7.0,\n "text": "Clear."\n}',
        '[{"ID": "7", "Report Text": ["Clear."]}]',
        '{"count": 1, "reports": [{"id": 7, "text": "Clear."}]}',
        '{"id": 7, "text": "Clear."}\r{"id": 7, "text": "Clear."}\r',
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt", "a"])
def test_json_reads_the_same_in_each_layout_and_under_each_name(read, content, name):
    assert read(content, name) == [Record("7", "Clear.")]


def test_what_a_database_cannot_hold_is_replaced(read):
    content = r'{"id": "a\ud83d", "text": "No\u0000mass", "site": NaN, "x\u0000": {"y": [1e999, "\udc00"]}}'

    assert read(content, "a.jsonl") == [Record("a\ufffd", "No mass", meta={"x ": {"y": [None, "\ufffd"]}})]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('[\n{"text": "Effusion"},\n{"text": "Effusion}\n]', "line 3: the JSON is broken"),
        ('[{"text": "Effusion"}, 5]', "record 2: this is not a record"),
        ('[{"text": {"a": "Effusion"}}]', "record 1: the text is not plain text"),
        ('{"text": {"0": "Effusion", "1": "Effusion"}}', "record 1: the text is not plain text"),
        ('{"Effusion on the left side, as before.": 1}', "Columns found: (a long name)"),
        ("[" * 5000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_faulty_json_is_refused_by_its_place_and_not_quoted(refusal, content, expected):
    message = refusal(content, "a.json")

    assert expected in message
    assert "Effusion" not in message


@settings(quick, max_examples=50)
@given(st.lists(records, min_size=1, max_size=3, unique_by=lambda record: record.id))
def test_written_records_read_back_the_same(read, written):
    out = io.BytesIO()

    count = write_jsonl(map(record_json, written), out)

    assert count == len(written) == len(out.getvalue().decode().splitlines())
    assert read(out.getvalue(), "a.jsonl", gold=True) == written


def test_a_line_separator_in_a_report_is_written_as_an_escape():
    out = io.BytesIO()

    write_jsonl([{"text": "é\u2028b"}], out)

    assert out.getvalue() == '{"text": "é\\u2028b"}\n'.encode()


@pytest.mark.parametrize(
    "added",
    [{"reason": "uncertain"}, {"source": "reading", "readers": ["rosa"], "scheme_version": 1, "spans": []}],
)
def test_what_an_export_adds_does_not_land_in_meta(read, added):
    line = json.dumps({"id": "1", "text": "Clear.", "meta": {"age": 40}} | added)

    assert read(line, "a.jsonl")[0].meta == {"age": 40}


SOUND_FILES = {
    "a.csv": 'id,text,date\n1,"Clear, no effusion.",2020-01-31\n2,Effusion.,\n',
    "a.json": '[{"id": 1, "text": "Clear."}, {"id": 2, "text": "Effusion.", "labels": {}}]',
    "a.jsonl": '{"id": 1, "text": "Clear."}\n{"id": 2, "text": "Effusion.", "date": "2020-01-31"}\n',
    "a.txt": "Clear.",
}
noise = st.lists(
    st.sampled_from([*'\n\r\t,;"{}[]: \0é1', "text", "id", "date", "labels", '"text"', "sep="])
).map("".join)


@pytest.mark.parametrize("name", SOUND_FILES)
def test_any_file_gives_storable_records_or_a_refusal(read, name):
    sound, outcomes = SOUND_FILES[name], set()
    places = st.integers(0, len(sound))
    damaged = st.builds(
        lambda at, cut, added: sound[:at] + added + sound[at + cut :], places, st.integers(0, 3), noise
    )

    @settings(quick, max_examples=150)
    @given(damaged | noise)
    def read_or_refuse(content):
        try:
            found = read(content, name, gold=True)
        except Refusal as refusal:
            assert name in str(refusal)
            outcomes.add("refused")
        else:
            assert all(record.id and record.text and "\0" not in record.text for record in found)
            outcomes.add("read" if found and content != sound else "")

    read_or_refuse()

    assert outcomes >= {"read", "refused"}
