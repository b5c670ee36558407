import csv
import datetime
import io
import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Gold
from annotator.selectors.export import exports, release_files
from annotator.selectors.export.export_file import Export
from annotator.services import releases
from annotator.services.archive import importing, incoming
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db

SCHEME = parse_scheme("""
name: both
labels: [{key: effusion, terms: [effusion]}, {key: site, kind: choice, options: [left, right]}]
spans: [{key: finding, terms: [effusion]}]
""")
EFFUSION = Span(((5, 13),), "finding", "J90")
GOLD = [
    Record(
        "1", "Left effusion.", "North", "p1", datetime.date(2024, 3, 1), {"image": "a.dcm"}, spans=(EFFUSION,)
    ),
    Record("2", "No effusion.", patient="p2", labels={"effusion": "absent"}, split="test", spans=()),
    Record("3", "No effusion today.", patient="p1", labels={"effusion": "absent", "site": "left"}),
]


@pytest.fixture
def lab():
    lab = Lab(scheme=SCHEME)
    lab.add([*GOLD, Record("4", "Unread.")])
    return lab


def file_of(lab, *arguments):
    out = io.BytesIO()
    Export(*arguments).write(lab.project, lab.project.reports.included(), out)
    return out.getvalue()


def rows_of(lab, what, by="report"):
    return list(csv.DictReader(io.StringIO(file_of(lab, what, "csv", by).decode())))


@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx", "label-studio", "prodigy"])
def test_an_export_gives_another_project_the_same_gold(lab, tmp_path, name):
    path, other = tmp_path / Export("gold", name).file_name(lab.project), Lab("other", SCHEME)
    path.write_bytes(file_of(lab, "gold", name))

    with incoming.read(SCHEME, [path], ReadOptions(gold=True)) as read:
        importing.store(other.project, read.records, read.file_names)

    assert file_of(other, "gold") == file_of(lab, "gold")


def test_gold_and_its_releases_have_spans_and_codes_where_somebody_looked(lab):
    rows = list(exports.gold(lab.project, lab.project.reports.all()))

    assert [row.get("codes") for row in rows] == [[{"code": "J90", "spans": [[[5, 13]]]}], [], None]
    with release_files.open_gold(releases.freeze(lab.project, "v1")) as release:
        assert release.read() == file_of(lab, "gold")


def test_spans_and_labels_from_two_files_are_each_taken_once_and_can_be_taken_back(lab):
    labels = [replace(GOLD[0], spans=None, labels={"effusion": "present"})]

    assert [lab.add(records).gold for records in (labels, GOLD, labels)] == [1, 0, 0]
    assert lab.add([replace(GOLD[0], spans=())]).gold == 1
    importing.take_back(lab.project.batches.latest("pk"))

    gold = Gold.objects.get(report__external_id="1")
    assert (gold.annotation.labels, gold.annotation.spans) == ({"effusion": "present"}, (EFFUSION,))


def test_before_any_round_the_rules_give_the_archives_entities(lab):
    _, denied, *_ = exports.predictions(lab.project, lab.project.reports.all())

    assert denied["spans"] == [{"label": "finding", "ranges": [[3, 11]], "state": "absent"}]


def test_the_archives_labels_come_with_the_columns_to_join_them_by(lab):
    first, *_ = rows_of(lab, "predictions")

    assert [first[name] for name in ("id", "site", "image", "effusion", "labels.site")] == [
        "1",
        "North",
        "a.dcm",
        "present",
        "",
    ]


def test_a_patient_has_the_strongest_state_of_their_reports(lab):
    rows = rows_of(lab, "predictions", "patient")

    assert [(row["patient"], row["reports"], row["last_date"], row["effusion"]) for row in rows] == [
        ("p1", "2", "2024-03-01", "present"),
        ("p2", "1", "", "absent"),
    ]
    assert rows_of(lab, "gold", "patient")[0]["codes"] == "J90"
    remarks = Export("predictions", "csv", "patient").remarks(lab.project, lab.project.reports.all())
    assert remarks == " Reports left out for having no patient: 1."


@pytest.mark.parametrize(
    "arguments", [("gold", "hl7"), ("reports", "csv", "patient"), ("gold", "brat", "patient")]
)
def test_an_export_that_makes_no_sense_is_refused(arguments):
    with pytest.raises(Refusal):
        Export(*arguments)


def test_the_page_exports_in_the_chosen_format_and_says_what_is_lost(lab):
    client = lab.client(lab.ada)

    refused = client.post(lab.url("export/"), {"what": "queue", "format": "csv", "by": "patient"})
    client.post(lab.url("export/"), {"what": "gold", "format": "doccano"})

    job = lab.work()
    assert "Only labels can be summed up" in refused.text
    assert job.result == {"file": "chest-gold-doccano.jsonl", "count": 3}
    assert "doccano cannot carry codes" in client.get(job.get_absolute_url()).text


def test_the_preview_names_another_tools_file_and_says_whether_its_labels_come_along(lab):
    span = {"type": "labels", "value": {"start": 0, "end": 4, "text": "Mass", "labels": ["finding"]}}
    content = json.dumps([{"data": {"text": "Mass."}, "annotations": [{"result": [span]}]}]).encode()
    client = lab.client(lab.ada)
    address = client.post(lab.url("import/"), {"files": SimpleUploadedFile("a.json", content)}).url

    without, with_gold = client.get(address).text, client.post(address, {"gold": "on"}).text

    assert '<span class="tag">Label Studio</span>' in without
    assert ["are left out" in page for page in (without, with_gold)] == [True, False]
    assert ">finding: Mass</td>" in with_gold
