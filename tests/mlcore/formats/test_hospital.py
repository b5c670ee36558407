import base64
import datetime
import io
import json
import logging
from pathlib import Path

import pydicom
import pytest
import xlsxwriter

from mlcore.formats import ReadOptions, read_records
from mlcore.records import Status

SR = Path(__file__).with_name("cases") / "basic-text-sr.dcm"


def oru(*results, order="A1", status="F", issued="202405020900", patient="P1", charset="", kind="ORU^R01"):
    return "".join(
        f"{segment}\r"
        for segment in [
            f"MSH|^~\\&|RIS|North|||{issued}||{kind}|1|P|2.5.1||||||{charset}",
            f"PID|1||{patient}^^^N^MR~other",
            f"OBR|1||{order}^RIS||||20240501{'|' * 15}{issued}|||{status}",
            *(result if result.startswith("OBX") else f"OBX|1|TX|R||{result}" for result in results),
        ]
    )


def diagnostic(**fields):
    return json.dumps({"resourceType": "DiagnosticReport", "id": "r1", "status": "final"} | fields) + "\n"


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in rows.items():
                sheet.write_row(place, row)
            if name == "Hidden":
                sheet.hide()
    return out.getvalue()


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
