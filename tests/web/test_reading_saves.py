"""Saves and skips that are doubled, slow or lost, in Chromium. What is stored is what the page last said."""

import pytest
from playwright.sync_api import expect

from annotator.models import Gold, Reading, Report, Seat, Skip
from annotator.services.archive import exclusions
from tests.support.lab import Lab
from tests.support.site import eventually

pytestmark = pytest.mark.django_db(transaction=True)
# Which report's successor the page has last had in full.
NOTE_FETCHES = """{
    const text = Response.prototype.text;
    Response.prototype.text = async function () {
        const body = await text.call(this);
        if (this.status === 200) document.body.dataset.after = this.url.split("/").at(-3);
        return body;
    };
}"""


class Line:
    """The reader's connection. Each request passes, unless a fate has been set for it."""

    def __init__(self, page):
        self.page, self.fates, self.held = page, {}, []
        page.route("**/read/*/*/", self._carry)

    def _carry(self, route):
        fate = self.fates.get(route.request.url.split("/")[-2])
        fate(route) if fate else route.continue_()

    def hold(self, route):
        self.held.append(route)

    def lose_request(self, route):
        self.held.append(route)
        route.abort()

    def lose_reply(self, route):
        route.fetch()
        route.abort()

    def deliver(self, route):
        """A request that the page has given up on reaches the server after all."""
        request = route.request
        return self.page.request.post(request.url, headers=request.headers, data=request.post_data)


@pytest.fixture
def page(live_server, sign_in, request):
    lab = Lab()
    # The last six are not fetched ahead.
    lab.queue(getattr(request, "param", 6))
    page = sign_in(live_server.url, "rosa")
    page.line, page.lab = Line(page), lab
    # The page's own time stands still, so that a slow machine cannot make a quick hand slow.
    page.add_init_script("window.elapsed = 0; performance.now = () => window.elapsed")
    page.add_init_script(NOTE_FETCHES)
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def wait(page, milliseconds):
    page.evaluate(f"window.elapsed += {milliseconds}")


def shows(page, report_id):
    expect(page.locator(".sheet:not([aria-busy]) .report")).to_have_attribute("data-report-id", report_id)


def alerts(page, words):
    expect(page.locator("#alert")).to_contain_text(words)


def answer(page, key, state):
    return page.locator(f'input[name="label:{key}"][value="{state}"]')


def gold(key):
    return {it.report.external_id: it.annotation.labels[key] for it in Gold.objects.all()}


def test_a_doubled_key_or_click_acts_on_one_report_and_a_quick_reader_is_not_held_up(page):
    press(page, "Enter")
    shows(page, "R1")
    wait(page, 150)
    press(page, "Enter")
    shows(page, "R1")
    wait(page, 300)
    press(page, "Enter")
    shows(page, "R2")

    press(page, "s")
    shows(page, "R3")
    press(page, "s")
    shows(page, "R3")
    wait(page, 450)
    page.get_by_role("button", name="Skip").dblclick(delay=100)

    shows(page, "R4")
    assert (sorted(gold("effusion")), Skip.objects.count()) == (["R0", "R1"], 2)


def test_during_a_slow_save_the_answers_stay_as_sent_and_the_page_says_so(page):
    press(page, "Enter")
    shows(page, "R1")
    page.line.fates = {"save": page.line.hold, "implied": page.line.hold}
    answer(page, "pneumothorax", "present").click()
    press(page, "Enter")
    expect(page.locator("#status")).to_have_text("Saving…")

    answer(page, "pneumothorax", "absent").click()
    press(page, "2", "z", "s", "Enter")

    expect(answer(page, "pneumothorax", "present")).to_be_checked()
    (save,) = [route for route in page.line.held if "save" in route.request.url]
    save.continue_()
    shows(page, "R2")
    alerts(page, "R1 was saved without the change")
    assert (gold("pneumothorax")["R1"], Skip.objects.count()) == ("present", 0)


def test_a_save_whose_reply_is_lost_is_found_to_be_stored(page):
    page.line.fates = {"save": page.line.lose_reply}

    press(page, "3", "Enter")

    shows(page, "R1")
    expect(page.locator("#status")).to_have_text("Saved R0")
    assert gold("effusion") == {"R0": "absent"}


def test_after_a_lost_reply_and_a_break_a_change_replaces_the_save_and_leaving_tells_of_it(page):
    def save_unconfirmed(state):
        page.line.fates = {"save": page.line.lose_reply, "confirm": page.line.lose_request}
        answer(page, "surgery", state).click()
        press(page, "Enter")
        alerts(page, "as far as this page can tell")
        page.line.fates = {}

    save_unconfirmed("present")
    press(page, "z", "Enter")
    shows(page, "R1")
    assert gold("surgery") == {"R0": "absent"}

    for report, key in [("R1", "s"), ("R2", "b")]:
        save_unconfirmed("present")
        press(page, "z", key)
        expect(page.get_by_text(f"Report {report} was saved after all")).to_be_visible()
        expect(answer(page, "surgery", "present")).to_be_checked()
        answer(page, "surgery", "absent").click()
        press(page, "Enter")
        expect(page.locator("#status")).to_have_text(f"Saved {report}")
    assert (set(gold("surgery").values()), Skip.objects.count()) == ({"absent"}, 0)


