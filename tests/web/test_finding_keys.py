"""Reading findings and numbers by keyboard and mouse, in Chromium."""

from dataclasses import replace
from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.models import AuditEvent, Gold, QueueItem, Reading
from mlcore.annotation import Finding
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.findings import CT, CT_YAML, predict, read
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db(transaction=True)
TEXT = (
    "FINDINGS:\nSolid nodule in the right upper lobe, 9 x 6 mm, previously 7 mm. "
    "A 4 mm ground-glass focus in the left lower lobe is stable. No effusion. LVEF 55%.\n\n"
    "IMPRESSION:\nGrowing nodule."
)


def at(words, last=False):
    start = TEXT.rindex(words) if last else TEXT.index(words)
    return ((start, start + len(words)),)


SOLID = Finding(
    "nodule",
    ranges=at("nodule"),
    details={
        "side": "right",
        "zone": "upper",
        "size": 9,
        "axes": (9, 6),
        "prior_size": 7,
        "density": "solid",
    },
    evidence={
        "side": at("right"),
        "zone": at("upper lobe"),
        "size": at("9 x 6 mm"),
        "prior_size": at("7 mm"),
        "density": at("Solid"),
    },
    probabilities={"side": 0.99, "prior_size": 0.55},
)
AGAIN = Finding(
    "nodule", ranges=at("nodule", last=True), details={"change": "larger"}, evidence={"change": at("Growing")}
)
FOCUS = Finding("nodule", ranges=at("focus"), details={"side": "left", "size": 4, "axes": (4,)})


def lab_with(scheme=CT, **options):
    lab = Lab(scheme=scheme, **options)
    lab.queue([Record("R", TEXT, patient="p", date=date(2024, 9, 1)), Record("next", "Clear.")])
    return lab


@pytest.fixture
def room(live_server, sign_in):
    def enter(lab, name="rosa"):
        page = sign_in(live_server.url, name, viewport={"width": 1280, "height": 720})
        page.goto(lab.url("read/"))
        page.wait_for_function("() => CSS.highlights.size")
        return page

    return enter


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def select(page, words):
    """As a drag would, in words that lie in one stretch of text."""
    page.evaluate(
        """(words) => {
            const text = document.querySelector(".report .report-text");
            const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
            while (!walker.nextNode().data.includes(words));
            const node = walker.currentNode, start = node.data.indexOf(words);
            getSelection().setBaseAndExtent(node, start, node, start + words.length);
        }""",
        words,
    )


def lit(page, name):
    return page.evaluate("(name) => [...CSS.highlights.get(name)].map(String)", f"finding-{name}")


def saved(page):
    press(page, "Enter")
    expect(page.get_by_text("Saved R")).to_be_visible()
    return Reading.objects.latest("pk").annotation


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_correcting_suggested_findings(room):
    lab = lab_with()
    predict(lab, "R", SOLID, AGAIN, lvef=55)
    page = room(lab)
    rows = page.locator(".finding-row")

    expect(page.get_by_role("gridcell", name="Prior size: 7 (in doubt)")).to_be_focused()
    assert (lit(page, "words"), lit(page, "detail")) == (["nodule"], ["7 mm"])
    press(page, "- 3 Enter Enter")
    expect(rows.first.get_by_role("alert")).to_contain_text("Prior size: -3 mm is negative")
    expect(page.locator("#alert")).to_contain_text("Not saved. Correct the marked value")
    assert_accessible(page)
    page.keyboard.type("0,8 cm")
    press(page, "Enter")
    expect(rows.first.get_by_label("Prior size in mm")).to_have_value("8")

    # Merged, split and merged again, each with its own details.
    press(page, "u c")
    expect(rows.last).to_contain_text("larger")
    expect(rows.last).not_to_contain_text("solid")
    press(page, "z")
    expect(rows).to_have_count(1)
    # Neither removing the last row nor denying the label loses it.
    press(page, "x")
    expect(rows).to_have_count(0)
    press(page, "3 1")
    expect(rows).to_contain_text("larger")
    select(page, "focus")
    press(page, "a 1")
    press(page, "ArrowRight 4 Enter")
    # A draft survives a skip.
    press(page, "s")
    expect(page.locator("#report-title")).to_have_text("next")
    press(page, "b")
    expect(rows).to_have_count(2)
    page.get_by_label("Ejection fraction in %").fill("155")
    press(page, "Enter")
    expect(page.locator("[data-key=lvef] .fault")).to_contain_text("155% is above the highest value")
    press(page, "5 2 Enter")

    said = saved(page)
    details = {**SOLID.details, "prior_size": 8, "change": "larger"}
    assert said.findings == (Finding("nodule", ranges=SOLID.ranges + AGAIN.ranges, details=details), FOCUS)
    assert (said.labels["lvef"], "prior_size" in said.findings[0].evidence) == ("52", False)


def test_a_blind_report_by_mouse_beside_entities_and_earlier_reports(room):
    lab = lab_with(parse_scheme(CT_YAML + "spans: [{key: anatomy}]"))
    QueueItem.objects.update(blind=True)
    others = [("old", 2023, "p"), ("later", 2025, "p"), ("excluded", 2022, "p"), ("other", 2023, "q")]
    lab.add(
        [Record(name, f"Nodule of {name}.", patient=who, date=date(year, 3, 1)) for name, year, who in others]
    )
    lab.project.reports.filter(external_id="excluded").update(exclusion="wrong patient")
    page = room(lab)
    rows = page.locator(".finding-row")

    press(page, "Shift+P")
    expect(page.locator(".earlier .report-text")).to_have_text(["Nodule of old."])
    assert "old" in str(AuditEvent.objects.latest("pk").reports)
    assert (rows.count(), page.locator("mark").count()) == (0, 0)
    page.locator("[data-key=effusion] [value=present]").click()
    page.get_by_role("gridcell", name="Side: not given").click()
    page.get_by_role("button", name="left").click()
    page.get_by_role("rowheader").click()
    page.get_by_role("button", name="2 uncertain").click()
    expect(page.locator("[data-key=effusion] [value=uncertain]")).to_be_checked()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-key=effusion] [value=present]")).to_be_checked()
    select(page, "effusion")
    page.get_by_role("button", name="Tie words").click()
    select(page, "lobe")
    press(page, "q Shift+A 2")

    said = saved(page)
    assert [(it.ranges, it.state, it.details) for it in said.findings] == [
        (at("effusion"), "present", {"side": "left"}),
        ((), "present", {"side": "right"}),
    ]
    assert [span.words(TEXT) for span in said.spans] == ["lobe"]


def test_adjudicating_findings_and_a_number(room):
    lab, smaller = lab_with(readers=2), replace(SOLID, details={**SOLID.details, "size": 6, "axes": (6,)})
    effusion = Finding("effusion", details={"side": "left"})
    read(lab, lab.ben, smaller, FOCUS, effusion, lvef="50")
    read(lab, lab.rosa, SOLID, FOCUS, AGAIN, lvef="55")
    page = room(lab, "judy")
    assert_accessible(page)

    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("Choose an answer for: Effusion, Ejection fraction")
    press(page, "2 1 2 ArrowRight ArrowRight")
    press(page, "Enter")

    expect(page.get_by_text("Saved R")).to_be_visible()
    gold = Gold.objects.get().annotation
    assert (gold.findings, gold.labels["effusion"], gold.labels["lvef"]) == (
        (SOLID, FOCUS),
        "unmentioned",
        "55",
    )
