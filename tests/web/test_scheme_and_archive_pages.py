"""The scheme editor and the archive, in a browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.lab import Lab


@pytest.fixture
def lab(transactional_db):
    lab = Lab()
    lab.queue(10)
    lab.read(lab.rosa, effusion="present")
    return lab


def assert_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_a_proposed_term_is_tried_at_once_and_then_saved(lab, live_server, sign_in):
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("scheme/labels/cardiomegaly/?term=Lungs"))
    expect(page.get_by_text("no worker is running")).to_be_visible()

    lab.work()

    expect(page.locator("#trial mark")).to_have_text(["lungs"])
    expect(page.locator("#trial mark")).to_be_in_viewport()
    assert_accessible(page)
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_text("Saved as version 2.")).to_be_visible()
    assert lab.project.scheme.by_key["cardiomegaly"].terms == ("cardiomegaly", "lungs")


def test_a_choice_is_added_option_by_option_and_queued_for_old_gold(lab, live_server, sign_in):
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("scheme/labels/effusion/"))
    page.get_by_role("link", name="Add a label under it").click()
    page.get_by_label("Title").fill("Size")
    page.get_by_label("Kind").select_option("choice")
    expect(page.get_by_label("Terms", exact=True)).to_be_hidden()
    expect(page.get_by_label("Option 2", exact=True)).to_be_hidden()
    page.get_by_label("Option 1", exact=True).fill("small")
    page.get_by_label("Option 2", exact=True).fill("large")
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_label("lack Size")).to_be_checked()
    assert_accessible(page)

    with page.expect_navigation():
        page.get_by_role("button", name="Queue the missing labels").click()

    assert lab.work().message.endswith(": 1.")


def test_a_search_result_is_excluded_with_a_reason(lab, live_server, sign_in):
    page = sign_in(live_server.url, "ada")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(lab.url("reports/"))
    page.get_by_label("Words or id").fill("EFFUSION small")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="2 reports")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Reason to exclude").fill("Outside study")

    with page.expect_navigation():
        page.keyboard.press("Enter")

    assert lab.work().message == "Reports excluded: 2."
    page.goto(lab.url("reports/?excluded=yes"))
    page.get_by_role("link", name="R0", exact=True).click()
    expect(page.get_by_text("Excluded: Outside study")).to_be_visible()
    assert_accessible(page)
