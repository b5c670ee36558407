import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection

from annotator.models import AuditEvent, Report, Training
from annotator.selectors import audit_events, patient_keys
from annotator.selectors.export import release_files
from annotator.selectors.patient_keys import deidentifier
from annotator.services import downloads, releases
from annotator.services.archive import importing, uploads
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.reading import notes
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from tests.support.lab import Lab, records

pytestmark = pytest.mark.django_db(transaction=True)

PATIENT, RARE_WORD = "00482913", "zebrafinch"
THEIRS = [
    Record("ACC-71", f"Effusion after a {RARE_WORD} bite. " * 300, patient=PATIENT, meta={"pet": RARE_WORD}),
    Record("ACC-72", f"No effusion, and no {RARE_WORD}.", patient=PATIENT),
]


def run_round(lab):
    rounds.launch(lab.project, RoundSettings(size=0), None)
    return lab.work().round


def test_nothing_of_the_patient_is_left_in_the_database_or_in_waiting_files(lab, settings):
    importing.store(lab.project, THEIRS, [f"{PATIENT}.csv"])
    Report.objects.filter(external_id="ACC-71").update(revision=2)
    earlier = {"batch": lab.project.batches.get(), "replaced": True, "exclusion": "Corrected"}
    lab.project.reports.create(external_id="ACC-71", text=f"A {RARE_WORD}.", **earlier)
    lab.queue(3)
    lab.client(lab.rosa).get(lab.url("read/"))
    theirs, _, other = (lab.read(lab.rosa).item for _ in range(3))
    notes.propose_term(theirs, lab.rosa, RARE_WORD, "effusion")
    notes.flag(other, lab.rosa, f"Like ACC-71, with its {RARE_WORD}")
    notes.flag(other, lab.rosa, "Is this finished?")
    Training.objects.filter(round=run_round(lab)).update(suggested_terms={"effusion": [RARE_WORD]})
    downloads.launch(lab.project, "reports", lab.ada.user)
    download = lab.work().folder
    upload = uploads.paths(lab.project, uploads.keep(lab.project, [SimpleUploadedFile("a.txt", b"Text")]))[0]
    assert download.exists()

    outcome = withdrawing.withdraw(lab.project, f" {PATIENT} ")

    assert "2 reports and 2 readings" in outcome
    stored = str([list(model.objects.values()) for model in apps.get_app_config("annotator").get_models()])
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored += "".join(file.read_text("latin-1") for file in database.parent.glob(f"{database.name}*"))
    assert [word for word in (RARE_WORD, PATIENT, "ACC-71") if word in stored] == []
    assert audit_events.narrowed(AuditEvent.objects.all(), report="ACC-71").get().user == "rosa"
    assert not download.exists()
    assert not upload.exists()
    assert (lab.project.reports.count(), lab.project.gold.count(), lab.project.readings.count()) == (3, 1, 1)
    assert lab.project.notes.get().text == "Is this finished?"


@pytest.mark.parametrize("keyed", [False, True])
def test_the_hospitals_id_finds_the_patient_and_no_import_brings_them_back(lab, keyed):
    hidden = list(map(deidentifier().record, THEIRS))
    lab.add([*(hidden if keyed else THEIRS), *records(1)])

    withdrawing.withdraw(lab.project, PATIENT)

    for again in THEIRS, hidden, [replace(THEIRS[0], patient="")], [replace(THEIRS[0], id="new")]:
        lab.add(again)
    assert [report.external_id for report in lab.project.reports.all()] == ["R0"]
    assert "already" in withdrawing.withdraw(lab.project, PATIENT)
    assert Lab("other").add(THEIRS).added == 2


def test_what_used_the_patient_is_marked_and_what_came_before_or_after_is_not(lab):
    lab.add([replace(record, labels={"effusion": "absent"}) for record in records(10)])
    before = run_round(lab), releases.freeze(lab.project, "before")
    lab.add([replace(record, labels={"effusion": "present"}) for record in THEIRS])
    used = run_round(lab), releases.freeze(lab.project, "used")
    rounds.pin(lab.project, used[0])
    lab.work()

    withdrawing.withdraw(lab.project, PATIENT)

    # Nothing may need the marked model from here on.
    shutil.rmtree(used[0].model_folder)
    after = run_round(lab), releases.freeze(lab.project, "after")
    assert [bool(patient_keys.withdrawal_warning(it)) for it in (*before, *used, *after)] == [
        0,
        0,
        1,
        1,
        0,
        0,
    ]
    assert lab.project.current_round == after[0]
    assert after[0].model_id != used[0].model_id
    client = lab.client(lab.ada)
    # Pinning made a second round with the same model.
    for page, marked in ("rounds/", 2), (f"rounds/{used[0].number}/", 1), ("releases/", 1):
        assert client.get(lab.url(page)).text.count("Used a withdrawn patient") == marked
    for file in f"releases/{used[1].pk}/sheet/", f"evaluation/model-card/{used[0].number}/":
        assert b"since withdrawn" in client.get(lab.url(file)).getvalue()
    with pytest.raises(Refusal, match="since withdrawn"):
        rounds.pin(lab.project, used[0])


def test_a_refusal_deletes_nothing(lab):
    lab.add([*THEIRS, Record("no patient", "Clear.")])

    for unknown in "482913", " ":
        with pytest.raises(Refusal, match="leading zeros"):
            withdrawing.withdraw(lab.project, unknown)
    with pytest.raises(CommandError, match=r"2 reports.*--yes"):
        call_command("withdraw", "chest", PATIENT)
    downloads.launch(lab.project, "reports", lab.ada.user)
    with pytest.raises(CommandError, match="under way"):
        call_command("withdraw", "chest", PATIENT, "--yes")

    assert lab.project.reports.count() == 3


def test_a_release_that_holds_the_patient_is_blocked_and_its_file_can_be_deleted(lab, settings, tmp_path):
    lab.add([replace(record, labels={"effusion": "absent"}) for record in records(1)])
    clear = releases.freeze(lab.project, "clear")
    lab.add([replace(record, labels={"effusion": "present"}) for record in THEIRS])
    used, client = releases.freeze(lab.project, "used"), lab.client(lab.ada)

    withdrawing.withdraw(lab.project, PATIENT)

    assert "is blocked" in client.get(lab.url(f"releases/{used.pk}/gold/"), follow=True).text
    with pytest.raises(CommandError, match="withdrawn"):
        call_command("release", "chest", "used", "-o", tmp_path)
    assert not list(tmp_path.iterdir())
    for release in clear, used, used:
        page = client.post(lab.url(f"releases/{release.pk}/delete/"), follow=True).text
    assert "Its gold file is deleted" in page
    assert (release_files.has_file(clear), release_files.has_file(used)) == (True, False)
    assert b"R0" in client.get(lab.url(f"releases/{clear.pk}/gold/")).getvalue()
    assert b"withdrawn" in client.get(lab.url(f"releases/{used.pk}/sheet/")).getvalue()
    assert AuditEvent.objects.filter(action="release-delete", user="ada").exists()
