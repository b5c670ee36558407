from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from tests.support.lab import Lab


def test_help_opens_beside_a_page_at_its_topic(live_server, sign_in):
    lab = Lab()
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("agreement/pilot/"))

    with page.expect_popup() as tab:
        page.get_by_role("link", name="Help").click()

    expect(tab.value.locator(":target")).to_have_text("Start with a pilot")
    expect(tab.value.locator("[aria-current]")).to_have_text("Work as a team")
    tab.value.get_by_role("link", name="File formats").click()
    expect(tab.value.get_by_role("heading", level=1)).to_have_text("File formats")
    assert not Axe().run(tab.value).violations_count


def test_every_page_of_the_manual_fits_a_phone_and_shows_its_pictures(live_server, sign_in):
    Lab()
    page = sign_in(live_server.url, "ada", viewport={"width": 360, "height": 740})

    for file in settings.MANUAL.glob("*.md"):
        page.goto(f"/help/{file.name}")

        assert page.evaluate("document.documentElement.scrollWidth") == 360, file.name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), file.name
