import base64
import datetime
import io
import json
import logging
from pathlib import Path

import pydicom
import pytest

from mlcore.formats import ReadOptions, read_records
from mlcore.formats.reading import previews
from mlcore.records import Status
from tests.support.files import oru, workbook

SR = Path(__file__).with_name("cases") / "basic-text-sr.dcm"


def diagnostic(**fields):
    return json.dumps({"resourceType": "DiagnosticReport", "id": "r1", "status": "final"} | fields) + "\n"


def changed_sr(change):
    document, out = pydicom.dcmread(SR), io.BytesIO()
    change(document)
    document.save_as(out)
    return out.getvalue()


def test_a_result_message_gives_every_column(read):
    (record,) = read(oru("Clear."), "a.hl7")

    assert record.columns() == {"id": "A1", "site": "North", "patient": "P1", "date": "2024-05-01"}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"\H\FINDINGS\N\\.sp2\Clear.", "FINDINGS\n\nClear."),
        (r"One\X0D0A\Caf\XC3A9\ \XE9\.", "One\nCafé é."),
        (r"PA\lateral, 4 cm^2, A&E", r"PA\lateral, 4 cm^2, A&E"),
        (r"Not a break: \E\.br\E\ .", r"Not a break: \.br\ ."),
        ("A raw\n\nline break.", "A raw\n\nline break."),
    ],
)
def test_escapes_are_read_and_stray_marks_kept_without_a_word_in_the_log(read, caplog, written, text):
    with caplog.at_level(logging.INFO):
        assert read(oru(written), "a.hl7")[0].text == text

    assert not caplog.records


def test_each_message_has_its_own_character_set_and_may_be_framed(read):
    greek = oru("Χωρίς συλλογή.", charset="8859/7").encode("iso8859_7")
    french = oru("Épanchement.", order="A2", charset="UNICODE UTF-8").encode()

    found = read(b"".join(b"\x0b" + message + b"\x1c\r" for message in (greek, french)), "feed")

    assert [record.text for record in found] == ["Χωρίς συλλογή.", "Épanchement."]


def test_embedded_files_short_strings_and_other_messages_are_no_text(save):
    results = ["OBX|1|ST|UID||1.2.840", "OBX|2|ED|PDF||^AP^PDF^Base64^JVBE", "Clear."]
    path, remarks = save(oru(*results) + oru("Admitted.", order="A2", kind="ADT^A01"), "a.hl7"), []

    assert [record.text for record in read_records([path], ReadOptions(), remarks=remarks)] == ["Clear."]
    assert remarks == ["a.hl7: messages passed over for being no results (ORU): 1."]


def test_the_status_counts_before_the_time_and_the_time_before_the_order(read):
    messages = [
        oru("Second correction.", status="C", issued="202405021300+0000"),
        oru("First correction.", status="C", issued="202405021400+0200"),
        oru("Final, sent again.", issued="202406010000"),
        oru("Draft.", status="P", issued="202407010000"),
    ]

    assert [record.text for record in read("".join(messages), "a.hl7")] == ["Second correction."]


def test_a_cancelled_report_is_left_out(read):
    content = oru("Wrong patient.") + oru(status="X", issued="202405030000") + oru("Clear.", order="A2")

    assert [record.id for record in read(content, "a.hl7")] == ["A2"]


def test_one_order_number_for_two_patients_is_no_correction(refusal):
    assert "'A1' is also in" in refusal(oru("Clear.") + oru("Mass.", patient="P2", status="C"), "a.hl7")


def test_a_diagnostic_report_gives_its_accession_patient_and_date(read):
    accession = {"type": {"coding": [{"code": "ACSN"}]}, "value": "ACC-1"}
    content = diagnostic(
        identifier=[{"value": "order-9"}, accession],
        subject={"reference": "https://example.org/fhir/Patient/p7/_history/2"},
        effectivePeriod={"start": "2024-05-21T23:30:00"},
        presentedForm=[{"contentType": "text/plain", "url": "Binary/1"}],
        conclusion="Clear.",
        vendorField=1,
    )

    (record,) = read(content, "a.ndjson")

    assert (record.text, record.columns()) == (
        "Clear.",
        {"id": "ACC-1", "patient": "p7", "date": "2024-05-21"},
    )


