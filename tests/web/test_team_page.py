"""The Team and token pages, off the main path."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Identity, Token
from annotator.services.project import team
from mlcore.records import Record
from tests.support.lab import PASSWORD, Lab

pytestmark = pytest.mark.django_db


def ticket_of(response):
    return {"ticket": re.search(r'name="ticket" value="(\w+)"', response.text)[1]}


def has_password(name, password):
    return User.objects.get(username=name).check_password(password)


def test_an_admin_gives_a_member_a_new_password_and_a_reload_does_not_change_it(lab):
    ada, rosa, address = lab.client(lab.ada), lab.client(lab.rosa), lab.url(f"team/{lab.rosa.pk}/password/")
    form = ticket_of(ada.get(lab.url("team/")))

    password = ada.post(address, form).context["account"]["password"]
    reloaded = ada.post(address, form, follow=True)

    assert has_password("rosa", password) and password not in reloaded.text
    assert rosa.get(lab.url()).status_code == 302
    assert lab.client(lab.ben).post(address).status_code == 403


@pytest.mark.parametrize("reach", ["member", "former reader", "creator", "provider"])
def test_no_admin_takes_over_an_account_that_reaches_further_than_their_own(lab, reach):
    other, nina = Lab("other"), lab.enrol("nina", "reader")
    other.ada.delete()
    if reach == "creator":
        team.enrol("nina", None, ["admin"])
    elif reach == "provider":
        Identity.objects.create(user=nina.user, issuer="hospital", subject="nina")
    else:
        there = other.enrol("nina", "reader")
        if reach == "former reader":
            other.queue(1)
            other.read(there)
            there.delete()

    response = lab.client(lab.ada).post(lab.url(f"team/{nina.pk}/password/"), follow=True)

    assert 'class="notice error" role="alert">' in response.text
    assert has_password("nina", PASSWORD)


def test_only_remove_takes_a_member_off_the_project(lab):
    ada, address = lab.client(lab.ada), lab.url(f"team/{lab.rosa.pk}/")

    assert "rosa needs a role" in ada.post(address, follow=True).text
    assert lab.project.members.get(pk=lab.rosa.pk).is_reader
    ada.post(address, {"remove": ""})
    assert not lab.project.members.filter(pk=lab.rosa.pk).exists()


def test_adjudications_are_counted_apart_from_readings():
    lab = Lab(readers=2)
    lab.queue(1)
    lab.answer(lab.read(lab.rosa, effusion="absent").item, lab.rosa, effusion="present")
    for member in (lab.ben, lab.judy):
        lab.read(member)

    rows = lab.client(lab.ada).get(lab.url("team/")).context["rows"]

    counts = {member.user.username: counts for member, *counts in rows}
    assert counts == {"ada": [0, 0], "ben": [1, 0], "judy": [0, 1], "rosa": [1, 0]}


def test_reloading_a_new_token_makes_no_second(lab):
    client = lab.client(lab.rosa)
    form = {"purpose": "a script"} | ticket_of(client.get("/accounts/tokens/"))

    answer = client.post("/accounts/tokens/", form)
    client.post("/accounts/tokens/", form)
    assert Token.objects.count() == 1

    client.post("/accounts/tokens/", form | ticket_of(answer))
    assert Token.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_on_a_phone_a_double_click_shows_the_password_and_no_list_overflows(live_server, sign_in):
    lab = Lab(readers=2)
    abe = lab.enrol("abe.longname@radiology.example.org", "admin", "reader")
    lab.queue([Record("1.2.840.113619.2.55.3.604688119.971.1609459200.123", "Small effusion.", site="north")])
    lab.read(lab.rosa, effusion="present")
    lab.read(abe)
    page = sign_in(live_server.url, abe.user.username, viewport={"width": 360, "height": 740})
    page.goto(lab.url("team/"))
    page.fill("[name=username]", "nina")

    # Timed in the page, since Playwright's second click would wait for the first one's answer.
    page.get_by_role("button", name="Add member").evaluate(
        "it => { it.click(); setTimeout(() => it.click(), 15); }"
    )

    expect(page.locator("#password")).to_be_visible()
    assert has_password("nina", page.inner_text("#password"))
    for route in ("team", "reports", "batches", "disputes", "readings", "export", "rounds", "project"):
        page.goto(reverse(route, args=["chest"]))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
