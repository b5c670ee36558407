import datetime
import io
import json
import tracemalloc
from tempfile import TemporaryFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.formats import ReadOptions, limits, source, table, writing
from mlcore.formats.options import ExportLayout
from mlcore.formats.reading import collect, placed_records
from mlcore.formats.spool import Spool
from mlcore.formats.tables.json_stream import JsonStream
from mlcore.records import Edition, Record, Span, Status

TEXT = "Pas d'épanchement. " * 800
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture
def short_blocks(monkeypatch):
    monkeypatch.setattr(table, "ROWS_A_BLOCK", 2)


@pytest.mark.parametrize(
    ("name", "whole", "row"),
    [
        ("a.csv", "id,text\r\n%s", f"%d,{TEXT}\r\n"),
        ("a.jsonl", "%s", f'{{"id": %d, "text": "{TEXT}"}}\n'),
        ("a.json", "[%s]", f'{{"id": %d, "text": "{TEXT}"}},'),
        ("a.json", '{"count": 900, "reports": [%s], "pages": [1]}', f'{{"id": %d, "text": "{TEXT}"}},'),
    ],
    ids=["csv", "jsonl", "json", "envelope"],
)
def test_a_file_is_not_held_in_memory(save, short_blocks, monkeypatch, name, whole, row):
    monkeypatch.setattr("mlcore.formats.tables.json_files.ROWS_A_BLOCK", 2)
    monkeypatch.setattr("mlcore.formats.registry._ROWS_SAMPLED", 2)
    monkeypatch.setattr("mlcore.formats.spool.HELD_IN_MEMORY", limits.MB)
    path = save((whole % "".join(row % number for number in range(900)).rstrip(",")).encode("cp1252"), name)

    with TemporaryFile() as file:
        spool = Spool(file)
        tracemalloc.start()
        collect(placed_records([path], ReadOptions(), None, []), spool, None)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()

        assert [record.text for record in spool] == [TEXT.strip()] * 900
    assert peak < path.stat().st_size * 2 / 3


def test_a_late_row_settles_the_date_order_of_the_first(read, short_blocks):
    rows = "".join(f"{day},{day}/03/2024,Clear.\n" for day in range(1, 14))

    assert {record.date.month for record in read(f"id,date,text\n{rows}")} == {3}


def test_a_late_record_may_bring_a_new_column(read, short_blocks, monkeypatch):
    monkeypatch.setattr("mlcore.formats.tables.json_files.ROWS_A_BLOCK", 2)
    content = '{"text": "A"}\n{"text": "B"}\n{"text": "C", "site": "North", "age": 4}\n'

    assert [(it.site, it.meta) for it in read(content, "a.jsonl")] == [
        ("", {}),
        ("", {}),
        ("North", {"age": 4}),
    ]


def test_nesting_has_a_limit(read, refusal):
    def nested(depth):
        return f'{{"text": "Clear.", "x": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'

    assert read(nested(limits.DEEPEST_NESTING), "a.jsonl")
    assert "over 100 levels" in refusal(nested(limits.DEEPEST_NESTING + 1), "a.jsonl")


def test_a_file_that_must_be_read_whole_has_a_limit(monkeypatch, read, refusal):
    monkeypatch.setattr(source, "LARGEST_WHOLE", limits.MB)
    records = [{"id": number, "text": TEXT} for number in range(100)]

    assert "may have 1 MB. Split it" in refusal(
        json.dumps({"resourceType": "Bundle", "entry": records}), "a.json"
    )
    assert len(read(json.dumps(records), "a.json")) == 100


@settings(derandomize=True)
@given(st.lists(JSON_VALUES, max_size=5), st.sampled_from([None, 1]), st.integers(1, 9), st.integers(0, 400))
def test_json_gives_the_same_values_and_faults_however_its_text_is_cut(values, indent, size, broken_at):
    def streamed(text):
        pieces = (text[at : at + size] for at in range(0, len(text), size))
        stream = JsonStream(pieces, json.JSONDecoder().raw_decode)
        items = list(stream.items())
        stream.end()
        return items

    def outcome(parse, text):
        try:
            return parse(text)
        except json.JSONDecodeError as error:
            return error.lineno, error.colno

    text = json.dumps(values, indent=indent)

    for given_text in (text, text[: broken_at + 1], f"{text[: broken_at + 1]}?{text[broken_at + 1 :]}"):
        assert outcome(streamed, given_text) == outcome(json.loads, given_text)


@pytest.mark.parametrize(
    "late", [{"site": "N"}, {"readers": ["rosa"]}, {"labels": {"b": "absent"}}, {"meta": {"day": "unknown"}}]
)
def test_a_late_record_of_a_new_shape_is_exported_early(monkeypatch, scheme, late):
    monkeypatch.setattr(writing, "KEPT_IN_ORDER", 1)
    usual, out = {"readers": [], "labels": {"a": "absent"}, "meta": {"day": "2024-01-02"}}, io.BytesIO()
    objects = [usual | {"id": number} | (late if number > 2 else {}) for number in range(5)]

    writing.write_loadable(objects, out, ExportLayout(scheme, ()))

    assert [json.loads(line)["id"] for line in out.getvalue().splitlines()] == [0, 3, 1, 2, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_first_accent_may_come_after_megabytes(read, encoding):
    rows = "".join(f"{number},{'Clear. ' * 2000}\n" for number in range(100))

    assert read(f"id,text\n{rows}last,Cœur élargi.\n".encode(encoding))[-1].text == "Cœur élargi."


def test_a_character_may_lie_across_the_first_megabyte(read):
    text = "é" * (limits.MB // 2)

    assert read(f"text\n{text}\n")[0].text == text


def test_a_late_line_in_another_encoding_is_named(refusal):
    rows = "".join(f"{number},{TEXT}\n" for number in range(100))

    assert "line 102: this is not utf-8" in refusal(f"id,text\n{rows}".encode() + b"last,\xe9largi\n")


@pytest.mark.parametrize("room", [0, 1])
def test_records_come_back_from_the_spools_file_as_they_went_in(monkeypatch, room):
    monkeypatch.setattr("mlcore.formats.spool.HELD_IN_MEMORY", room)
    full = Record(
        *("2", "Œdème.", "North", "p7", datetime.date(2024, 3, 1), {"age": [4]}, {"a": "absent"}, "test"),
        spans=(Span(((0, 2), (3, 5)), "finding", "J90"),),
        edition=Edition.of(Status.FINAL),
    )
    rows = [Record("1", "Clear."), full, Record("1", "Clear.", "South"), Record("3", "Mass."), full]

    with TemporaryFile() as file:
        spool = Spool(file)
        collect((("a.csv", row) for row in rows), spool, None)

        assert list(spool) == [rows[2], full, rows[3]]