def test_an_amended_diagnostic_report_stands_and_one_entered_in_error_goes(read):
    content = diagnostic(status="amended", conclusion="Mass.") + diagnostic(conclusion="Clear.")
    content += diagnostic(id="r2", status="entered-in-error", conclusion="Wrong patient.")

    assert [record.text for record in read(content, "a.ndjson")] == ["Mass."]


@pytest.mark.parametrize(
    "fields",
    [
        {"presentedForm": [{"contentType": "text/plain", "data": "Effusion!"}]},
        {
            "presentedForm": [
                {"contentType": "text/plain; charset=x", "data": base64.b64encode(b"A").decode()}
            ]
        },
        {"conclusion": ["Effusion"]},
        {"meta": "Effusion"},
    ],
)
def test_a_faulty_diagnostic_report_is_refused_by_its_line_and_not_quoted(refusal, fields):
    message = refusal(diagnostic(conclusion="Clear.") + diagnostic(id="r2", **fields), "a.ndjson")

    assert "line 2" in message
    assert "Effusion" not in message


def test_a_structured_report_leaves_out_its_context_and_may_be_a_correction(read):
    def change(document):
        document.ContentSequence[0].RelationshipType = "HAS OBS CONTEXT"
        document.PredecessorDocumentsSequence = [pydicom.Dataset()]
        document.VerificationFlag = "VERIFIED"

    (record,) = read(changed_sr(change), "IM0001")

    assert record.text.startswith("Résultats:\nPlèvre: Épanchement gauche.")
    assert (record.patient, str(record.date), record.edition.status) == (
        "DEMO0001",
        "2024-04-17",
        Status.CORRECTED,
    )


@pytest.mark.parametrize("lost", [1, 20, 200, 700])
def test_a_structured_report_that_is_cut_off_is_refused(refusal, lost):
    assert "cut off" in refusal(SR.read_bytes()[:-lost], "a.dcm")


def test_an_image_beside_the_reports_is_passed_over(save, tmp_path):
    save(SR.read_bytes(), "report.dcm")
    save(changed_sr(lambda it: setattr(it, "SOPClassUID", pydicom.uid.CTImageStorage)), "image.dcm")
    remarks = []

    assert len(read_records([tmp_path], ReadOptions(), remarks=remarks)) == 1
    assert remarks == ["image.dcm is passed over: it is DICOM, but no structured report."]


def test_every_visible_sheet_with_reports_is_read(read):
    content = workbook(
        Notes={"A1": ["Made by", "RIS"]},
        January={"B3": ["Accession", "Date", "Report"], "B4": [1, datetime.date(2024, 1, 2), "Clear."]},
        Empty={},
        February={"A1": ["Report", "Accession"], "A2": ["Mass.", 2]},
        Hidden={"A1": ["Report", "Accession"], "A2": ["Old.", 3]},
    )

    assert [(it.id, it.text, it.date) for it in read(content, "a.xlsx")] == [
        ("1", "Clear.", datetime.date(2024, 1, 2)),
        ("2", "Mass.", None),
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            {"B3": ["id", "text"], "B5": [2024031100010001234, "Clear."]},
            "sheet 'S' of a.xlsx, row 5: a spreadsheet",
        ),
        ({"A1": ["ward", "blob"], "A2": [1, "Clear."]}, "Columns found: ward, blob."),
        ({"A1": ["text"], "XFD1048576": ["x"]}, "stray cell"),
    ],
)
def test_a_faulty_workbook_is_refused_with_the_cause(refusal, rows, expected):
    assert expected in refusal(workbook(S=rows), "a.xlsx")


def test_indented_segments_are_still_segments(read):
    message = oru("Lungs clear.", "  No effusion.")

    assert read("  " + message.replace("\r", "\n\t"), "a.hl7") == read(message, "a.hl7")
    assert read(message, "a.hl7")[0].text == "Lungs clear.\n  No effusion."


def test_a_cell_that_excel_cut_off_is_named(save, refusal):
    content = workbook(Reports={"A1": ["text", "spans"], "A2": ["Mass.", "[{" + "x" * 32_765]})
    remarks = []

    read_records([save(content, "a.xlsx")], ReadOptions(), remarks=remarks)

    assert remarks[0].startswith("sheet 'Reports' of a.xlsx, row 2: a cell has Excel's most")
    assert "row 2: Excel has cut 'spans' off" in refusal(content, "a.xlsx", gold=True)


