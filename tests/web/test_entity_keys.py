"""Marking entities by keyboard, mouse and finger, in Chromium."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from playwright.sync_api import expect

from annotator.models import Gold, Reading
from annotator.services import scheme_edits
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.lab import SCHEME, Lab
from tests.support.marking import BOTH, ENTITIES_ONLY, coded, mark, span

pytestmark = pytest.mark.django_db(transaction=True)
TEXT = "Left pleural effusion of 1,5 mm. No pneumothorax.\nUpper and lower lobes (both) are clear."
PLEURAL, SIZE = span(TEXT, "anatomy", "pleural"), span(TEXT, "size", "1,5 mm")
EFFUSION, PNEUMOTHORAX = span(TEXT, "finding", "effusion"), span(TEXT, "finding", "pneumothorax")


def lab_with(scheme=ENTITIES_ONLY, text=TEXT, **options):
    lab = Lab(scheme=scheme, **options)
    lab.queue([Record("R", text), Record("next", "Clear.")])
    return lab


@pytest.fixture
def room(live_server, sign_in):
    def enter(lab, name="rosa", **options):
        page = sign_in(live_server.url, name, **options)
        page.goto(lab.url("read/"))
        page.locator(".entities").wait_for()
        return page

    return enter


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True)


def at(locator, share):
    box = locator.bounding_box()
    return box["x"] + box["width"] * share, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def saved(page):
    press(page, "Enter")
    expect(page.get_by_text("Saved R")).to_be_visible()
    return set(Reading.objects.latest("pk").annotation.spans)


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_a_word_after_an_emoji_an_accent_a_line_break_and_a_highlight_keeps_its_place(room, tmp_path):
    lab = lab_with(BOTH, "🫁 👩‍⚕️ q\u0301 cafe\u0301 <b>&amp;\n\n  Small effusion, 𝛼 nodule seen.")
    page = room(lab)
    expect(page.locator("mark")).to_have_text("effusion")

    drag(page, at(word(page, "nodule"), 0.3), at(word(page, "nodule"), 0.7))
    press(page, "e")
    saved(page)

    call_command("export", "chest", "-o", str(tmp_path / "gold.jsonl"))
    record = json.loads((tmp_path / "gold.jsonl").read_text())
    marked = [(it["label"], record["text"][slice(*it["ranges"][0])]) for it in record["spans"]]
    assert marked == [("finding", "effusion"), ("anatomy", "nodule")]
    press(page, "b")
    expect(page.locator(".why")).to_contain_text("Your reading")
    page.reload()
    bracket, nodule = (
        page.locator('.bracket[data-hue="1"]').bounding_box(),
        word(page, "nodule").bounding_box(),
    )
    assert (bracket["x"], bracket["width"], bracket["y"]) == pytest.approx(
        (nodule["x"], nodule["width"], nodule["y"] + nodule["height"]), abs=2
    )


def test_the_keyboard_alone_accepts_resizes_retypes_deletes_marks_and_undoes(room):
    page = room(lab_with())
    expect(page.locator(".entity-rows li").last).to_contain_text("pneumothoraxabsent")

    press(page, "a Shift+ArrowUp Shift+ArrowUp n n x x z 3 1 z")
    press(page, "w 2 w ArrowRight Shift+ArrowRight +")
    expect(page.locator("[aria-current] .words")).to_have_text("Upper … lower lobes")

    assert Reading.objects.count() == 0
    assert saved(page) == {
        PLEURAL,
        span(TEXT, "finding", "Left pleural effusion"),
        span(TEXT, "size", "pneumothorax"),
        span(TEXT, "anatomy", "Upper", "lower lobes"),
    }
    assert set(Reading.objects.get().suggested.spans) == {
        PLEURAL,
        EFFUSION,
        SIZE,
        PNEUMOTHORAX,
    }


def test_the_mouse_snaps_to_words_and_drags_an_edge_and_no_tag_covers_another(room):
    page = room(lab_with())

    drag(page, at(word(page, "lower"), 0.5), at(word(page, "(both)"), 0.15))
    page.get_by_role("button", name="Anatomy").click()
    drag(page, at(word(page, "No"), 0.1), at(word(page, "pneumothorax."), 0.99))
    press(page, "=")
    word(page, "effusion").click()
    drag(page, at(page.locator('.handle[data-side="1"]'), 0.5), at(word(page, "1,5"), 0.2))
    word(page, "pleural").dblclick()
    press(page, "1")
    page.keyboard.down("Alt")
    drag(page, at(word(page, "mm."), 0.02), at(word(page, "mm."), 0.43))
    page.keyboard.up("Alt")
    press(page, "3")

    tags = [tag.bounding_box() for tag in page.locator(".bracket .type-tag").all()]
    assert not [
        (a, b)
        for a in tags
        for b in tags
        if a is not b and abs(a["y"] - b["y"]) < a["height"] and a["x"] <= b["x"] < a["x"] + a["width"]
    ]
    assert saved(page) == {
        PLEURAL,
        SIZE,
        span(TEXT, "anatomy", "lower lobes"),
        span(TEXT, "finding", "No pneumothorax"),
        span(TEXT, "finding", "effusion of 1,5"),
        span(TEXT, "finding", "pleural"),
        span(TEXT, "size", "m"),
    }


def test_labels_keep_their_keys_and_one_undo_serves_both(room):
    page = room(lab_with(BOTH))

    press(page, "ArrowDown 1 x 2 z z")

    assert saved(page) == {PLEURAL, EFFUSION, SIZE, PNEUMOTHORAX}
    assert Gold.objects.get().annotation.labels == {"effusion": "present", "mass": "present"}


def test_twenty_types_have_keys_on_french_and_danish_keyboards(room):
    page = room(
        lab_with(parse_scheme("name: many\nspans:" + "".join(f"\n- key: type{n}" for n in range(20))))
    )

    for key, code, shift in [("é", "Digit2", False), ("à", "Digit0", False), ("Q", "KeyA", True)]:
        press(page, "w")
        page.dispatch_event("body", "keydown", {"key": key, "code": code, "shiftKey": shift})
    press(page, "w")
    page.dispatch_event("body", "keydown", {"key": "=", "code": "Digit0", "shiftKey": True})
    press(page, "?")
    expect(page.locator(".type-key").last).to_have_text("Shift Q Type19")
    assert_accessible(page)
    press(page, "Escape")

    assert saved(page) == {
        span(TEXT, "type1", "Left"),
        span(TEXT, "type9", "pleural"),
        span(TEXT, "type19", "of"),
    }


def test_codes_are_picked_searched_added_and_given_to_the_same_words(room, tmp_path):
    text = "Effusion. Pneumothorax. Lung down. The effusion is old."
    page = room(lab_with(coded(ENTITIES_ONLY, tmp_path), text))

    def choose(typed="", key="Enter"):
        page.keyboard.type(typed)
        press(page, key)
        expect(page.locator("#code-dialog")).to_be_hidden()

    press(page, "c")
    expect(page.locator("#codes code")).to_have_text(["J90", "J91.0"])
    assert_accessible(page)
    choose()
    expect(page.locator("[aria-current] .words")).to_have_text("Pneumothorax")
    choose("pcj91", "Shift+Enter")
    press(page, "n w Shift+ArrowRight 1")
    choose("collapsed")

    assert saved(page) == {
        span(text, "finding", "Effusion", code="J90"),
        span(text, "finding", "Effusion", code="J91.0"),
        span(text, "finding", "Pneumothorax"),
        span(text, "finding", "Lung down", code="J93"),
        span(text, "finding", "effusion", code="J90"),
    }


def test_entities_outlast_a_look_elsewhere_a_failed_save_and_a_change_of_scheme(room):
    lab = lab_with()
    page = room(lab)
    # Early, since a request made at once can slip past a new route.
    page.route("**/save/", lambda route: route.abort(), times=1)
    press(page, "x s")
    expect(page.locator("#report-title")).to_have_text("next")
    press(page, "b")
    expect(page.locator(".entity-rows li")).to_have_count(3)
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved")

    scheme_edits.add_version(lab.project, SCHEME)

    assert saved(page) == {EFFUSION, SIZE, PNEUMOTHORAX}


def test_entity_code_is_loaded_only_once_the_scheme_has_types(live_server, sign_in):
    lab = lab_with(SCHEME)
    page = sign_in(live_server.url, "rosa")
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    assert not [
        it for it in page.evaluate("performance.getEntries().map((it) => it.name)") if "entities" in it
    ]
    scheme_edits.add_version(lab.project, ENTITIES_ONLY)

    press(page, "Enter")

    expect(page.get_by_role("button", name="Anatomy")).to_be_visible()
    assert Reading.objects.get().annotation.spans is None


def test_an_adjudicator_must_decide_each_disputed_entity(room):
    lab = lab_with(readers=2)
    mark(lab, lab.rosa, [PLEURAL, EFFUSION])
    mark(lab, lab.ben, [PLEURAL, PNEUMOTHORAX])
    page = room(lab, "judy")
    expect(page.locator(".standing")).to_have_text(["", "only rosa", "only ben"])

    press(page, "a p Enter")

    expect(page.locator("#alert")).to_contain_text("disputed entity: 1 left")
    press(page, "x")
    assert saved(page) == {PLEURAL, EFFUSION}
    assert Gold.objects.get().source == "adjudication"


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_a_finger_marks_words_on_an_accessible_tablet_page(room, theme):
    page = room(lab_with(BOTH), viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True)
    if theme == "light":
        page.locator("[data-switch-theme]").tap()

    word(page, "Upper").tap()
    word(page, "lobes").tap()
    page.get_by_role("button", name="Anatomy").tap()
    word(page, "effusion").tap()
    page.get_by_role("button", name="Delete").tap()
    page.get_by_role("button", name="Definition").tap()

    expect(page.get_by_text("Something that is seen.")).to_be_visible()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 820
    assert saved(page) == {PLEURAL, SIZE, PNEUMOTHORAX, span(TEXT, "anatomy", "Upper and lower lobes")}


def test_a_finger_marks_a_word_inside_an_entity_and_leaves_that_entity_its_code(room, tmp_path):
    lab = lab_with(coded(ENTITIES_ONLY, tmp_path))
    outer = span(TEXT, "finding", "Left pleural effusion", code="J90")
    item = mark(lab, lab.rosa, [outer, PNEUMOTHORAX]).item
    page = room(lab, viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True)
    page.goto(lab.url(f"read/{item.pk}/"))

    word(page, "pleural").tap()
    page.get_by_role("button", name="Anatomy").tap()
    word(page, "pneumothorax.").tap()
    page.get_by_role("button", name="Size", exact=True).tap()

    assert saved(page) == {outer, PLEURAL, span(TEXT, "size", "pneumothorax")}
