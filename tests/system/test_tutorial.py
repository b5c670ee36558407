"""Follows docs/tutorial.md in a browser. With `--remake` it also takes that page's pictures."""

import csv
import re
from pathlib import Path

from django.conf import settings
from playwright.sync_api import expect

from tests.support.menus import MENU_OF, go_to

TUTORIAL = (settings.MANUAL / "tutorial.md").read_text("utf-8")
LABELS, TERMS = re.findall(r"```text\n(.*?)\n```", TUTORIAL, re.DOTALL)
DIGITS = {state.lower(): digit for digit, state in re.findall(r"^\| (\d) \| (\w+)", TUTORIAL, re.MULTILINE)}
ON_SCREEN = """cursor => [
    document.querySelector("[data-report-id]").dataset.reportId,
    cursor.dataset.key,
    Object.fromEntries([...document.querySelectorAll(".label")]
        .map(row => [row.dataset.key, row.dataset.state])),
]"""


def rows_by_id(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


# The states that each of the sample's reports was written to have.
ANSWERS = rows_by_id(Path(__file__).with_name("tutorial-answers.csv"))


def named(name):
    assert f"**{name}**" in " ".join(TUTORIAL.split()), f"The tutorial does not name “{name}”."
    return name


class Newcomer:
    """Uses only the controls that the tutorial names."""

    def __init__(self, page, takes_pictures):
        self.page, self.takes_pictures = page, takes_pictures

    def press(self, name):
        link, button = (self.page.get_by_role(it, name=named(name), exact=True) for it in ("link", "button"))
        link.or_(button).first.click()

    def opens(self, title):
        named(f"{MENU_OF[title]} > {title}")
        go_to(self.page, title)

    def takes_the_next_step(self, name):
        self.press("Overview")
        self.page.locator(".next").get_by_role("link", name=named(name), exact=True).click()

    def field(self, name):
        return self.page.get_by_label(re.compile(f"^{named(name)}:?$"))

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def picture(self, name, selector, height=2000):
        file = f"pictures/tutorial-{name}.png"
        assert file in TUTORIAL
        part = self.page.locator(selector).first
        expect(part).to_be_visible()
        if self.takes_pictures:
            self.page.evaluate("scrollTo(0, 0)")
            box = part.bounding_box()
            box["height"] = min(box["height"], height)
            self.page.screenshot(path=settings.MANUAL / file, clip=box, full_page=True)

    def reads(self):
        """Corrects and saves the report on the screen, and returns its id."""
        page = self.page
        report, cursor, shown = page.locator(".cursor").evaluate(ON_SCREEN)
        for key, answer in ANSWERS[report].items():
            if shown[key] != answer:
                if cursor != key:
                    # Of two labels, the next is the other.
                    page.keyboard.press("ArrowDown")
                    cursor = key
                page.keyboard.press(DIGITS[answer])
        # An Enter within a moment of the last would be taken for a double press.
        page.clock.fast_forward(1000)
        page.keyboard.press("Enter")
        expect(page.locator("#room")).to_contain_text(f"Saved {report}")
        return report


def test_the_tutorial_leads_from_the_sample_file_to_a_plot_a_draft_and_labels(site, sign_in, request):
    site.add_user("ada", "--role", "admin")
    page = sign_in(site.serve().address, "ada", viewport={"width": 1000, "height": 560})
    you = Newcomer(page, request.config.getoption("--remake"))

    with page.expect_popup() as tab:
        page.get_by_role("link", name="Help").click()
    with tab.value.expect_download() as download:
        tab.value.get_by_role("link", name="the sample file").click()
    sample = site.folder / download.value.suggested_filename
    download.value.save_as(sample)
    tab.value.close()

    you.press("New project")
    you.field("Name").fill("emboli")
    you.field("Scheme").select_option(label=named("Blank: your own labels"))
    you.field("Evaluation set").fill("50")
    you.field("Your labels").fill(LABELS)
    you.picture("project", "main form", height=460)
    you.press("Create project")

    you.press("Import reports")
    you.field("Files").set_input_files(sample)
    you.press("Preview")
    you.picture("import", "#preview .card", height=198)
    you.press("Import")
    you.sees("Set aside for evaluation: 50.")

    you.takes_the_next_step("Add terms")
    you.press("Pulmonary embolism")
    you.field("Terms").fill(TERMS)
    you.press("Try it on the reports")
    you.sees("examples of")
    you.picture("terms", "#trial", height=416)
    you.press("Save as a new version")

    you.opens("Rounds")
    you.field("Reports to queue").fill("30")
    you.press("Launch round")
    you.sees("Round 1 labelled 200 reports")

    page.clock.install()
    you.takes_the_next_step("Start reading")
    read = set()
    while not page.locator(".report-text mark[data-state=present]").count():
        read.add(you.reads())
    you.picture("read", "body")
    read |= {you.reads() for _ in range(80 - len(read))}
    you.sees(named("Nothing waits for you"))

    you.takes_the_next_step("Launch a round")
    you.press("Launch round")
    you.sees("Round 2 labelled 200 reports")
    you.press("Overview")
    you.sees("Of 100 reports with a finding, the model finds it in")
    you.picture("scores", "body", height=720)

    you.opens("Prevalence")
    you.press("Pulmonary embolism")
    plot = page.get_by_role("region", name="Plot by site")
    expect(plot.locator("circle")).to_have_count(2)
    you.picture("prevalence", "[aria-label='Plot by site']")
    share = page.locator(".figures dd").first.inner_text()
    low, high = map(float, re.findall(r"([\d.]+)%", page.get_by_text("95% interval:").inner_text())[1:])
    assert low < sum(it["pulmonary_embolism"] == "present" for it in ANSWERS.values()) / 2 < high
    you.opens("Methods draft")
    expect(
        page.get_by_role("row").filter(has_text="Pulmonary embolism").filter(has_text=share).last
    ).to_be_visible()

    you.opens("Export")
    you.field("Format").select_option(label=named("CSV"))
    page.get_by_role("row", name=named("Best labels for every report")).get_by_role("button").click()
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("link", name=named("Download")).click(timeout=90_000)

    exported = rows_by_id(download.value.path())
    assert exported.keys() == ANSWERS.keys()
    assert len(read) == 80
    for report, row in exported.items():
        for key, answer in ANSWERS[report].items():
            assert row[f"sources.{key}"] == ("gold" if report in read else "model")
            assert row[key] == answer or report not in read
    beyond_the_terms = [
        (row[key], ANSWERS[report][key])
        for report, row in exported.items()
        for key, wording in [("pulmonary_embolism", "Clot"), ("right_heart_strain", "RV strain")]
        if report not in read and wording in row["text"]
    ]
    assert ("present", "present") in beyond_the_terms
