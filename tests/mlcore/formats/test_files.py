import io
import zipfile

import pytest

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Report\nNo effusion, no mass.\nHeart normal, lungs clear.",
        "FINDINGS:\tNo effusion.\nIMPRESSION:\tNormal.",
        "Patient\tP7\nReport\tNo effusion.\nSigned\tyes",
        "Patient\tDate\nP7\t2024-01-01\n\nNo effusion.",
        "CHEST\tPA",
        "[Addendum] No effusion.",
        "Clinic: North, Date: 2024-01-01\nReport, final\nNo effusion.",
    ],
)
def test_a_text_file_is_one_report_though_it_has_tabs_and_commas(read, text):
    assert [(record.id, record.text) for record in read(text, "r.1.txt")] == [("r.1", text)]


def test_a_tab_separated_text_file_with_unknown_headers_is_not_taken_for_a_report(refusal):
    assert "Columns found: Ref, Dictation." in refusal("Ref\tDictation\n1\tClear.\n2\tNodule.\n", "a.txt")


def test_the_format_can_be_chosen(read, refusal):
    assert read("id,text\n1,Clear.", "a.csv", format="text")[0].text == "id,text\n1,Clear."
    assert "Unknown format 'ods'" in refusal("id,text\n1,Clear.", format="ods")


def test_a_zip_may_mix_formats(read):
    members = {"a.csv": "id,body\n1,Clear.", "b\\2.txt": "Nodule.", "c.jsonl": '{"id": 3, "body": "Mass."}'}

    assert [record.id for record in read(zipped(members), "a.zip", text_column="body")] == ["1", "2", "3"]


def test_a_folder_is_read_with_its_subfolders_and_without_its_clutter(save, tmp_path):
    for name in ["b.txt", "2024/a.txt", ".hidden/c.txt", "Thumbs.db"]:
        save("Clear.", name)

    assert [record.id for record in read_records([tmp_path], ReadOptions())] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (zipped({"a.txt": "Clear."})[:-30], "a.zip is damaged"),
        (zipped({"b.zip": zipped({"a.txt": "Clear."})}), "b.zip in a.zip is a zip inside a zip"),
        (zipped({"a.txt": b" " * 2**26}), "would unpack to 64 MB"),
        (
            zipped({"b.txt": "Clear.", "a.ann": "T1\tfinding 0 5\tClear"}),
            "a.ann in a.zip is brat's annotations",
        ),
        (
            zipped({"x/a.txt": "Clear.", "y/a.txt": "Nodule."}),
            "y/a.txt in a.zip: the id 'a' is also in x/a.txt",
        ),
        (zipped({".DS_Store": "x"}), "a.zip holds no reports"),
    ],
    ids=["damaged", "nested", "bomb", "brat", "same stem", "empty"],
)
def test_a_zip_that_cannot_be_read_whole_is_refused(refusal, content, expected):
    assert expected in refusal(content, "a.zip")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (zipped({"[Content_Types].xml": "<Types/>"}), "no Excel workbook"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
        ("%PDF-1.7", "PDF"),
        ("{\\rtf1 Clear.}", "RTF"),
    ],
    ids=lambda value: value if len(value) < 13 else "",
)
def test_a_format_that_is_not_read_is_named_whatever_the_suffix(refusal, content, kind):
    assert kind in refusal(content, "a.txt")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"Cannot read .*gone\.csv"):
        read_records([tmp_path / "gone.csv"], ReadOptions())


@pytest.mark.parametrize("text", ["Fever 39°C.", "Effusion→drain."])
def test_english_in_utf8_with_one_symbol_is_not_garbled(read, text):
    assert read(text, "a.txt")[0].text == text
