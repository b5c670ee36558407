import json

from axe_playwright_python.sync_playwright import Axe

from annotator.models import Reason
from tests.support.double_reading import read_twice
from tests.support.lab import Lab
from tests.support.menus import MENU_OF, go_to

P, A, U = "present", "absent", "unmentioned"


def test_an_admin_walks_from_agreement_to_a_release_on_accessible_pages(live_server, sign_in):
    lab = Lab()
    items = read_twice(lab, [(P, P)] * 5 + [(U, U)] * 5 + [(P, A)], reason=Reason.PILOT, blind=True)
    lab.project.notes.create(report=items[0].report, author=lab.rosa.user, text="fluid", label_key="effusion")
    lab.answer(items[0], lab.ada, effusion=P)
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("releases/"))
    page.get_by_label("Name").fill("v1")
    page.get_by_role("button", name="Freeze").click()
    page.wait_for_url("**/jobs/*/")
    lab.work()
    page.goto(lab.url("releases/"))

    with page.expect_download() as download:
        page.get_by_role("link", name="Gold file of v1").click()
    assert download.value.suggested_filename == "chest-v1.jsonl"
    assert len([json.loads(line) for line in download.value.path().read_text().splitlines()]) == 10

    for link in ["Agreement", "Readers", "Disputes", "Pilot", "Inbox", "Late readings (1)", None]:
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        if link in MENU_OF:
            go_to(page, link)
        elif link:
            page.get_by_role("link", name=link, exact=True).click()
            page.wait_for_load_state()