def test_a_save_that_arrives_after_a_skip_or_a_newer_save_changes_nothing(page):
    for keys, following in [(["s"], "R1"), (["2", "Enter"], "R2")]:
        page.line.fates = {"save": page.line.lose_request}
        press(page, "1", "Enter")
        alerts(page, "Not saved. The server did not answer")
        page.line.fates = {}
        press(page, *keys)
        shows(page, following)

        assert page.line.deliver(page.line.held.pop()).status == 409
    assert Reading.objects.get().item.report.external_id == "R1"


def test_a_report_can_be_saved_or_skipped_after_a_skip_whose_reply_was_lost(page):
    for key, following in [("s", "R1"), ("Enter", "R2")]:
        wait(page, 450)
        page.line.fates = {"skip": page.line.lose_reply}
        press(page, "s")
        alerts(page, "The server did not answer")
        page.line.fates = {}

        press(page, key)

        shows(page, following)
    assert (list(gold("effusion")), Skip.objects.get().item.report.external_id) == (["R1"], "R0")


def test_a_busy_database_is_named_and_the_answers_are_kept(page):
    busy = {"status": 503, "content_type": "text/plain", "body": "The database is busy."}
    page.line.fates = {"save": lambda route: route.fulfill(**busy)}
    press(page, "3", "Enter")
    alerts(page, "Not saved. The database is busy. Your answers are still here.")
    page.line.fates = {}

    press(page, "Enter")

    shows(page, "R1")
    assert gold("effusion") == {"R0": "absent"}


def test_a_contradiction_made_offline_is_shown_before_it_is_saved(page):
    page.line.fates = {"implied": page.line.lose_request}

    press(page, "ArrowUp", "3", "Enter")

    expect(page.locator("#contradictions")).to_contain_text("Pleural effusion overrules")
    assert not Reading.objects.exists()
    press(page, "Enter")
    shows(page, "R1")


def test_leaving_a_changed_revision_asks_first(page):
    press(page, "Enter")
    shows(page, "R1")
    press(page, "b")
    shows(page, "R0")

    press(page, "3", "s")

    alerts(page, "Your changes to this reading are not saved")
    press(page, "s")
    shows(page, "R1")
    press(page, "b")
    shows(page, "R0")
    expect(answer(page, "effusion", "present")).to_be_checked()


def has_fetched_ahead(page):
    item = page.locator(".sheet").get_attribute("data-item")
    expect(page.locator("body")).to_have_attribute("data-after", item)
    page.evaluate("delete document.body.dataset.after")


@pytest.mark.parametrize("page", [14], indirect=True)
def test_the_next_report_shows_at_once_and_a_save_that_fails_behind_it_loses_nothing(page):
    def save_slowly(following):
        has_fetched_ahead(page)
        page.line.fates = {"save": page.line.hold}
        with page.expect_request("**/save/"):
            press(page, "Enter")
        shows(page, following)
        while not page.line.held:
            page.wait_for_timeout(10)
        page.line.fates = {}
        return page.line.held.pop()

    wait(page, 2000)
    save = save_slowly("R1")
    expect(page.locator("#status")).to_have_text("Saving R0…")
    press(page, "Enter")
    save.continue_()
    expect(page.locator("#status")).to_have_text("Saved R0")
    expect(page.locator(".tally")).to_have_text("1 today · 13 left")
    assert [it.seconds for it in Reading.objects.all()] == [2]

    # The reader has answered the next report, and pressed Enter on it, when the line breaks.
    wait(page, 3000)
    answer(page, "surgery", "present").click()
    save = save_slowly("R2")
    wait(page, 5000)
    answer(page, "pneumothorax", "absent").click()
    press(page, "Enter")
    save.abort()
    alerts(page, "Not saved. The server did not answer")
    shows(page, "R1")
    expect(answer(page, "surgery", "present")).to_be_checked()
    save_slowly("R2").continue_()
    expect(page.locator("#status")).to_have_text("Saved R1")
    expect(answer(page, "pneumothorax", "absent")).to_be_checked()
    assert gold("surgery") == {"R0": "absent", "R1": "present"}
    assert Reading.objects.latest("pk").seconds == 3

    # It is excluded between the page's last question and the save.
    save = save_slowly("R3")
    exclusions.exclude(page.lab.project, [Report.objects.get(external_id="R3").pk], "Wrong study")
    wait(page, 1000)
    save.continue_()
    shows(page, "R4")
    alerts(page, "has changed or left your queue")

    # It turns blind there. Nothing that was suggested may stay on its sheet.
    wait(page, 1000)
    save = save_slowly("R5")
    expect(answer(page, "effusion", "present")).to_be_checked()
    answer(page, "pneumothorax", "present").click()
    page.lab.project.items.filter(report__external_id="R5").update(blind=True)
    save.continue_()
    alerts(page, "has changed or left your queue")
    expect(answer(page, "effusion", "present")).not_to_be_checked()

    has_fetched_ahead(page)
    assert Seat.objects.get(ahead=True, reader__isnull=False).item.report.external_id == "R6"
    page.goto(page.lab.url())
    eventually(lambda: not Seat.objects.filter(ahead=True, reader__isnull=False))
