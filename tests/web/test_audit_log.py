import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from django.test import Client
from playwright.sync_api import expect

from annotator.models import AuditEvent
from annotator.selectors import audit_events
from annotator.services import releases
from annotator.services.privacy import audit
from annotator.services.project import tokens
from mlcore.records import Record
from tests.support.http import TaskForm
from tests.support.lab import PASSWORD, Lab
from tests.support.menus import go_to


def logged(*kinds):
    events = AuditEvent.objects.filter(kind__in=kinds).order_by("pk")
    return [(event.kind, event.user, event.action, event.report_ids) for event in events]


def downloaded(client, lab, **filters):
    response = client.get(lab.url("privacy/"), filters | {"download": ""})
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def test_sign_ins_are_logged_but_not_a_password_typed_as_a_name(lab):
    client = Client()
    for name, password in ("rosa", "wrong"), (PASSWORD, "rosa"), ("rosa", PASSWORD):
        client.post("/accounts/login/", {"username": name, "password": password})
    client.post("/accounts/logout/")

    assert list(AuditEvent.objects.order_by("pk").values_list("kind", "user", "origin")) == [
        ("failed_sign_in", "rosa", "127.0.0.1"),
        ("failed_sign_in", "", "127.0.0.1"),
        ("sign_in", "rosa", "127.0.0.1"),
        ("sign_out", "rosa", "127.0.0.1"),
    ]


def test_reading_logs_each_report_shown_and_saved_but_not_each_key(lab):
    lab.queue(2)
    client = lab.client(lab.rosa)
    form = TaskForm(client.get(lab.url("read/")).text)

    for address in form.action.replace("save", "implied"), form.action:
        assert client.post(address, form.fields, headers={"HX-Request": "true"}).status_code == 200

    assert logged("view", "change") == [
        ("view", "rosa", "read", ["R0"]),
        ("change", "rosa", "read-save", ["R0"]),
        ("view", "rosa", "read-save", ["R1"]),
    ]


def test_a_search_logs_the_reports_that_it_showed_and_none_of_its_words(lab):
    lab.add([Record("<A&1>", "Small effusion."), Record("B", "Clear."), Record("C", "An effusion.")])
    client = lab.client(lab.ada)

    client.get(lab.url("reports/"), {"words": "effusion"})
    client.get(lab.url(f"reports/{lab.project.reports.get(external_id='B').pk}/"))

    assert [sorted(event[3]) for event in logged("view")] == [["<A&1>", "C"], ["B"]]
    assert "effusion" not in str(list(AuditEvent.objects.values()))


def test_changes_exports_and_denials_are_logged_and_a_refused_form_is_not(lab):
    lab.add(1)
    client = lab.client(lab.ada)

    client.post(lab.url("team/"), {"username": "", "roles": "reader"})
    client.post(lab.url("team/"), {"username": "nina", "roles": "reader"})
    client.post(lab.url("export/"), {"what": "reports", "format": "jsonl"})
    client.get(lab.work().get_absolute_url() + "download/")
    lab.client(lab.rosa).get(lab.url("export/"))
    lab.client(lab.otto).get(lab.url("export/"))

    assert [event[:3] for event in logged("change", "export", "denied")] == [
        ("change", "ada", "team"),
        ("change", "ada", "export"),
        ("export", "ada", "job-download"),
        ("denied", "rosa", "export"),
        ("denied", "otto", "export"),
    ]
    assert AuditEvent.objects.get(action="team").detail == "username=nina roles=reader"
    assert "chest-reports.jsonl" in AuditEvent.objects.get(kind="export").detail


def test_the_api_is_logged_like_the_pages(lab):
    lab.queue(1)
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.rosa.user)}"})

    item = client.post("/api/v1/projects/chest/next").json()["item"]
    client.post(f"/api/v1/items/{item}/reading", {"labels": {"effusion": "absent"}}, "application/json")
    client.post("/api/v1/projects/chest/next", headers={"Authorization": "Bearer wrong"})

    assert logged("view", "change", "failed_sign_in") == [
        ("view", "rosa", "api:take_next", ["R0"]),
        ("change", "rosa", "api:save_reading", ["R0"]),
        ("failed_sign_in", "", "api:take_next", []),
    ]


def test_commands_are_logged(lab, tmp_path, capsys):
    call_command("create_user", "nina", "--project=chest", "--role=reader")
    call_command("status", "chest")
    call_command("export", "chest", "-o", tmp_path / "gold.jsonl")
    capsys.readouterr()

    call_command("audit_log", "chest")

    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["kind"], row["action"], row["origin"]) for row in rows] == [
        ("change", "create_user", "command line"),
        ("export", "export", "command line"),
        ("export", "audit_log", "command line"),
    ]
    assert rows[0]["detail"] == "username=nina role=reader"


