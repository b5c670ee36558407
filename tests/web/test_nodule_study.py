"""A nodule study in a browser: from a file of CT reports to a table with one row a nodule."""

import csv
import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.services.project import team
from mlcore.scheme import load_scheme
from tests.support.lab import Lab
from tests.support.menus import go_to

REPORTS = """Accession;MRN;Study date;Report
CT1;0071;15.01.2021;FINDINGS: Solid 5 mm nodule in the right upper lobe. Calcified 3 mm nodule in the left lower lobe. IMPRESSION: Lung-RADS 3. Recommend CT in 6 months.
CT2;0071;30.08.2021;FINDINGS: The solid right upper lobe nodule has grown to 9 x 6 mm, previously 5 mm. Stable 3 mm nodule in the left lower lobe. IMPRESSION: Lung-RADS 4A. Recommend PET/CT in 3 months.
CT3;0094;02.03.2021;FINDINGS: Stable 8 mm nodule in the right lower lobe. New 4 mm nodule in the left upper lobe. Small left pleural effusion.
CT4;0112;20.04.2021;FINDINGS: No pulmonary nodule. The heart is normal in size.
"""  # noqa: E501


def test_ct_reports_become_a_table_with_one_row_a_nodule(transactional_db, live_server, sign_in):
    lab = Lab("ct", load_scheme("chest-ct-en"))
    ada = lab.enrol("ada", "admin", "reader")
    page = sign_in(live_server.url, "ada")

    def press(name):
        link, button = (page.get_by_role(it, name=name, exact=True) for it in ("link", "button"))
        with page.expect_navigation():
            link.or_(button).first.click()

    def check_access():
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()

    def wait_for_the_job():
        assert lab.work().state == "done"
        page.reload()

    page.goto(lab.url("import/"))
    page.set_input_files("#files", {"name": "ct.csv", "mimeType": "text/csv", "buffer": REPORTS.encode()})
    press("Preview")
    press("Import")
    wait_for_the_job()
    # So small an archive would be read blind, as the round's random sample.
    page.goto(lab.url("reports/?words=Lung-RADS"))
    page.once("dialog", lambda dialog: dialog.accept())
    press("Queue all")
    wait_for_the_job()
    page.goto(lab.url("reports/follow-ups/"))
    press("Run a round")
    press("Launch round")
    wait_for_the_job()

    page.clock.install()
    go_to(page, "Next report")
    while page.locator(".sheet").count():
        page.locator(".cursor").wait_for()
        report = page.locator("article.report").get_attribute("data-report-id")
        # An Enter within a moment of the last would be taken for a double press.
        page.clock.fast_forward(1000)
        is_blind = page.locator("[data-action=nothing]").count()
        page.keyboard.press("s" if is_blind else "Enter")
        expect(page.locator(f"article[data-report-id={report}]")).to_have_count(0)
    page.clock.resume()

    # Those that were skipped would stay hidden from a reader.
    team.set_roles(ada, {"admin"})
    go_to(page, "Reports")
    expect(page.get_by_label("Size, at least (mm)", exact=True)).to_be_hidden()
    page.get_by_label("Label", exact=True).select_option(label="Lung nodule")
    page.get_by_label("Size, at least (mm)", exact=True).fill("6")
    page.get_by_label("Change").select_option("larger")
    press("Search")
    expect(page.locator(".results .finding")).to_have_text([re.compile("right, upper, size 9 × 6 mm")])
    check_access()
    press("CT2")
    press("0071")
    expect(page.locator(".course").first).to_contain_text("+4 mm")
    assert "0071" not in page.url + page.title()
    check_access()
    go_to(page, "Reports")
    press("Follow-ups")
    expect(page.locator("tbody tr")).to_contain_text(["46 days late", "overdue"])
    check_access()

    go_to(page, "Export")
    page.get_by_label("Format").select_option("csv")
    page.get_by_label("A row for each").select_option("finding")
    press("Export best labels for every report")
    wait_for_the_job()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()

    with Path(download.value.path()).open(encoding="utf-8") as file:
        nodules = [row for row in csv.DictReader(file) if row["label"] == "nodule"]
    columns = ("id", "patient", "side", "zone", "size", "change")
    assert [" ".join(row[key] for key in columns).strip() for row in nodules] == [
        "CT1 0071 right upper 5",
        "CT1 0071 left lower 3",
        "CT2 0071 right upper 9 larger",
        "CT2 0071 left lower 3 stable",
        "CT3 0094 right lower 8 stable",
        "CT3 0094 left upper 4 new",
    ]
    assert [row["source"] for row in nodules] == ["gold"] * 4 + ["model"] * 2
