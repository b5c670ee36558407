import threading
from http.client import HTTPConnection

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from playwright.sync_api import expect

from annotator.models import AuditEvent, Identity
from tests.support.lab import PASSWORD
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, OTHER_KEY, Provider


@pytest.fixture
def provider(settings):
    provider = Provider()
    threading.Thread(target=provider.server.serve_forever, args=[0.02]).start()
    settings.OIDC_ISSUER = provider.issuer
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
    yield provider
    provider.server.shutdown()
    provider.server.server_close()


def way_back(provider, client, wanted=""):
    """The address to which the provider returns this client."""
    connection = HTTPConnection(*provider.server.server_address)
    connection.request(
        "GET", client.get("/accounts/oidc/", {"next": wanted}).url.removeprefix(provider.issuer)
    )
    with connection.getresponse() as response:
        return response.getheader("Location")


def visit(provider, wanted=""):
    client = Client()
    return client, client.get(way_back(provider, client, wanted))


@pytest.mark.django_db(transaction=True)
def test_a_reader_links_her_account_once_and_then_needs_no_password(lab, provider, live_server, sign_in):
    provider.claims["name"] = "Rosa Reader"
    page = sign_in(live_server.url, "ben")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Use your organisation’s sign-in").click()
    expect(page.get_by_text("Rosa Reader")).to_be_visible()
    assert not Axe().run(page).violations_count
    page.fill("[name=username]", "rosa")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Link and sign in").click()
    page.get_by_role("button", name="Sign out").click()

    page.goto(lab.url("readings/"))
    page.get_by_role("link", name="Use your organisation’s sign-in").click()

    expect(page).to_have_url(live_server.url + lab.url("readings/"))
    expect(page.get_by_role("link", name="rosa")).to_be_visible()
    assert not User.objects.get(username="rosa").check_password(PASSWORD)


def test_a_name_or_address_at_the_provider_opens_no_account_and_makes_none(lab, provider):
    User.objects.filter(username="ada").update(email="ada@example.org")
    provider.claims = {
        "sub": "ada",
        "preferred_username": "ada",
        "email": "ada@example.org",
        "email_verified": True,
    }
    accounts = User.objects.count()

    client, response = visit(provider)
    client.post(response.url, {"username": "ada", "password": "a guess"})

    assert get_user(client).is_anonymous
    assert (User.objects.count(), Identity.objects.count()) == (accounts, 0)
    assert AuditEvent.objects.filter(kind="failed_sign_in").count() == 2


def test_the_next_person_at_a_shared_computer_is_not_linked_by_signing_in(lab, provider):
    client, _ = visit(provider)

    client.post("/accounts/login/", {"username": "ada", "password": PASSWORD})

    assert get_user(client).username == "ada"
    assert not Identity.objects.exists()


@pytest.mark.parametrize(
    "fault",
    [{"aud": "another"}, {"iss": "another"}, {"nonce": "another"}, {"exp": 1}, "key", "browser", "inactive"],
)
def test_a_sign_in_that_does_not_hold_is_refused_and_logged(lab, provider, fault):
    call_command("link_account", "rosa", "--subject=s-1")
    provider.claims |= fault if isinstance(fault, dict) else {}
    provider.key = OTHER_KEY if fault == "key" else provider.key
    User.objects.update(is_active=fault != "inactive")
    client = Client()

    response = client.get(way_back(provider, Client() if fault == "browser" else client), follow=True)

    assert get_user(client).is_anonymous
    assert "tell your admin" in response.text
    assert AuditEvent.objects.filter(kind="failed_sign_in").count() == 1


def test_the_command_links_and_unlinks(lab, provider):
    call_command("link_account", "rosa", "--subject=s-1")
    with pytest.raises(CommandError, match="linked to the account 'rosa'"):
        call_command("link_account", "ben", "--subject=s-1")

    client, response = visit(provider, wanted="https://elsewhere.invalid/")

    assert (get_user(client).username, response.url) == ("rosa", "/")
    call_command("link_account", "rosa", "--remove")
    assert get_user(client).is_anonymous
    assert get_user(visit(provider)[0]).is_anonymous


def test_a_provider_that_is_down_gives_a_message(lab, provider):
    provider.server.shutdown()
    provider.server.server_close()

    assert "did not answer" in Client().get("/accounts/oidc/", follow=True).text
