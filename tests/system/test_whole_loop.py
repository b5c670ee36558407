import csv
import json
import re
import zipfile

from playwright.sync_api import expect

from mlcore.synthetic import chest_xray_reports
from tests.support.menus import go_to


def test_from_sign_in_through_import_round_and_reading_to_the_exported_gold(site, sign_in):
    reports = {record.id: record for record in chest_xray_reports(120, 1)}
    with (site.folder / "reports.csv").open("w", newline="", encoding="utf-8-sig") as file:
        rows = [(record.id, record.site, record.text) for record in reports.values()]
        csv.writer(file, delimiter=";").writerows([("Accession", "Hospital", "blob_7"), *rows])
    site.add_user("ada", "--role", "admin")
    server = site.serve("--processes", 2)

    admin = sign_in(server.address, "ada", by_form=True)
    admin.get_by_role("link", name="New project").click()
    admin.get_by_label("Name").fill("chest")
    admin.get_by_label("Evaluation set").fill("2")
    admin.get_by_role("button", name="Create project").click()
    admin.get_by_role("link", name="Import reports").click()
    admin.get_by_label("Files").set_input_files(site.folder / "reports.csv")
    admin.get_by_role("button", name="Preview").click()
    expect(admin.get_by_text("No header names the report text")).to_be_visible()
    admin.get_by_label("Report text").select_option("blob_7")
    expect(admin.get_by_role("columnheader", name="blob_7")).to_contain_text("Report text")
    admin.get_by_role("button", name="Import").click()
    expect(admin.get_by_text("Reports added: 120.")).to_be_visible()

    admin.get_by_role("link", name="Launch a round").click()
    admin.get_by_label("Reports to queue").fill("4")
    admin.get_by_role("button", name="Launch round").click()
    expect(admin.get_by_text("Round 1 labelled 120 reports")).to_be_visible()
    admin.get_by_role("link", name="See the result").click()
    expect(admin.get_by_role("heading", name="Why reports were queued")).to_be_visible()
    go_to(admin, "Team")
    admin.get_by_label("User name").fill("rosa")
    admin.get_by_role("button", name="Add member").click()

    reader = sign_in(server.address, "rosa", admin.locator("#password").inner_text())
    reader.get_by_role("link", name="Read", exact=True).click()
    shown = {}
    for _ in range(6):
        reader.locator(".cursor").wait_for()
        report_id = reader.locator("[data-report-id]").get_attribute("data-report-id")
        blind = reader.get_by_role("button", name="Nothing mentioned").is_visible()
        states = "rows => Object.fromEntries(rows.map(row => [row.dataset.key, row.dataset.state]))"
        shown[report_id] = reader.locator(".label").evaluate_all(states), "test" if blind else "train"
        # Sooner, it would be taken for a double press.
        reader.wait_for_timeout(400)
        reader.keyboard.press("Shift+Enter" if blind else "Enter")
        expect(reader.get_by_text(f"Saved {report_id}")).to_be_visible()
    expect(reader.get_by_text("Nothing waits for you")).to_be_visible()

    def download(what):
        go_to(admin, "Export")
        admin.get_by_role("button", name=f"Export {what}").click()
        expect(admin.get_by_role("link", name="Download")).to_be_visible()
        with admin.expect_download() as file:
            admin.get_by_role("link", name="Download").click()
        return file.value.path()

    gold = [json.loads(line) for line in download("gold set").read_text().splitlines()]
    assert {row["id"]: (row["labels"], row["split"]) for row in gold} == shown
    assert [split for _, split in shown.values()].count("test") == 2
    assert all(row["text"] == reports[row["id"]].text and row["readers"] == ["rosa"] for row in gold)

    zipfile.ZipFile(download("model")).extractall(site.folder / "model")
    relabelled = site.objects("label", "--model", "model", "reports.csv", "--text-column", "blob_7")
    predictions = site.objects("export", "chest", "--what", "predictions")
    assert [(row["id"], row["labels"]) for row in relabelled] == [
        (row["id"], row["labels"]) for row in predictions
    ]

    site.kill(server)
    assert site.objects("export", "chest") == gold


def test_the_demo_prints_accounts_that_work_and_shows_a_rising_curve_and_a_prevalence(new_site, sign_in):
    server = new_site.serve("--demo")
    admin, reader = (
        re.search(r"(\S+)  password: (\S+)", server.stdout.readline()).groups() for _ in range(2)
    )

    page = sign_in(server.address, *reader)
    for project in ("demo", "demo-ct", "demo-mammography", "demo-entities"):
        page.goto(f"/p/{project}/read/")
        expect(page.locator("[data-report-id]")).to_be_visible()
        expect(page.get_by_text("Synthetic", exact=True)).to_be_visible()
    page = sign_in(server.address, *admin)
    page.goto("/p/demo/rounds/1/")
    expect(page.locator(".figures").first).to_contain_text("2,000")
    page.goto("/p/demo/")
    curve = page.locator(".chart")
    expect(curve.locator(".model circle")).to_have_count(4)
    first, last, rules = map(float, re.findall(r"\d\.\d+", curve.get_attribute("aria-label")))
    assert last > max(first, rules) + 0.05
    page.goto("/p/demo/prevalence/?label=pneumonia")
    for by in "year", "site":
        expect(page.get_by_role("region", name=f"Plot by {by}")).to_be_visible()