def packed(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    ("results", "text"),
    [
        (["Clear.", '""', "Signed."], "Clear.\n\nSigned."),
        (["OBX|1|ST|BODY||Normal.", "OBX|2|ST|BODY||T12", "OBX|3|ST|LINK||https://pacs/1"], "Normal.\nT12"),
        (
            ["Line.", "OBX|2|CWE|IMP||J90^Effusion^I10~^^^^^^^^Large heart", "OBX|3|CE|X||71020"],
            "Line.\nEffusion\nLarge heart",
        ),
        ([f"OBX|1|ED|R||^TEXT^plain^Base64^{packed('Épanchement.')}"], "Épanchement."),
        ([f"OBX|1|ED|R||^AP^HTML^Base64^{packed('<p>A</p><p>B</p>')}"], "A\nB"),
        ([r"OBX|1|ED|R||^TEXT^^A^One\.br\Two"], "One\nTwo"),
        (["OBX|1|ED|R||^TEXT^plain^Hex^4D61", "OBX|2|ED|R||^TEXT^plain^Hex^7373"], "Mass"),
        ([r"{\E\rtf1 No mass\E\par Effusion}"], "No mass\nEffusion"),
        (["No ma", "ADD|ss is ", "ADD|seen."], "No mass is seen."),
        (["NTE|1||Clear.", "NTE|2||No mass."], "Clear.\nNo mass."),
        (["Clear.", "OBX|2|TX|R||Mass.||||||D"], "Clear."),
    ],
)
def test_a_results_text_is_read_in_each_form_that_the_standard_allows(read, results, text):
    assert [record.text for record in read(oru(*results), "a.hl7")] == [text]


def test_a_message_that_goes_on_in_the_next_is_one_report(read):
    rest = oru(pointer="W1").split("\r")[0] + "\rADD|not seen.\r"

    (record,) = read(oru("An effusion is ", "DSC|W1") + rest, "a.hl7")

    assert record.text == "An effusion is not seen."


@pytest.mark.parametrize("status", ["", "F", "A"])
def test_an_amended_result_beats_the_final(read, status):
    amended = oru("OBX|1|TX|R||Mass.||||||A", status=status, issued="202405021000")

    (record,) = read(amended + oru("Clear.", issued="202405030000"), "a.hl7")

    assert record.text == "Mass."


def test_an_order_withdrawn_from_the_wrong_patient_may_come_for_the_right_one(read):
    wrong = oru("Mass.") + oru("OBX|1|TX|R||Mass.||||||W", status="C", issued="202405021000")

    (record,) = read(wrong + oru("Mass.", patient="P2", issued="202405021100"), "a.hl7")

    assert record.patient == "P2"


def test_a_file_of_training_messages_says_why_it_has_no_reports(refusal):
    assert "training or debugging messages: 1" in refusal(oru("Clear.", use="T"), "a.hl7")


@pytest.mark.parametrize(
    "fields",
    [
        {"presentedForm": [{"contentType": "application/rtf", "data": packed(r"{\rtf1 A mass.}")}]},
        {
            "presentedForm": [
                {"contentType": "text/html", "data": packed("<p>Another form.</p>")},
                {"contentType": "text/plain", "data": packed("A mass.")},
            ]
        },
        {
            "presentedForm": [{"url": "#b"}],
            "contained": [
                {"resourceType": "Binary", "id": "b", "contentType": "text/plain", "data": packed("A mass.")}
            ],
        },
        {
            "result": [{"reference": "#o"}],
            "contained": [{"resourceType": "Observation", "id": "o", "valueString": "A mass."}],
        },
        {"conclusionCode": [{"coding": [{"code": "1", "display": "A mass."}]}]},
    ],
)
def test_a_diagnostic_reports_text_is_read_wherever_the_file_has_it(read, fields):
    assert read(diagnostic(**fields), "a.json")[0].text == "A mass."


def test_a_bundles_own_address_for_a_patient_is_not_their_id(read):
    patient = {"resourceType": "Patient", "identifier": [{"value": "771"}]}
    report = json.loads(diagnostic(conclusion="Clear.", subject={"reference": "urn:uuid:1"}))
    entries = [{"resource": report}, {"fullUrl": "urn:uuid:1", "resource": patient}]

    (record,) = read(json.dumps({"resourceType": "Bundle", "entry": entries}), "a.json")

    assert record.patient == "771"


