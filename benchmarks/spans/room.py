"""Times the reading room with ICD-10 codes and with relations, in Chromium against a real server.

python -m benchmarks.spans.room
"""

import os
import random
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import django
from playwright.sync_api import Page

from benchmarks import web
from benchmarks.spans import corpora
from mlcore.records import Record
from mlcore.scheme import SpanType, load_scheme
from mlcore.synthetic import chest_xray_reports
from mlcore.terminology import read_terminology

if TYPE_CHECKING:
    from annotator.models import Project

CONCEPTS, LETTERS, READINGS = 10, 15, 30
SENTENCE = "There is a {} {} in the {} {}, away from the {}."
WORDS = (
    ("small", "large", "focal", "new"),
    ("opacity", "nodule", "mass", "cyst"),
    ("left", "right", "upper", "lower"),
    ("lung", "lobe", "kidney", "hilum"),
    ("diaphragm", "aorta", "spine", "trachea"),
)
# From the key going down until a frame with its matches has been painted.
TIME_ONE_KEY = """() => { window.found = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, {capture: true, once: true});
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(document.querySelector("#code-dialog form"), {childList: true, subtree: true});
}) }"""


def main() -> None:
    codes = (corpora.parser(__doc__).parse_args().data / "icd10cm.csv").resolve()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            "GOLDREAD_HOME": home,
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "1",
        }
        django.setup()
        measure(codes)


def measure(codes: Path) -> None:
    from django.core.management import call_command

    from annotator.models import Role
    from annotator.services.archive import importing
    from annotator.services.project import projects, team
    from annotator.services.reading import queue
    from benchmarks.web_project import PASSWORD

    call_command("migrate", verbosity=0)
    chest = load_scheme("chest-xray-en")
    terms = tuple(term for label in chest.labels for term in label.terms)
    types = (SpanType(key="diagnosis", codes=str(codes), terms=terms),)
    project = projects.create("codes", chest.model_copy(update={"spans": types}), evaluation_size=0)
    team.enrol("rosa", project, [Role.READER], PASSWORD)
    reports = chest_xray_reports(READINGS + 10, distinct=True)
    importing.store(project, [replace(record, labels=None) for record in reports], ["reports"])
    queue.request(project, project.reports.values_list("pk", flat=True))
    concepts = random.Random(0).sample(list(read_terminology(codes, "en")), CONCEPTS)
    graph = crowded_project()
    with web.serving() as sign_in:
        page = sign_in("rosa")
        page.goto(f"{project.get_absolute_url()}read/")
        time_search(page, [query for it in concepts for query in (it.code, it.title[:LETTERS])])
        print(web.READING_HEADER)
        web.time_reading(page, project, "Enter to the next report", READINGS.__gt__)
        web.time_reading(page, graph, "The same with 50 entities and 30 links", READINGS.__gt__)
        script_bytes = sum(len(page.request.get(url).body()) for url in page.evaluate(web.SCRIPTS))
    print(f"\nJavaScript: {script_bytes / 1000:.0f} kB. Load average: {os.getloadavg()[0]:.1f}")


def crowded_project() -> "Project":
    """Each report's ten sentences have five entities and three links."""
    from annotator.models import Role
    from annotator.services.archive import importing
    from annotator.services.project import projects, team
    from annotator.services.reading import queue
    from benchmarks.web_project import PASSWORD

    project, chance = (
        projects.create("graph", load_scheme("radiology-graph-en"), evaluation_size=0),
        random.Random(0),
    )
    team.enrol("rosa", project, [Role.READER], PASSWORD)
    texts = (
        " ".join(SENTENCE.format(*map(chance.choice, WORDS)) for _ in range(10)) for _ in range(READINGS + 10)
    )
    importing.store(project, [Record(str(number), text) for number, text in enumerate(texts)], ["reports"])
    queue.request(project, project.reports.values_list("pk", flat=True))
    return project


def time_search(page: Page, queries: list[str]) -> None:
    page.locator(".entities").wait_for()
    page.keyboard.type("wq")
    page.get_by_text("Searching…").wait_for(state="detached")
    times = []
    for query in queries:
        page.locator("[name=query]").evaluate("(box) => { box.value = ''; }")
        for letter in query:
            page.evaluate(TIME_ONE_KEY)
            page.keyboard.type(letter)
            times.append(page.evaluate("window.found"))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"A key in the code search to its matches: median {median:.0f} ms, 95th percentile {slow:.0f} ms\n")
    page.keyboard.press("Escape")
    page.keyboard.press("z")


if __name__ == "__main__":
    main()
