"""Entity types and their terminologies in the scheme editor."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from annotator.selectors.reading import backlog
from annotator.selectors.scheme import terminologies
from annotator.services.project import projects
from mlcore.scheme import dump_scheme, parse_scheme
from tests.support.lab import TEXTS, Lab
from tests.support.marking import BOTH, mark, span
from tests.support.scheme_pages import edit, told

CODES = "code,title\nJ90,Pleural effusion\nJ93,Pneumothorax\n"


@pytest.fixture
def lab(db):
    return Lab(scheme=BOTH)


def upload(lab, content, name="icd.csv"):
    file = SimpleUploadedFile(name, content.encode())
    return told(lab.client(lab.ada).post(lab.url("scheme/terminology/"), {"file": file, "key": "finding"}))


def codes(project):
    found = terminologies.terminology(project, project.scheme.span_types["finding"])
    return found and [concept.code for concept in found]


def test_an_uploaded_terminology_gives_a_type_its_codes_until_one_of_its_name_replaces_it(lab):
    assert upload(lab, CODES) == "icd.csv is in use. Codes: 2."
    assert codes(lab.project) == ["J90", "J93"]

    upload(lab, "Code;Title\nJ18;Pneumonia\n")

    assert codes(lab.project) == ["J18"]
    assert lab.project.version.number == 2


def test_a_broken_terminology_is_refused_with_its_line_and_changes_nothing(lab):
    assert "icd.csv, line 4" in upload(lab, CODES + "J90,Again\n")

    assert not lab.project.code_lists.exists()
    assert lab.project.version.number == 1


def test_the_command_keeps_a_copy_of_the_terminology_beside_the_scheme(db, tmp_path):
    (tmp_path / "scheme.yaml").write_text("name: coded\nspans: [{key: finding, codes: icd.csv}]")
    with pytest.raises(CommandError, match="Cannot read the terminology"):
        call_command("create_project", "coded", scheme=str(tmp_path / "scheme.yaml"))
    (tmp_path / "icd.csv").write_text(CODES)

    call_command("create_project", "coded", scheme=str(tmp_path / "scheme.yaml"))
    (tmp_path / "icd.csv").unlink()

    assert codes(projects.find("coded")) == ["J90", "J93"]
    assert str(tmp_path) not in dump_scheme(projects.find("coded").scheme)


def test_a_scheme_from_the_browser_cannot_read_a_file_of_the_server(lab, tmp_path):
    (tmp_path / "icd.csv").write_text(CODES)
    content = f"name: coded\nspans: [{{key: finding, codes: '{tmp_path / 'icd.csv'}'}}]"
    client = lab.client(lab.ada)

    client.post(lab.url("scheme/upload/"), {"version": 1, "content": content})
    created = projects.create("other", parse_scheme(content))

    for project in lab.project, created:
        assert codes(project) is None
        assert terminologies.with_paths(project, project.scheme).spans[0].codes == ""
    assert "upload icd.csv" in client.get(lab.url()).text


def test_gold_that_was_read_before_a_type_was_added_can_be_queued_again(lab):
    lab.queue(1)
    mark(lab, lab.rosa, [span(TEXTS[0], "finding", "effusion")])
    client = lab.client(lab.ada)
    assert client.get(lab.url("scheme/")).context["unmarked"] == 0

    assert told(edit(lab, "add-entity/", title="Side", terms="left\r\nright")) == "Saved as version 2."

    assert lab.project.scheme.span_types["side"].terms == ("left", "right")
    assert client.get(lab.url("scheme/")).context["unmarked"] == 1
    client.post(lab.url("scheme/mark/"))
    lab.work()
    assert backlog.waiting(lab.project).count() == 1


def test_removing_a_type_keeps_its_entities_in_the_gold(lab):
    lab.queue(1)
    mark(lab, lab.rosa, [span(TEXTS[0], "finding", "effusion")])

    edit(lab, "entities/finding/remove/")

    assert list(lab.project.scheme.span_types) == ["anatomy", "size"]
    assert [it.label for it in lab.project.gold.get().annotation.spans] == ["finding"]


def test_an_admin_uploads_codes_and_edits_a_type_on_accessible_pages(
    transactional_db, live_server, sign_in, tmp_path
):
    lab = Lab(scheme=BOTH)
    (tmp_path / "icd.csv").write_text(CODES)
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("scheme/"))

    page.get_by_label("Terminology file").set_input_files(tmp_path / "icd.csv")
    page.get_by_role("button", name="Upload the terminology").click()

    expect(page.get_by_text("2 codes")).to_be_visible()
    assert not Axe().run(page).violations_count
    page.get_by_role("link", name="Finding", exact=True).click()
    assert not Axe().run(page).violations_count
    page.get_by_label("Codes from").select_option("No terminology")
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_text("Saved as version 3.")).to_be_visible()
    assert codes(lab.project) is None
