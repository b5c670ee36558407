"""The preview of an import, and its options in the API."""

import re

from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from playwright.sync_api import expect

from annotator.models import Job
from annotator.services.project import tokens
from mlcore.records import Record
from tests.support.files import workbook
from tests.support.lab import Lab

PARTS = "Ref,Why,What\n1,Cough.,Épanchement.\n2,Fall.,Clear.\n".encode()


def test_chosen_columns_outlast_an_error_and_a_refusal(transactional_db, live_server, sign_in):
    lab = Lab()
    lab.add([Record("2", "Another text.")])
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("import/"))
    page.set_input_files("#files", {"name": "a.csv", "mimeType": "text/csv", "buffer": PARTS})
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url(re.compile(r"/import/[\w-]+/$"))
    for field, column, tags in [
        ("Report text", "Why", 1),
        ("Followed by", "What", 2),
        ("Report id", "Ref", 3),
    ]:
        page.get_by_label(field).select_option(column)
        expect(page.locator("th .tag")).to_have_count(tags)
        expect(page.locator(".htmx-added, .htmx-settling")).to_have_count(0)
    assert not Axe().run(page).violations_count

    with page.expect_navigation():
        page.get_by_label("Encoding").fill("ascii")
        page.get_by_label("Encoding").press("Enter")

    expect(page.get_by_role("alert")).to_contain_text("not ascii")
    assert not Job.objects.exists()
    page.get_by_label("Encoding").fill("")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("no worker is running")).to_be_visible()
    message = lab.work().message
    assert message.startswith("a.csv, line 3:")
    assert "--corrections" not in message
    page.get_by_role("link", name="Back to the columns").click()
    page.get_by_label("as a correction").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("no worker is running")).to_be_visible()
    assert "Corrected: 1. Rows read: 2." in lab.work().message
    assert lab.project.reports.get(external_id="1").text == "Why:\nCough.\n\nWhat:\nÉpanchement."


def test_each_sheet_is_previewed_and_one_can_be_chosen(lab):
    content = workbook(
        May={"A1": ["id", "text"], "A2": [1, "Clear."]}, June={"A1": ["Ref", "text"], "A2": [2, "Mass."]}
    )
    client = lab.client(lab.ada)
    preview = client.post(lab.url("import/"), {"files": SimpleUploadedFile("a.xlsx", content)}).url

    page = client.get(preview).text
    client.post(preview, {"sheet": "June", "id_column": "Ref", "import": ""})
    lab.work()

    assert all(
        words in page for words in ("Clear.", "Mass.", "no known header for the id", '<option value="June">')
    )
    assert lab.project.reports.get().external_id == "2"


def test_the_api_joins_columns_and_words_a_clash_for_programs(lab):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})

    for columns in (["Why", "What"], "What"):
        options = {"files": SimpleUploadedFile("a.csv", PARTS), "id_column": "Ref", "text_column": columns}
        client.post("/api/v1/projects/chest/imports", options)
        job = lab.work()

    assert lab.project.reports.get(external_id="2").text == "Why:\nFall.\n\nWhat:\nClear."
    assert "corrections=true" in job.message


def test_an_upload_sent_again_without_its_ids_adds_nothing(lab):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})

    for content in (b"id,text\n1,Clear.\n2,Small effusion.\n", b"text\nClear.\nSmall effusion.\n"):
        client.post("/api/v1/projects/chest/imports", {"files": SimpleUploadedFile("a.csv", content)})
        job = lab.work()

    assert lab.project.reports.count() == 2
    assert "Rows read: 2." in job.message


def test_past_imports_and_taking_back_count_a_correction_apart_from_new_reports(lab):
    client = lab.client(lab.ada)
    lab.add([Record("1", "Clear.")])
    upload = SimpleUploadedFile("a.csv", b"id,text\n1,Mass.\n2,Nodule.\n3,Effusion.\n")
    client.post(client.post(lab.url("import/"), {"files": upload}).url, {"corrections": "on", "import": ""})
    lab.work()

    page = client.get(lab.url("reports/imports/")).text
    client.post(lab.url(f"reports/imports/{lab.project.batches.latest('pk').pk}/take-back/"))

    assert "Reports added: 2. Texts corrected: 1." in page
    assert lab.work().message.endswith("Reports removed: 2. Corrections undone: 1.")
