import csv
import json
from dataclasses import replace
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotator.jobs import learning_round
from annotator.models import Job, Reason
from annotator.selectors import search
from annotator.selectors.export import exports
from annotator.selectors.monitoring.alerts import Monitor
from annotator.services import scheme_edits
from annotator.services.archive import importing
from annotator.services.learning import new_reports, rounds
from annotator.services.privacy import withdrawing
from annotator.services.project import tokens
from annotator.services.reading import seats
from mlcore.formats import ReadOptions, read_records
from mlcore.loop import RoundSettings
from mlcore.predictions import label_with_model
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from mlcore.voters import load_model
from tests.support.lab import Lab, records
from tests.support.strays import SPANISH, knees

pytestmark = pytest.mark.django_db
STRAYS = [
    Record(f"K{n}", text, "east", date=date(2024, 4, 2)) for n, text in enumerate([SPANISH, *knees(12)])
]


def month(number, count=100):
    return [replace(it, date=date(2024, number, 1)) for it in records(count, start=1000 * number)]


def run_round(lab, size=0):
    rounds.launch(lab.project, RoundSettings(size=size))
    assert lab.work().state == "done"


def label(lab):
    new_reports.launch(lab.project)
    job = lab.work()
    assert job.state == "done", job.message
    return job.message


def exported(lab, what):
    return {it["id"]: it for it in exports.EXPORTS[what](lab.project, lab.project.reports.included())}


def kinds(lab):
    return [alert.kind for alert in Monitor(lab.project).alerts]


@pytest.fixture
def trained(lab):
    lab.add(month(1) + month(2))
    run_round(lab)
    return lab


def test_new_reports_are_labelled_once_and_leave_with_their_import(trained):
    lab, before = trained, exported(trained, "predictions")
    batch = lab.add(month(3) + STRAYS).batch
    assert kinds(lab) == ["unlabelled"]

    assert "round 1: 113. Automatic labels: 80. Unfamiliar: 13. Queued: 3 to read blind, and 5" in label(lab)
    predictions, queued = exported(lab, "predictions"), exported(lab, "queue")
    (alone,) = label_with_model(load_model(lab.project.current_round.model_folder), STRAYS[:1])
    assert (predictions["K0"]["model"], predictions["K0"]["unfamiliar"]) == (alone["model"], True)
    assert exported(lab, "auto").keys() >= {"R3000", "R3001"}
    assert not exported(lab, "auto").keys() & {it.id for it in STRAYS}
    assert set(lab.project.items.values_list("reason", "blind")) == {("audit", True), ("unfamiliar", False)}
    assert search.find(lab.ada, search.Query(unfamiliar="yes")).count() == 13

    assert "Nothing new" in label(lab)
    assert (exported(lab, "predictions"), exported(lab, "queue")) == (predictions, queued)
    importing.take_back(batch)
    assert (exported(lab, "predictions"), exported(lab, "queue"), kinds(lab)) == (before, {}, [])


def test_every_result_tells_of_the_unfamiliar_reports_in_it(trained, tmp_path, capsys):
    lab = trained
    lab.add([*month(3), replace(STRAYS[1], labels=lab.project.scheme.defaults()), STRAYS[0]])
    lab.add(STRAYS[2:])
    label(lab)
    lab.add(month(4, 7))

    marked = [key for key, it in exported(lab, "labels").items() if it.get("unfamiliar")]
    assert marked == [it.id for it in STRAYS if it.id != "K1"]
    for name in "labels.csv", "labels.jsonl":
        call_command("export", "chest", "--what", "labels", "--format", name[7:], "-o", tmp_path / name)
        assert "unfamiliar to the model, whose labels mean little: 12." in capsys.readouterr().err
    assert (
        sum(
            bool(it["unfamiliar"])
            for it in csv.DictReader((tmp_path / "labels.csv").read_text().splitlines())
        )
        == 12
    )
    assert not any(it.meta for it in read_records([tmp_path / "labels.jsonl"], ReadOptions()))
    call_command("cohort", "chest", "--criteria", '{"label": "effusion"}', "--json")
    assert json.loads(capsys.readouterr().out)["unfamiliar"] == 12
    call_command("prevalence", "chest")
    assert "unfamiliar to the model: 13." in capsys.readouterr().err
    call_command("methods", "chest")
    text = capsys.readouterr().out
    for told in (
        "without further training, labelled 113 reports imported after that round. It marked 13 reports",
        "the model has not labelled, since they came after its round: 7.",
        "No gold: unfamiliar to the model: 12",
        f"| Identity in its predictions | {exported(lab, 'predictions')['K0']['model']} |",
    ):
        assert told in text


def test_a_correction_is_labelled_and_a_missing_or_withdrawn_model_labels_nothing(lab):
    lab.add(40)
    assert "no model yet" in label(lab)
    run_round(lab)
    importing.store(lab.project, [Record("R4", "Mild cardiomegaly.")], ["fix.csv"], corrections=True)
    assert "round 1: 1." in label(lab)
    assert exported(lab, "predictions")["R4"]["probabilities"]["cardiomegaly"]["present"] > 0.5
    lab.add(records(5, start=100))
    withdrawing._delete(lab.project, "p1", None)
    assert "Nothing was labelled" in label(lab)
    assert kinds(lab) == ["withdrawal", "unlabelled"]


