"""The reading room by keyboard, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.models import Gold, Note, Reading
from annotator.services.learning import rounds
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import load_scheme
from tests.support.lab import PASSWORD, SCHEME, Lab, records

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def room(live_server, sign_in):
    def enter(lab, name="rosa", **options):
        page = sign_in(live_server.url, name, **options)
        page.goto(lab.url("read/"))
        page.locator(".cursor").wait_for()
        return page

    return enter


@pytest.fixture
def small():
    lab = Lab()
    lab.queue(3)
    return lab


def row(page, key):
    return page.locator(f'.label[data-key="{key}"]')


def shows(page, report_id):
    expect(page.locator("[data-report-id]")).to_have_attribute("data-report-id", report_id)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def press_raw(page, key, code, **modifiers):
    """A key as another keyboard layout sends it."""
    page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code, **modifiers})


def test_enter_saves_skip_passes_and_back_revises(small, room):
    page = room(small)
    press(page, "Enter")
    shows(page, "R1")
    press(page, "s")
    shows(page, "R2")
    press(page, "b")
    shows(page, "R1")
    press(page, "b")
    shows(page, "R0")

    press(page, "2", "Enter")

    expect(page.locator("#status")).to_have_text("Saved R0")
    assert Gold.objects.get().annotation.labels["effusion"] == "uncertain"
    assert Reading.objects.count() == 2


def test_a_label_lights_up_with_its_evidence_and_its_definition_is_one_key_away(small, room):
    page = room(small)
    expect(page.locator("mark.lit")).to_have_text(["effusion"])
    press(page, "d")
    expect(page.get_by_text("Fluid in the pleural space.")).to_be_visible()

    press(page, "ArrowDown")

    expect(page.locator("mark.lit")).to_have_text(["No", "pneumothorax"])


def test_implied_states_follow_the_keys_and_undo_takes_them_back(small, room):
    page = room(small)

    press(page, "2")
    expect(row(page, "pleural").locator(".outcome")).to_have_text("implied uncertain", use_inner_text=True)
    press(page, "z")

    expect(row(page, "pleural")).to_have_attribute("data-state", "present")
    expect(row(page, "effusion").get_by_role("radio", name="Present")).to_be_checked()


def test_a_contradiction_is_shown_before_saving_however_quick_the_hand(small, room):
    page = room(small)
    waiting = []
    page.route("**/implied/", lambda route: waiting.append(route))

    with page.expect_request("**/implied/"):
        press(page, "ArrowUp", "3", "Enter")
    page.unroute("**/implied/")

    expect(page.locator("#contradictions")).to_contain_text("Pleural effusion overrules")
    assert not Reading.objects.exists()
    press(page, "Enter")
    shows(page, "R1")


def test_a_choice_is_asked_only_while_its_parent_is_present(small, room):
    page = room(small)
    expect(row(page, "side")).to_be_hidden()

    page.keyboard.type("fsurg1j2")
    expect(row(page, "side").get_by_role("radio", name="right")).to_be_checked()
    press(page, "k", "3")
    expect(row(page, "side")).to_be_hidden()
    press(page, "Enter")

    shows(page, "R1")
    assert "side" not in Gold.objects.get().annotation.labels


def test_among_49_labels_the_mentioned_come_first_and_another_is_found_by_typing(room):
    lab = Lab(scheme=load_scheme("chest-xray-da"))
    lab.queue([Record("D1", "Højresidig pneumothorax.")])
    page = room(lab)
    assert page.locator(".label").count() == 49
    assert page.locator(".label:visible").count() < 5
    wanted = lab.project.scheme.labels[-3]

    page.keyboard.type(f"f{wanted.title[:-1].upper()}")
    press(page, "Enter")
    expect(row(page, wanted.key)).to_be_focused()
    press(page, "m")
    expect(page.locator(".label:visible")).to_have_count(49)
    press(page, "Enter")

    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    assert Gold.objects.get().annotation.labels[wanted.key] == "present"


def test_on_a_blind_report_a_label_is_found_by_a_term_and_the_marked_ones_stay_in_view(room):
    lab = Lab(scheme=load_scheme("chest-xray-da"), evaluation_size=1)
    lab.add([Record("D1", "Pacemaker. Ingen pneumothorax.")])
    page = room(lab)
    expect(page.locator(".label:visible")).to_have_count(49)

    page.keyboard.type("fpacem1fpneumoth3")

    expect(page.locator(".label:visible .title")).to_have_text(["Pneumothorax", "Udstyr"])


def test_keys_work_on_french_danish_and_greek_keyboards(small, room):
    page = room(small)

    press_raw(page, "é", "Digit2")
    expect(row(page, "effusion")).to_have_attribute("data-state", "uncertain")
    press_raw(page, "z", "KeyW")
    expect(row(page, "effusion")).to_have_attribute("data-state", "present")
    press_raw(page, "ξ", "KeyJ")
    expect(row(page, "pneumothorax")).to_be_focused()
    press_raw(page, "/", "Digit7", shiftKey=True)
    expect(page.locator("#find")).to_be_focused()
    press(page, "Escape")
    press_raw(page, "?", "KeyM", shiftKey=True)
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_long_report_scrolls_by_key(room):
    lab = Lab()
    lab.queue([Record("long", "Small effusion.\n" + "The lungs are clear.\n" * 100)])
    page = room(lab)

    press(page, "Space")

    expect(page.locator("mark")).not_to_be_in_viewport()


def test_a_held_enter_key_saves_one_report(small, room):
    page = room(small)

    page.keyboard.down("Enter")
    shows(page, "R1")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    press(page, "s")

    shows(page, "R2")
    assert Reading.objects.count() == 1


def test_a_blind_report_needs_a_mark_or_the_nothing_key(room):
    lab = Lab(evaluation_size=1)
    lab.add(1)
    page = room(lab)

    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("press Shift+Enter")
    page.keyboard.type("nnn")
    assert not Reading.objects.exists()
    press(page, "Shift+Enter")

    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    assert Reading.objects.get().blind


def test_a_failed_save_says_so_keeps_the_answers_and_works_after_signing_in_again(small, room):
    page = room(small)
    page.route("**/save/", lambda route: route.fulfill(status=500), times=1)
    page.route("**/save/", lambda route: route.abort(), times=1)
    page.reload()
    page.locator(".cursor").wait_for()
    press(page, "3", "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved. The server did not answer")
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved. The server failed")
    Session.objects.all().delete()
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved. Your sign-in has expired")
    assert not Reading.objects.exists()

    other_tab = page.context.new_page()
    other_tab.goto("/accounts/login/")
    other_tab.fill("[name=username]", "rosa")
    other_tab.fill("[name=password]", PASSWORD)
    other_tab.keyboard.press("Enter")
    other_tab.get_by_role("button", name="Sign out").wait_for()
    press(page, "Enter")

    shows(page, "R1")
    assert Gold.objects.get().annotation.labels["effusion"] == "absent"


def test_a_stale_tab_is_told_of_the_conflict_and_may_replace_the_answers(small, room):
    first, second = room(small), room(small)
    press(first, "Enter")
    shows(first, "R1")

    press(second, "3", "Enter")
    expect(second.locator("#alert")).to_contain_text("already saved other answers")
    assert Gold.objects.get().annotation.labels["effusion"] == "present"
    press(second, "r")

    shows(second, "R1")
    assert Gold.objects.get().annotation.labels["effusion"] == "absent"


def test_unsaved_answers_survive_a_look_back(small, room):
    page = room(small)
    press(page, "Enter")
    shows(page, "R1")
    press(page, "2", "b")
    shows(page, "R0")

    press(page, "Enter")

    shows(page, "R1")
    expect(row(page, "effusion")).to_have_attribute("data-state", "uncertain")


def test_a_note_and_a_selected_term_reach_the_admin(small, room):
    page = room(small)
    page.keyboard.type("gUnclear; 1 or 2?\n")
    expect(page.locator("#status")).to_have_text("Note sent to your admin.")

    page.locator(".report-text").dblclick(position={"x": 12, "y": 14})
    press(page, "t", "Enter")

    expect(page.locator("#status")).to_have_text("Proposed to your admin.")
    assert list(Note.objects.order_by("pk").values_list("text", "label_key")) == [
        ("Unclear; 1 or 2?", ""),
        ("small", "effusion"),
    ]
    assert not Reading.objects.exists()


def test_where_model_and_rules_disagree_both_are_shown_and_the_cursor_starts_there(room):
    lab = Lab()
    rules = RuleLabeler(SCHEME)
    taught = [
        Record(it.id, it.text, labels=rules.label(it.text).labels | {"cardiomegaly": "unmentioned"})
        for it in records(80)
    ]
    lab.add([*taught, Record("doubt", "Small left effusion. Mild cardiomegaly.")])
    rounds.launch(lab.project, RoundSettings(size=1))
    lab.work()

    page = room(lab)

    expect(page.locator(".why")).to_contain_text("Model and rules disagree: Cardiomegaly")
    expect(row(page, "cardiomegaly")).to_be_focused()
    expect(page.locator(".opinions")).to_have_text("Rules: presentModel: unmentioned")


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_room_has_no_accessibility_violations_on_a_tablet(small, room, theme):
    page = room(small, viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True)
    if theme == "light":
        page.locator("[data-switch-theme]").tap()

    row(page, "surgery").get_by_role("radio", name="Present").tap()
    row(page, "pneumothorax").get_by_role("radio", name="Uncertain").tap()

    expect(row(page, "side")).to_be_visible()
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 820


@pytest.mark.parametrize(
    ("scheme", "wanted"),
    [
        (
            "chest-xray-da",
            {
                "tb": "Tuberkulose",
                "infiltrater": "Infiltrat",
                "lungeinfiltrater": "Infiltrat",
                "odem": "ødem",
            },
        ),
        (
            "chest-xray-en",
            {"line": "device", "ett": "device", "nodules": "Nodule", "oedema": "dema", "opacities": "pacity"},
        ),
    ],
)
def test_a_label_is_found_by_a_whole_term_first_and_in_any_form_or_spelling(room, scheme, wanted):
    lab = Lab(scheme=load_scheme(scheme), evaluation_size=1)
    lab.add(1)
    page = room(lab)

    for typed, title in wanted.items():
        page.fill("#find", typed)

        expect(page.locator(".cursor .title")).to_contain_text(title)
