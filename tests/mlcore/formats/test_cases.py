import json
from pathlib import Path

import pytest

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, preview, read_records, record_json
from mlcore.scheme import parse_scheme

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


SCHEME = parse_scheme("""
    name: cases
    labels: [{key: effusion, title: Pleural effusion}, {key: pneumothorax}, {key: cardiomegaly}]
    spans: [{key: finding}, {key: anatomy}]
""")


def read_case(name, path=None):
    flags = [flag for flag in EXPECTED[name]["options"] if flag != "--gold"]
    fields = {flag[2:].replace("-", "_"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
    options = ReadOptions(**fields, gold="--gold" in EXPECTED[name]["options"])
    return read_records([path or CASES / name], options, SCHEME)


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "reports" in case])
def test_a_file_as_people_save_it_gives_its_reports(name):
    found = [{"labels": {}, "spans": []} | record_json(record) for record in read_case(name)]

    for report, expected in zip(found, EXPECTED[name]["reports"], strict=True):
        assert {key: report[key] for key in expected} == expected


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "reports" in case])
def test_the_content_tells_a_format_whatever_the_suffix(name, save):
    assert read_case(name, save((CASES / name).read_bytes(), "export.txt")) == read_case(name)


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "refused" in case])
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(name):
    with pytest.raises(Refusal) as refusal:
        read_case(name)

    for word in [name, *EXPECTED[name]["refused"]]:
        assert word in str(refusal.value).lower()


def test_the_preview_shows_columns_roles_and_rows_under_the_titles():
    shown = preview(CASES / "title-rows-multiline.csv", ReadOptions())

    assert shown.format == "csv"
    assert shown.columns == ["ACCESSION NUMBER", "MRN", "Study Date", "Site", "Report Text"]
    assert shown.roles == dict(zip(["id", "patient", "date", "site", "text"], shown.columns, strict=True))
    assert shown.rows[0][:4] == ["A7001", "0044001", "1/5/2024", "Demo General"]


def test_the_preview_answers_where_the_admin_has_to_choose():
    unknown = preview(CASES / "unknown-columns.csv", ReadOptions())
    ambiguous = preview(CASES / "day-or-month.csv", ReadOptions())

    assert (unknown.columns, unknown.roles) == (["id", "ward_code", "blob_7"], {"id": "id"})
    assert ambiguous.rows[0] == ["D1", "03/04/2024", "No focal opacity."]


def test_the_preview_of_a_zip_shows_several_of_its_text_files():
    shown = preview(CASES / "text-files-mac.zip", ReadOptions())

    assert [row[0] for row in shown.rows] == ["000201", "000202", "2024.05.203"]
