"""Marking the words that show a label, and keys on the reading page that once went astray, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.models import Gold
from mlcore.records import Record
from mlcore.scheme import load_scheme, parse_scheme
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db(transaction=True)
TEXT = "🫁 Small hydrothorax on the left. The heart is big. Left lobectomy, and a 6 mm nodule."
WITH_EVERYTHING = parse_scheme("""
name: everything
labels: [{key: effusion}, {key: nodule, terms: [nodule], details: [size]}]
spans: [{key: anatomy, terms: [heart]}, {key: procedure}]
""")


@pytest.fixture
def page(live_server, sign_in):
    def enter(lab):
        lab.queue([Record("R", TEXT), Record("next", "Clear.")])
        return sign_in(live_server.url, "rosa")

    return enter


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def select(page, words):
    page.evaluate(
        "(words) => { getSelection().removeAllRanges(); window.find(words, true, false, true) }", words
    )


def row(page, key):
    return page.locator(f'.label[data-key="{key}"]')


def saved(page):
    press(page, "Enter")
    expect(page.locator("#report-title")).to_have_text("next")
    said = Gold.objects.get().annotation
    return said, {key: said.key_words(key, TEXT) for key in said.rationales}


def test_words_are_marked_by_mouse_and_by_keys_and_go_with_their_answer(page):
    page = page(lab := Lab())
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    chips = page.locator(".rationales q")

    select(page, "ydrothor")
    row(page, "effusion").locator(".title").click()
    expect(row(page, "effusion")).to_have_attribute("data-state", "present")
    press(page, "z")
    expect(row(page, "effusion")).to_have_attribute("data-state", "unmentioned")
    expect(chips).to_have_count(0)
    press(page, "e Shift+ArrowRight e 3")
    expect(chips).to_have_count(0)
    press(page, "2")
    select(page, "heart is big")
    press(page, "f c a r d Enter")
    row(page, "side").locator(".title").click()
    select(page, "Left lob")
    press(page, "e")
    expect(chips).to_have_text(["Small hydrothorax", "heart is big", "Left lobectomy"])
    assert not Axe().run(page).violations_count
    press(page, "2 s")
    expect(page.locator("#report-title")).to_have_text("next")
    press(page, "b")
    expect(chips).to_have_count(2)

    said, words = saved(page)
    assert words == {"effusion": ["Small hydrothorax"], "cardiomegaly": ["heart is big"]}
    assert (said.labels["effusion"], said.labels["cardiomegaly"]) == ("uncertain", "present")

    press(page, "b")
    page.get_by_role("button", name="Take off the key words “heart is big”").click()
    assert saved(page)[1] == {"effusion": ["Small hydrothorax"]}


def test_words_are_marked_beside_entities_and_findings_and_an_early_enter_waits_for_those(page):
    page, held = page(lab := Lab(scheme=WITH_EVERYTHING)), []
    page.route("**/measures.js", lambda route: held.append(route), times=1)
    with page.expect_request("**/measures.js"):
        page.goto(lab.url("read/"), wait_until="commit")
    press(page, "Enter")
    expect(page.locator("#status")).to_have_text("Saving…")
    held[0].continue_()
    expect(page.locator("#report-title")).to_have_text("next")

    press(page, "b")
    page.locator(".word", has_text="hydrothorax").click()
    row(page, "effusion").locator(".title").click()
    row(page, "nodule").locator(".title").click()
    press(page, "Shift+K Shift+ArrowUp Shift+K")

    said, words = saved(page)
    assert words == {"effusion": ["hydrothorax"], "nodule": ["mm nodule"]}
    assert [it.words(TEXT) for it in said.spans] == ["heart"]
    assert [it.details["size"] for it in said.findings] == [6]


def test_a_digit_sets_the_birads_category_of_that_number(page):
    page = page(lab := Lab(scheme=load_scheme("mammography-en")))
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    press(page, "f b i - r Enter")
    for digit in "0123456":
        press(page, digit)
        expect(row(page, "birads").locator("input:checked")).to_have_value(digit)
