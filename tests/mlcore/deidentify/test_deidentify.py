import datetime
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.deidentify import Deidentifier
from mlcore.formats.rows import derived_id
from mlcore.records import Record, Span

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "deidentify.jsonl").read_text().splitlines()]
MARKED = [line.replace(r"\n", "\n") for line in (HERE / "more-cases.txt").read_text().splitlines()[1:]]
hide = Deidentifier(b"a secret")


def stored(text="Clear lungs.", id="R1", **columns):
    return hide.record(Record(id, text, **columns))


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_identifiers_go_and_clinical_words_stay(case):
    text = stored(case["text"]).text

    assert [words for words in case["hide"] if words in text] == []
    assert [words for words in case["keep"] if words not in text] == []


@pytest.mark.parametrize("marked", MARKED, ids=range(2, len(MARKED) + 2))
def test_exactly_the_marked_words_go(marked):
    raw = Record("R1", re.sub("[«»]", "", marked))

    assert "".join(f"«{piece}»" if kind else piece for piece, kind in hide.preview(raw).pieces) == marked
    assert hide.record(hide.record(raw)) == hide.record(raw)


def test_columns_that_identify_are_replaced_and_their_values_go_from_the_text():
    meta = {
        "PatientName": "VANTERPOOLE^ISOLDE",
        "birth_date": "1957-03-14",
        "Téléphone": 199004217,
        "referring_physician": "Okafor",
        "contacts": [{"e-mail": "i@example.org", "Postcode": "LS1 4AB"}],
        "image": "scans/vanterpoole_55120/1.png",
        "comment": "Ring Dr. Quill.",
    }

    record = stored("Isolde (14 March 1957, 55120) saw Okafor on 2 May 2024.", patient="55120", meta=meta)

    assert record.text == "[NAME] ([BIRTH DATE], [ID]) saw [NAME] on 2 May 2024."
    assert record.meta == {
        "PatientName": "[NAME]",
        "birth_date": "[BIRTH DATE]",
        "Téléphone": "[PHONE]",
        "referring_physician": "[NAME]",
        "contacts": [{"e-mail": "[EMAIL]", "Postcode": "[ADDRESS]"}],
        "image": "scans/[NAME]_[ID]/1.png",
        "comment": "Ring Dr. [NAME].",
    }


def test_columns_about_the_study_stay():
    meta = {
        "exam_name": "Chest PA",
        "ProcedureName": "Barium Swallow",
        "image_id": "CXR12_IM-0133",
        "patient_age": 61,
        "patient sex": "F",
        "cell_type": "small",
        "portable": "yes",
        "signed": True,
        "dose": 0.123456789,
        "StudyDate": 20240301,
    }

    record = stored(meta=meta, site="St Mary Cross", date=datetime.date(2024, 3, 1))

    assert (record.meta, record.site, record.date) == (meta, "St Mary Cross", datetime.date(2024, 3, 1))


def test_a_patient_has_one_key_for_each_secret():
    key = stored(patient="00482913").patient

    assert key == stored("Other words.", patient="00482913").patient == stored(patient=key).patient
    assert key not in (stored(patient="482913").patient, Deidentifier(b"other").patient_key("00482913"))
    assert "482913" not in key
    assert stored().patient == ""


@pytest.mark.parametrize(
    "report_id",
    ["00482913", "00482913_2", "tessendorf-1", "Brenwick_Odalys", "310257-4412", "2024/mary_x", None],
)
def test_an_id_that_tells_who_the_patient_is_gets_a_key(report_id):
    text = "Mr. Tessendorf is well."
    report_id = report_id or derived_id(text, "00482913", None)

    assert stored(text, report_id, patient="00482913").id == hide.report_key(report_id) != report_id


@pytest.mark.parametrize(
    "report_id", ["00123", "ACC20240001234", "CXR-2024-17", "chest_report_3", "8800112233"]
)
def test_an_accession_number_stays_as_the_id(report_id):
    assert stored(f"Accession: {report_id}. Clear.", report_id, patient="p7").id == report_id


def test_a_file_keeps_only_its_suffix():
    assert [hide.file_name(name) for name in ("Ann Lee.CSV", "ann.tessendorf")] == ["[FILE].csv", "[FILE]"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*MARKED, "😀 é ß ﬁ İ"]), min_size=1, max_size=3), st.data())
def test_spans_keep_their_words(lines, data):
    text = re.sub("[«»]", "", "\n".join(lines))
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)), min_size=4, max_size=4)))
    span = Span(((edges[0], edges[1]), (edges[2], edges[3])), "finding", "J90")
    record, expected, at = Record("R1", text, spans=(span,)), "", 0
    for piece, kind in hide.preview(record).pieces:
        inside = [c for n, c in enumerate(piece, at) if any(start <= n < end for start, end in span.ranges)]
        expected += f"[{kind.upper()}]" if kind and inside else "".join(inside)
        at += len(piece)

    after = hide.record(record)

    assert "".join(after.text[start:end] for start, end in after.spans[0].ranges) == expected
    assert after.spans[0].code == "J90"
