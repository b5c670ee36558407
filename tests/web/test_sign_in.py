"""Throttling, the idle time-out and the content security policy."""

import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from playwright.sync_api import expect

from annotator.models import AuditEvent, Gold
from tests.support.lab import PASSWORD

POLL = {"HX-Request": "true"}


def attempt(name, password, address="10.0.0.1"):
    return Client(REMOTE_ADDR=address).post("/accounts/login/", {"username": name, "password": password})


@pytest.fixture
def pass_minutes(monkeypatch):
    passed = []
    clock = SimpleNamespace(time=lambda: time.time() + 60 * sum(passed))
    monkeypatch.setattr("annotator.middleware.idle.time", clock)
    return passed.append


def test_five_wrong_passwords_lock_that_name_at_that_address_for_a_while(lab):
    assert [attempt("rosa", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]

    locked = attempt("rosa", PASSWORD)

    assert locked.status_code == 429
    assert "Wait 15 minutes" in locked.text
    assert attempt("ben", PASSWORD).status_code == attempt("rosa", PASSWORD, "10.0.0.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert attempt("rosa", PASSWORD).status_code == 302


def test_an_overlong_name_is_only_a_wrong_one(lab):
    assert attempt("r" * 400, "wrong").status_code == 200


def test_work_keeps_a_session_alive(lab, pass_minutes):
    client = lab.client(lab.rosa)

    for _ in range(3):
        pass_minutes(25)
        assert client.get(lab.url()).status_code == 200


def test_polling_does_not_keep_a_session_alive(lab, pass_minutes):
    client, statuses = lab.client(lab.rosa), []

    for _ in range(3):
        pass_minutes(12)
        statuses.append(client.get(lab.url("read/"), headers=POLL).status_code)

    assert statuses == [200, 200, 401]
    assert "signed out after a while" in client.get(lab.url(), follow=True).text
    assert AuditEvent.objects.get(kind="sign_out").detail == "idle"


@pytest.mark.django_db(transaction=True)
def test_a_reader_who_was_idle_signs_in_again_and_saves_the_same_answers(
    lab, live_server, sign_in, pass_minutes
):
    lab.queue(2)
    page = sign_in(live_server.url, "rosa")
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    pass_minutes(31)

    page.keyboard.press("Enter")
    expect(page.locator("#alert")).to_contain_text("Your sign-in has expired")
    tab = page.context.new_page()
    tab.goto("/accounts/login/")
    tab.fill("[name=username]", "rosa")
    tab.fill("[name=password]", PASSWORD)
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Sign out").wait_for()
    page.keyboard.press("Enter")

    expect(page.locator("[data-report-id=R1]")).to_be_visible()
    assert Gold.objects.get().annotation.labels["effusion"] == "present"


@pytest.mark.django_db(transaction=True)
def test_the_browser_runs_no_inline_script_and_says_so_in_the_words_that_fixtures_look_for(
    live_server, chromium
):
    with chromium.new_context() as context:
        page = context.new_page()
        policy = page.goto(f"{live_server.url}/accounts/login/").headers["content-security-policy"]

        with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
            page.evaluate("document.body.insertAdjacentHTML('beforeend', '<b onclick=\"ran = 1\">Run</b>')")
            page.get_by_text("Run", exact=True).click()

        assert page.evaluate("window.ran") is None
        assert "unsafe" not in policy