def test_findings_and_entities_come_as_from_a_round_even_after_a_scheme_edit():
    written = """
name: nodules
labels: [{key: nodule, terms: [nodule], details: [side, size]}%s]
spans: [{key: organ, terms: [lobe]}]
"""
    lab, text = Lab(scheme=parse_scheme(written % "")), "Left upper lobe nodule, %d mm."
    lab.add([Record(f"N{size}", text % size) for size in range(3, 30)])
    run_round(lab)
    scheme_edits.add_version(lab.project, parse_scheme(written % ", {key: mass, terms: [mass]}"))
    lab.add([Record("new", text % 7)])
    assert "The scheme has changed" in label(lab)
    predictions = exported(lab, "predictions")
    assert predictions["new"] == predictions["N7"] | {"id": "new"}
    assert (predictions["new"]["findings"][0]["details"]["size"], len(predictions["new"]["spans"])) == (7, 1)
    assert kinds(lab) == ["scheme"]


def test_reports_that_come_during_a_round_get_its_model(trained, monkeypatch):
    lab, publish = trained, learning_round._publish

    def import_first(*given):
        lab.add(month(3, 10))
        label(lab)
        publish(*given)

    monkeypatch.setattr(learning_round, "_publish", import_first)
    rounds.launch(lab.project, RoundSettings(size=0))
    lab.work()
    assert "round 2: 10." in lab.work().message
    assert not new_reports.unlabelled(lab.project).exists()


def test_a_round_offers_strays_and_only_sighted_readers_see_the_mark(lab):
    lab.add(month(1) + month(2) + STRAYS)
    run_round(lab, size=20)
    assert not any(it.startswith("K") for it in exported(lab, "auto"))
    item = lab.project.items.filter(reason=Reason.UNFAMILIAR).first()
    assert "Unfamiliar to the model" in lab.client(lab.ada).get(lab.url(f"reports/{item.report_id}/")).text
    lab.project.items.filter(pk=item.pk).update(priority=-5)
    assert "Unfamiliar: check" in lab.client(lab.rosa).get(lab.url("read/")).text
    lab.project.items.filter(pk=item.pk).update(blind=True)
    assert "nfamiliar" not in lab.client(lab.rosa).get(lab.url("read/")).text


def test_the_monitor_is_quiet_until_the_archive_drifts(trained, capsys):
    lab = trained
    lab.add(month(3))
    label(lab)
    call_command("monitor", "chest")
    assert capsys.readouterr().out.endswith("Nothing needs a look.\n")

    sick = [
        replace(it, text=f"Mild cardiomegaly. No effusion. Study {it.patient[1:]}.") for it in month(4, 300)
    ]
    lab.add([*sick, *STRAYS, *(replace(it, id=f"U{it.id}", date=None) for it in STRAYS)])
    label(lab)
    while seat := seats.take_next(lab.rosa):
        lab.answer(seat.item, lab.rosa, surgery="present")
    with pytest.raises(SystemExit, match="3"):
        call_command("monitor", "chest", "--json")
    written = capsys.readouterr().out
    found = json.loads(written)
    assert [it["kind"] for it in found["alerts"]] == ["unfamiliar", "new_wording", "shift", "error"]
    assert found["alerts"][0]["message"].count("2024-04") == 1
    april = next(it for it in found["rows"] if (it["month"], it["site"]) == ("2024-04", None))
    assert (april["reports"], april["unfamiliar"], april["error"]["estimate"]) == (313, 13, 1)
    assert {"label": "cardiomegaly", "state": "present", "share": 1, "before": 0.2} in april["shifts"]
    assert found["rows"][-1]["month"] == f"{lab.project.batches.last().created_at:%Y-%m}"
    assert "meniscus" not in written
    assert "meniscus" in lab.client(lab.ada).get(lab.url("monitor/?site=east")).text


def test_the_page_and_the_api_label_what_they_import(trained, client):
    lab, admin = trained, trained.client(trained.ada)

    def file(name):
        return SimpleUploadedFile("new.csv", f'id,text\n{name},"{SPANISH}"\n'.encode())

    preview = admin.post(lab.url("import/"), {"files": file("a")}).url
    assert 'name="label"' in admin.get(preview).text
    job_page = admin.post(preview, {"import": "", "label": "on"}).url
    lab.work()
    assert "most like Spanish: 1 of 1" in admin.get(job_page).text
    assert "Unfamiliar: 1." in lab.work().message

    headers = {"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"}
    job = client.post("/api/v1/projects/chest/imports", {"files": file("b"), "label": True}, headers=headers)
    lab.work(), lab.work()
    labelling = client.get(client.get(job.json()["url"], headers=headers).json()["next"], headers=headers)
    assert (labelling.json()["kind"], labelling.json()["state"]) == (Job.Kind.NEW_REPORTS, "done")
    monitored = client.get("/api/v1/projects/chest/monitor", headers=headers).json()
    assert monitored == Monitor(lab.project).as_json()
    assert monitored["since_training"]["unfamiliar"] == 2
