import datetime
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.deidentify import marked_cases, outcomes
from mlcore.deidentify import Deidentifier, archive_words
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


def test_of_each_kind_of_wording_nearly_all_identifiers_go_and_nearly_all_clinical_words_stay():
    cases = [case for path in HERE.glob("kinds-*.txt") for case in marked_cases(path)]
    counts = Counter((kind, wish, met) for kind, marked in cases for wish, _, met in outcomes(hide, marked))

    shares = {
        (k, wish): counts[k, wish, True] / (counts[k, wish, True] + counts[k, wish, False])
        for k, wish, _ in counts
    }

    assert len(shares) == 14
    assert {key: share for key, share in shares.items() if share < {"hide": 0.95, "keep": 0.98}[key[1]]} == {}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Li Wu", "Wu, Li has a cough. Li is well.", "[NAME] has a cough. [NAME] is well."),
        ("Odalys Brannock", "seen today, brannock is well", "seen today, [NAME] is well"),
        ("odalys brannock", "Told Brannock. Clear.", "Told [NAME]. Clear."),
        ("Will Small", "Will Small will return. Small effusion.", "[NAME] will return. Small effusion."),
        (
            "SMALL^WILL",
            "Mr Small has a small cyst. Will is well.",
            "Mr [NAME] has a small cyst. [NAME] is well.",
        ),
        ("Ann Baker", "Baker reports pain. Baker cyst.", "[NAME] reports pain. Baker cyst."),
    ],
)
def test_a_name_from_a_column_goes_where_it_is_meant_as_one(name, text, expected):
    assert stored(text, meta={"Patient name": name}).text == expected


@pytest.mark.parametrize("column", ["Consultant", "Attending", "Reporter", "GP", "checked_by", "Radiologue"])
def test_a_column_of_staff_is_replaced(column):
    record = stored("Clear, says quillfeather.", meta={column: "Quillfeather"})

    assert (record.text, record.meta) == ("Clear, says [NAME].", {column: "[NAME]"})


def test_a_term_that_the_archive_writes_in_small_letters_is_no_name():
    archive = [Record(it, "Old trach. Discussed with brannock.", patient=it) for it in "abc"]
    record = Record("R1", "Patient: Trach.\nReviewed by Brannock.")

    informed = Deidentifier(b"a secret", archive_words(archive))

    assert hide.record(record).text == "Patient: [NAME].\nReviewed by [NAME]."
    assert informed.record(record).text == "Patient: Trach.\nReviewed by [NAME]."
    assert informed.record(Record("R1", "Ask trach.", meta={"name": "Trach"})).text == "Ask [NAME]."
    assert "trach" not in archive_words([archive[0]] * 3)


def test_the_preview_lists_the_likely_names_that_stay():
    record = Record(
        "R1", "Dr. Quill saw a Baker cyst. Cough since Vennicott left.", meta={"note": "For Green"}
    )

    listed = hide.preview(record).likely_names

    assert [it.name for it in listed] == ["Vennicott", "Green"]
    assert listed[0].before.endswith("Cough since ")
    assert listed[0].after == " left."


@pytest.mark.parametrize(
    "earlier",
    [
        "Patient: [NAME]. Told Odalys Brannock. Mass.",
        "Patient: Kyphotic. Told [NAME] Brannock. Mass.",
        "Patient: Kyphotic. Told Odalys Brannock. Mass.",
    ],
)
def test_a_report_is_known_again_whatever_was_hidden_before(earlier):
    text = "Patient: Kyphotic. Told Odalys Brannock. Mass."
    record = Record("R1", text, spans=(Span(((len(text) - 5, len(text) - 1),), "finding"),))

    again = hide.as_before(record, earlier)

    assert again.text == earlier
    assert earlier[slice(*again.spans[0].ranges[0])] == "Mass"


@pytest.mark.parametrize(
    "text",
    [
        "No mass. Dr. Quill\nAddendum: Pneumothorax",
        "No mass. Dr. Quill. NEW PNEUMOTHORAX",
        "No mass. Dr. Quill saw fluid",
        "A mass. Dr. Quill",
        "No mass. Dr. ",
    ],
)
def test_a_changed_report_is_not_taken_for_the_earlier_one(text):
    assert hide.as_before(Record("R1", text), "No mass. Dr. [NAME]") is None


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