def sr_item(relationship, name, **values):
    def coded(meaning):
        code = pydicom.Dataset()
        code.CodeMeaning = code.CodeValue = meaning
        return [code]

    item = pydicom.Dataset()
    item.RelationshipType, item.ConceptNameCodeSequence = relationship, coded(name)
    if "code" in values:
        item.ValueType, item.ConceptCodeSequence = "CODE", coded(values["code"])
    else:
        item.ValueType, item.MeasuredValueSequence = "NUM", [pydicom.Dataset()]
        item.MeasuredValueSequence[0].NumericValue = values["number"]
        item.MeasuredValueSequence[0].MeasurementUnitsCodeSequence = coded("mm")
    item.ContentSequence = values.get("inner", [])
    return item


def test_a_structured_report_keeps_its_measurements_and_what_denies_a_finding(read):
    def change(document):
        document.ContentSequence[1].ContentSequence = [
            sr_item(
                "CONTAINS",
                "Finding",
                code="Effusion",
                inner=[sr_item("HAS CONCEPT MOD", "Presence", code="Absent")],
            ),
            sr_item(
                "CONTAINS",
                "Finding",
                code="Nodule",
                inner=[sr_item("HAS PROPERTIES", "Diameter", number="7")],
            ),
        ]

    assert (
        "Résultats:\nEffusion: Absent\nNodule\nDiameter: 7 mm\n" in read(changed_sr(change), "a.dcm")[0].text
    )


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("0000000", "0000123"),
        ('"A"00000', "A00123"),
        ("000\\-000", "000-123"),
        ("00", "123"),
        ("0.00", "123"),
    ],
)
def test_a_number_is_stored_with_the_zeros_that_its_format_shows(read, number_format, shown):
    content = workbook(number_format, S={"B3": ["text", "id", "MRN"], "B5": ["Clear.", 123, 123]})

    assert [(it.id, it.patient) for it in read(content, "a.xlsx")] == [(shown, shown)]


def test_sheets_whose_headers_differ_are_previewed_and_refused_unless_one_is_chosen(save, read, refusal):
    content = workbook(
        May={"A1": ["id", "patient", "text"], "A2": ["1", "p1", "Clear."]},
        June={"A1": ["Ref", "Who", "Report"], "A2": ["2", "p2", "Mass."]},
    )
    remarks = []

    shown = previews(save(content, "a.xlsx"), ReadOptions(), None, remarks)

    assert [(it.name, it.rows) for it in shown] == [
        ("sheet 'May' of a.xlsx", [["1", "p1", "Clear."]]),
        ("sheet 'June' of a.xlsx", [["2", "p2", "Mass."]]),
    ]
    assert remarks == [refusal(content, "a.xlsx")]
    assert remarks[0].startswith("sheet 'June' of a.xlsx has no known header for the id or patient")
    assert read(content, "a.xlsx", sheet="June", id_column="Ref")[0].id == "2"
    assert "May, June" in refusal(content, "a.xlsx", sheet="July")


def test_a_sheet_of_reports_under_unknown_headers_is_not_passed_over(refusal):
    content = workbook(
        May={"A1": ["id", "text"], "A2": ["1", "Clear."]},
        June={"A1": ["Ref", "Dictation"], "A2": ["2", "The lungs are clear."]},
    )

    assert "sheet 'June' of a.xlsx has no known header for the id or text" in refusal(content, "a.xlsx")


def test_a_structured_report_needs_no_preamble_but_other_bytes_are_refused(read, refusal):
    assert read(SR.read_bytes()[132:], "a.dcm") == read(SR.read_bytes(), "a.dcm")
    assert "no DICOM file" in refusal("The lungs are clear.", "a.dcm")
    assert "no DICOM file" in refusal("", "a.dcm")


def test_a_result_behind_stray_characters_is_not_lost(refusal):
    assert "line 5: something stands before" in refusal(oru("Clear.") + "> OBX|2|TX|R||Mass.\r", "a.hl7")


def test_a_status_counts_in_any_case(read):
    content = diagnostic(conclusion="Clear.") + diagnostic(id="r2", status="Entered-In-Error", conclusion="A")

    assert [record.id for record in read(content, "a.ndjson")] == ["r1"]
