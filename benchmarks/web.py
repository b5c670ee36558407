"""Times the reading room in Chromium and every page over HTTP, against a real server and worker.

python -m benchmarks.web [--home FOLDER] [--enter [REPORTS]] [--findings [REPORTS]]

The last two time only the reading room, and are quick to set up.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import django
from django.core.management import call_command
from playwright.sync_api import Page, sync_playwright

from benchmarks.chromium import installed_chromium

if TYPE_CHECKING:
    from annotator.models import Project

PORT = 8765
READINGS = 60
# A quick reader's time on a normal report.
LOOK_MS = 1000
REPEATS = 5
SEARCHES = [
    "words=effusion",
    "words=left+base",
    "words=zebra",
    "label=effusion",
    "source=automatic",
    "page=30",
]
READING_HEADER = (
    "\n| Enter to the next report | Median ms | 95th percentile | To “Saved”: median | 95th percentile "
    "| Saves |\n|---|---|---|---|---|---|"
)
# From the key going down until a frame has been painted with the next report, and one with "Saved".
TIME_ONE_SAVE = """() => {
    const room = document.getElementById("room");
    const shown = () => room.querySelector(".report")?.dataset.reportId;
    const saved = shown();
    let pressed;
    onkeydown = (event) => { pressed = event.timeStamp; };
    const until = (holds) => new Promise((resolve) => new MutationObserver((_, observer) => {
        if (!holds()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    }).observe(room, {childList: true, subtree: true}));
    const says = () => room.querySelector("#status, .done .muted").textContent;
    const moments = [() => shown() !== saved, () => says().includes(`Saved ${saved}`)];
    window.times = Promise.all(moments.map(until));
}"""
SCRIPTS = "performance.getEntriesByType('resource').map((it) => it.name).filter((it) => it.endsWith('.js'))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="keeps the projects for another run")
    parser.add_argument(
        "--findings", type=int, nargs="?", const=100_000, metavar="REPORTS", help="reads CT reports instead"
    )
    parser.add_argument("--enter", type=int, nargs="?", const=100_000, metavar="REPORTS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOLDREAD_HOME"] = str(options.home or scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
        django.setup()
        call_command("migrate", verbosity=0)
        if options.findings:
            measure_reading("chest-ct-en", options.findings, " with findings")
        elif options.enter:
            measure_reading("chest-xray-en", options.enter)
        else:
            measure()
    print(f"Load average: {os.getloadavg()[0]:.1f}")


def measure() -> None:
    from benchmarks.web_project import build

    small, large = build("small", "chest-xray-en", 2_000), build("large", "chest-xray-en", 100_000)
    wide = build("wide", "chest-xray-da", 2_000)
    with serving() as sign_in:
        time_pages(sign_in("ada"), small, large)
        reader = sign_in("rosa")
        print(READING_HEADER)
        time_reading(reader, small, "2,000 reports")
        time_reading(reader, large, "100,000 reports")
        time_reading(reader, wide, "2,000 reports, 49 labels")
        time_reading_during_a_round(reader, large)
        weigh_scripts(reader)


def measure_reading(scheme: str, size: int, remark: str = "") -> None:
    from benchmarks.web_project import build_for_reading

    project = build_for_reading(f"{scheme}-{size}", scheme, size)
    with serving() as sign_in:
        reader = sign_in("rosa")
        print(READING_HEADER)
        time_reading(reader, project, f"{size:,} reports{remark}")
        weigh_scripts(reader)


def weigh_scripts(page: Page) -> None:
    script_bytes = sum(len(page.request.get(url).body()) for url in page.evaluate(SCRIPTS))
    print(f"\nJavaScript on the reading page: {script_bytes / 1000:.0f} kB, uncompressed")


@contextmanager
def serving() -> Iterator[Callable[[str], Page]]:
    from annotator.runtime.processes import child
    from annotator.selectors import workers
    from benchmarks.web_project import PASSWORD

    with child("serve", "--port", str(PORT)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium())
        while not workers.worker_is_alive() and server.poll() is None:
            time.sleep(0.2)

        def sign_in(name: str) -> Page:
            page = browser.new_page(base_url=f"http://127.0.0.1:{PORT}")
            page.goto("/accounts/login/")
            page.fill("[name=username]", name)
            page.fill("[name=password]", PASSWORD)
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Sign out").wait_for()
            return page

        yield sign_in


def time_reading(
    page: Page, project: "Project", title: str, goes_on: Callable[[int], bool] = READINGS.__gt__
) -> None:
    page.goto(f"{project.get_absolute_url()}read/", wait_until="networkidle")
    times: list[list[float]] = []
    while goes_on(len(times)) and page.locator(".sheet").count():
        key = "Shift+Enter" if page.locator("[data-action=nothing]").count() else "Enter"
        page.evaluate(TIME_ONE_SAVE)
        page.wait_for_timeout(LOOK_MS)
        page.keyboard.press(key)
        times.append(page.evaluate("window.times"))
    columns = zip(*times, strict=True)
    figures = (f"{statistics.median(it):.0f} | {statistics.quantiles(it, n=20)[-1]:.0f}" for it in columns)
    print(f"| {title} | {' | '.join(figures)} | {len(times)} |")


def time_reading_during_a_round(page: Page, project: "Project") -> None:
    from annotator.services.learning import rounds
    from benchmarks.web_project import QUEUED
    from mlcore.loop.settings import RoundSettings

    job = rounds.launch(project, RoundSettings(size=QUEUED))
    time_reading(
        page, project, "100,000 reports, through a whole round", lambda _: bool(rounds.active_job(project))
    )
    job.refresh_from_db()
    print(f"\nThat round: {job.state} after {(time.time() - job.created_at.timestamp()):.0f} s")


def page_paths(project: "Project") -> dict[str, str]:
    """Every route of a project that takes no argument, and one example of those that do."""
    from django.urls import URLResolver, get_resolver

    areas = [entry for entry in get_resolver().url_patterns if isinstance(entry, URLResolver)]
    areas = [area for area in areas if str(area.pattern).startswith("p/")]
    routes = [str(route.pattern) for area in areas for route in area.url_patterns]
    paths = [route for route in routes if "<" not in route]
    paths += ["rounds/1/", "scheme/labels/effusion/", *(f"reports/?{search}" for search in SEARCHES)]
    examples = {
        "reports/ID/": f"reports/{project.readings.earliest('pk').item.report_id}/",
        "jobs/ID/": f"jobs/{project.jobs.earliest('created_at').pk}/",
    }
    return {
        name: project.get_absolute_url() + path for name, path in ({p: p for p in paths} | examples).items()
    }


def count_queries(url: str) -> int | None:
    """None for a route that is not a page."""
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="ada"))
    if client.get(url).status_code in (403, 405):
        return None
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    return len(queries)


def time_pages(page: Page, small: "Project", large: "Project") -> None:
    print(
        "| Page, 100,000 reports | First view ms | Median ms | Queries | With 2,000 |\n|---|---|---|---|---|"
    )
    small_paths = page_paths(small)
    for name, url in page_paths(large).items():
        if (queries := count_queries(url)) is None:
            continue
        times = []
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            if not page.request.get(url).ok:
                raise SystemExit(f"{url} failed")
            times.append((time.perf_counter() - start) * 1000)
        figures = f"{times[0]:.0f} | {statistics.median(times[1:]):.0f}"
        print(f"| /{name} | {figures} | {queries} | {count_queries(small_paths[name])} |", flush=True)


if __name__ == "__main__":
    main()
