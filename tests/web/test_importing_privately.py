"""Imports that de-identify, and the pages for files in a browser."""

import json
import os
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from playwright.sync_api import expect

from annotator.selectors.patient_keys import deidentifier
from annotator.services.archive import uploads
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.project import tokens
from mlcore.formats import ReadOptions
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from tests.support.lab import Lab

CONTENT = (
    b'id,patient,text\nA1,778899,"Patient: Edith Marlowe\nDOB: 03/04/1951\nSmall left effusion."\nA2,1,\n'
)


def launch(lab, content, **options):
    upload = uploads.keep(lab.project, [SimpleUploadedFile("Marlowe.csv", content)])
    return uploads.launch(lab.project, upload, ReadOptions(deidentify=True, **options), lab.ada.user)


def is_on_disk(job):
    return any(settings.HOME.glob(f"uploads/*{job.params['upload']}"))


def test_the_command_stores_no_name_and_the_same_file_twice_adds_nothing(lab, tmp_path, capsys):
    (tmp_path / "Marlowe.csv").write_bytes(CONTENT)

    for _ in range(2):
        call_command("import_reports", "chest", tmp_path / "Marlowe.csv", "--deidentify")

    stored = str(
        lab.project.reports.values("text", "patient", "search_text__folded", "batch__file_names").get()
    )
    assert "Small left effusion." in stored
    assert not any(secret in stored.lower() for secret in ("marlowe", "1951", "778899"))
    assert "first file 1, line 5" in capsys.readouterr().err


@pytest.mark.parametrize(("content", "state"), [(CONTENT, "done"), (CONTENT + b'A3,2,"open', "failed")])
def test_the_raw_file_and_its_name_go_however_the_job_ends(lab, content, state):
    launch(lab, content)

    job = lab.work()

    assert (job.state, is_on_disk(job), "Marlowe" in job.message) == (state, False, False)


def test_the_raw_file_of_a_cancelled_import_goes_and_that_of_a_waiting_one_stays(lab):
    cancelled, waiting = launch(lab, CONTENT), launch(lab, CONTENT)
    jobs.cancel(cancelled)

    uploads.discard_abandoned()

    assert (is_on_disk(cancelled), is_on_disk(waiting)) == (False, True)


def test_a_forgotten_preview_loses_its_raw_file_after_ten_minutes(lab):
    old, new = (
        uploads.paths(lab.project, uploads.keep(lab.project, [SimpleUploadedFile("a.csv", CONTENT)]))[0]
        for _ in range(2)
    )
    os.utime(old.parents[1], (time.time() - 610,) * 2)

    uploads.discard_abandoned()

    assert (old.exists(), new.exists()) == (False, True)


def test_new_reports_are_labelled_under_their_keys_through_the_api(lab):
    lab.add(10)
    rounds.launch(lab.project, RoundSettings(size=0))
    lab.work()
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})
    content = b'id,patient,name,text\nA1,778899,Edith Marlowe,"Patient: Edith Marlowe\nSmall effusion."\n'

    client.post(
        "/api/v1/projects/chest/labellings",
        {"files": SimpleUploadedFile("a.csv", content), "deidentify": "true"},
    )

    job = lab.work()
    labelled = client.get(f"/api/v1/jobs/{job.pk}/file").getvalue().decode()
    assert json.loads(labelled)["patient"] == deidentifier().patient_key("778899")
    assert "Marlowe" not in labelled
    assert not is_on_disk(job)


def test_a_report_in_which_other_words_were_hidden_is_known_again(lab):
    lab.add([Record("A1", "Patient: [NAME]. Told Odalys Brannock.")])
    content = b"id,text\nA1,Patient: Kyphotic. Told Odalys Brannock.\n"

    launch(lab, content)
    message = lab.work().message

    assert "Already there: 1." in message
    assert "other words would be hidden now: 1." in message
    launch(lab, content, corrections=True)
    lab.work()
    assert lab.project.reports.current().get().text == "Patient: Kyphotic. Told [NAME]."


def test_a_term_that_is_common_in_the_file_stays(lab):
    rows = [f"{n},Old trach on day {n}." for n in range(3)]

    launch(lab, "\n".join(["id,text", *rows, "A1,Patient: Trach."]).encode())
    lab.work()

    assert lab.project.reports.get(external_id="A1").text == "Patient: Trach."


def test_a_patient_known_by_an_nhs_number_can_be_withdrawn(transactional_db):
    lab = Lab()
    launch(lab, b"id,NHS Number,text\nA1,485 777 3456,Clear.\nA2,485 777 9999,Clear.\n")
    lab.work()

    call_command("withdraw", "chest", "485 777 3456", "--yes")

    assert lab.project.reports.get().external_id == "A2"


def test_the_import_asks_the_name_model(lab, settings):
    settings.NAME_MODEL = "dslim/bert-base-NER"

    launch(lab, b"text\nThe scan was repeated because Kowalski moved.\n")
    lab.work()

    assert lab.project.reports.get().text == "The scan was repeated because [NAME] moved."


def test_a_name_model_that_is_missing_stops_the_import_and_not_the_preview(lab, settings, tmp_path):
    settings.NAME_MODEL = str(tmp_path)
    upload = uploads.keep(lab.project, [SimpleUploadedFile("a.csv", CONTENT)])

    page = lab.client(lab.ada).post(lab.url(f"import/{upload}/"), {"deidentify": "on"})
    launch(lab, CONTENT)

    assert "also asks the name model" in page.text
    assert lab.work().message.startswith("Cannot load the name model")
    assert not lab.project.reports.exists()


def test_a_withdrawn_patient_is_not_imported_again(lab):
    lab.project.withdrawals.create(keys=[deidentifier().patient_key("p1")], report_count=1)

    done = lab.add([Record("1", "Clear.", patient="p1"), Record("2", "Clear.", patient="p2")])

    assert (done.added, done.withdrawn) == (1, 1)


def test_the_preview_shows_what_would_go_and_the_result_exports_as_a_workbook(
    transactional_db, live_server, sign_in
):
    lab = Lab()
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("import/"))
    content = CONTENT.replace(b"effusion.", b"effusion since Vennicott left.")
    page.set_input_files("#files", {"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Preview").click()

    page.get_by_label("De-identify").check()

    expect(page.locator("del").first).to_have_text("Edith Marlowe")
    expect(page.locator("mark")).to_have_text("Vennicott")
    assert not Axe().run(page).violations_count
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("no worker is running")).to_be_visible()
    lab.work()
    page.goto(lab.url("export/"))
    assert not Axe().run(page).violations_count
    page.get_by_label("Format").select_option("Excel")
    page.get_by_label("A row for each").select_option("Patient")
    page.get_by_role("button", name="Export the model's labels for every report").click()
    expect(page.get_by_text("no worker is running")).to_be_visible()
    assert lab.work().result == {"file": "chest-predictions-by-patient.xlsx", "count": 1}
