import re
import shutil

import pytest
from django.conf import settings as configured
from playwright.sync_api import sync_playwright

from benchmarks.chromium import installed_chromium


@pytest.fixture(autouse=True)
def no_waiting_events():
    """Tests share a home, and the next would take these events for its own."""
    folder = configured.HOME / "audit-waiting"
    yield
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def lab(db):
    from tests.support.lab import Lab

    return Lab()


@pytest.fixture
def llm(settings):
    """A mock of a language model's server, set up as IT would."""
    from tests.support import llm_server

    with llm_server.running() as mock:
        settings.LLM_URL, settings.LLM_MODEL, settings.LLM_KEY = mock.url, "acme/tiny", llm_server.KEY
        yield mock


@pytest.fixture(scope="session")
def chromium():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--disable-gpu",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium(), args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def sign_in(chromium):
    """`sign_in(address, name)` gives a browser page, signed in. A script error or a breach of
    the content security policy fails the test.
    """
    from tests.support.lab import PASSWORD

    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(address, name, password=PASSWORD, by_form=False, **options):
        contexts.append(
            chromium.new_context(base_url=address, **{"viewport": {"width": 1400, "height": 900}} | options)
        )
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", note_breach)
        page = contexts[-1].new_page()
        if by_form:
            page.goto("/accounts/login/")
            page.fill("[name=username]", name)
            page.fill("[name=password]", password)
            page.get_by_role("button", name="Sign in").click()
        else:
            # The same requests, without drawing the form.
            token = re.search(
                r'csrfmiddlewaretoken" value="(\w+)', page.request.get("/accounts/login/").text()
            )
            fields = {"username": name, "password": password, "csrfmiddlewaretoken": token[1]}
            page.goto(page.request.post("/accounts/login/", form=fields, max_redirects=0).headers["location"])
        page.get_by_role("button", name="Sign out").wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