def test_an_admin_downloads_her_projects_events_filtered_and_with_no_formula(lab):
    other = Lab("other")
    other.queue(1)
    other.client(other.enrol("nina", "reader")).get(other.url("read/"))
    lab.queue([Record("=1+1", "Clear."), Record("1", "Clear too.")])
    for reader in lab.rosa, lab.ben:
        lab.client(reader).get(lab.url("read/"))
    client = lab.client(lab.ada)

    assert {row["user"] for row in downloaded(client, lab)} == {"rosa", "ben", "ada"}
    assert [row["reports"] for row in downloaded(client, lab, kind="view", user="Rosa")] == ["'=1+1"]
    assert [row["user"] for row in downloaded(client, lab, report="1")] == ["ben"]
    assert downloaded(client, lab, until="2020-01-01") == []
    assert "Enter a valid date" in client.get(lab.url("privacy/"), {"since": "soon", "download": ""}).text


@pytest.mark.django_db(transaction=True)
def test_an_admin_withdraws_a_patient_in_the_browser_and_finds_it_in_the_log(lab, live_server, sign_in):
    lab.queue(6)
    lab.read(lab.rosa)
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("reports/"))
    go_to(page, "Privacy")
    page.get_by_role("link", name="Withdraw a patient").click()
    page.get_by_label("Patient id").fill("p0")
    page.get_by_role("button", name="Show what would go").click()
    expect(page.get_by_text("This deletes 1 report and 1 reading")).to_be_visible()
    assert not Axe().run(page).violations_count
    assert lab.project.reports.count() == 6

    page.get_by_role("button", name="Delete for good").click()

    expect(page.get_by_text("The patient is withdrawn.")).to_be_visible()
    assert not Axe().run(page).violations_count
    page.get_by_role("link", name="Audit log").click()
    page.get_by_label("Event", exact=True).select_option("Change")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_role("heading", name="1 event")).to_be_visible()
    expect(page.get_by_role("cell", name="withdraw")).to_be_visible()
    assert not Axe().run(page).violations_count
    page.goto("/api/v1/docs")
    expect(page.get_by_text("Take Next")).to_be_visible()


def test_the_log_says_who_took_a_report_out_in_any_way(lab, tmp_path):
    call_command("backup", tmp_path / "before-it-came.zip")
    lab.add([Record("read", "Small effusion.", labels={"effusion": "present"}), Record("unread", "Clear.")])
    client, release = lab.client(lab.ada), releases.freeze(lab.project, "v1")
    client.post(lab.url("export/"), {"what": "gold"})
    client.get(f"{lab.work().get_absolute_url()}download/").getvalue()
    client.get(lab.url(f"releases/{release.pk}/gold/")).getvalue()
    call_command("export", "chest", "--what", "reports", "-o", tmp_path / "all.jsonl")
    call_command("release", "chest", "v1", "-o", tmp_path)
    call_command("backup", tmp_path / "after.zip")

    def ways(report):
        return [row["action"] for row in downloaded(client, lab, kind="export", report=report)]

    assert ways("read") == ["job-download", "release-gold", "export", "release", "backup"]
    assert ways("unread") == ["export", "backup"]


def test_a_large_export_is_brief_on_the_page_and_fits_a_spreadsheets_cells(lab, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    ids = [f"A{number}" for number in range(1500)]
    audit.record_command("export", "export", "chest", "what=gold", ids)
    client = lab.client(lab.ada)

    page = client.get(lab.url("privacy/")).text
    cells = [row["reports"].split() for row in downloaded(client, lab, kind="export", report="A1499")]

    for words in "A0, A1, A2", "and 1,497 more", "content: gold", " JST<":
        assert words in page
    assert [it for cell in cells for it in cell] == ids
    assert max(map(len, cells)) == audit_events.IDS_A_ROW


def test_a_removed_members_sign_ins_stay_in_the_log(lab):
    for user in lab.rosa, lab.otto:
        lab.client(user)
    client = lab.client(lab.ada)

    client.post(lab.url(f"team/{lab.rosa.pk}/"), {"remove": "", "confirmed": ""})

    assert not lab.project.members.filter(user__username="rosa").exists()
    assert [row["user"] for row in downloaded(client, lab, kind="sign_in")] == ["rosa", "ada"]
    assert "team-roles" not in client.get(lab.url("privacy/")).text
