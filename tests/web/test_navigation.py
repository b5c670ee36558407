"""The menus: what each role is offered, which page is current, and their keys."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.templatetags.navigation import MENUS
from tests.support.menus import go_to
from tests.web.test_access import routes


def navigation(lab, who, path=""):
    return re.search(r'<nav aria-label="Project">.*?</nav>', lab.client(who).get(lab.url(path)).text, re.S)[0]


def test_each_role_is_offered_pages_that_open_to_it_and_show_as_current(lab):
    offered = {}
    for who in lab.ada, lab.rosa, lab.judy:
        offered[who] = re.findall(rf'href="{lab.url()}(.*?)"', navigation(lab, who))
        for path in offered[who]:
            current = re.findall(r'href="([^"]*)"[^>]* aria-current="page"', navigation(lab, who, path))
            assert current == [lab.url(path)]

    assert offered[lab.rosa] == offered[lab.judy] == ["", "read/", "readings/"]
    assert "read/" not in offered[lab.ada]
    assert ": Import</span>" in navigation(lab, lab.ada, "reports/imports/")


def test_every_part_of_a_project_is_in_a_menu():
    listed = tuple(path for pages in MENUS.values() for page in pages for path in page.paths)
    paths = [path.removeprefix("/p/<slug:name>/") for _, path in routes() if path.startswith("/p/")]

    # The overview lists the jobs.
    assert {path.split("/")[0] for path in paths if not path.startswith(listed)} == {"", "jobs"}


@pytest.mark.django_db(transaction=True)
def test_the_menus_work_by_key_over_a_report_without_saving_it_and_fit_a_phone(lab, live_server, sign_in):
    lab.queue(2)
    lab.enrol("ada", "reader")
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    menu = page.locator(".menu", has_text="Improve")

    menu.locator("summary").press("Enter")
    assert not Axe().run(page, ".top").violations_count
    page.keyboard.press("Escape")
    expect(menu.get_by_role("link")).to_have_count(0)
    for key in "Space", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(menu.locator("summary")).to_have_text("Improve: Rounds")
    assert not lab.rosa.project.items.filter(readings__isnull=False).exists()

    page.set_viewport_size({"width": 360, "height": 640})
    menu.locator("summary").click()
    page.get_by_role("link", name="Goldread").focus()
    expect(menu.get_by_role("link")).to_have_count(0)
    go_to(page, "Export")
    assert len({it.bounding_box()["y"] for it in page.locator(".menu").all()}) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360
