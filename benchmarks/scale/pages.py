"""Times every page over HTTP, against a real server, on a home that `benchmarks.scale.archive` has kept.

python -m benchmarks.scale.pages --home FOLDER [--project NAME]

With DATABASE_URL it uses that database. It adds readers, readings, a night's import and more to the project.
"""

import argparse
import json
import os
import re
import socket
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import django
import psutil

from annotator.runtime.processes import child

if TYPE_CHECKING:
    from annotator.models import Project

REPEATS, TARGET_MS = 3, 500
# For the server's other processes to finish starting.
SETTLING_SECONDS = 5
WORDS = {
    "no hit": "zebra",
    "rare": "lobectomy",
    "common": "effusion",
    "two letters": "no",
    "one letter": "e",
    "three words": "left pleural effusion",
    "phrase": '"pleural effusion"',
    "long phrase": '"the lungs are clear"',
}
# Routes that answer a GET, and are no page about the archive.
NOT_PAGES = {
    *("oidc", "oidc-callback", "oidc-connect", "job-download", "release-gold", "team-password"),
    # Parts of the reading page, which `benchmarks.scale.readers` times.
    *("read-back", "read-item", "read-codes", "read-value", "read-earlier", "read-implied", "read-ahead"),
    # These need a language model.
    *("llm-result", "scheme-drafted"),
}
# A part of a page that is fetched as soon as the page is shown.
_FOLLOWS = re.compile(r'hx-get="([^"]*)" hx-trigger="load"')


def routes(patterns: Any = None, prefix: str = "/") -> Iterator[tuple[str, str]]:
    """Names and patterns, but for the API's."""
    from django.urls import URLResolver, get_resolver

    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(entry, URLResolver):
            yield str(entry.name), prefix + str(entry.pattern)
        elif not entry.namespace:
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))


def examples(project: "Project") -> dict[str, Any]:
    """For each argument of a route, or for `ROUTE ARGUMENT`. None: the project has no such thing."""
    from benchmarks.scale import busy_project

    scheme = project.scheme
    found = {
        "name": project.name,
        "number": project.rounds.published().latest("number").number,
        "scheme-download number": 1,
        "key": scheme.labels[0].key,
        "job_id": project.jobs.earliest("created_at").pk,
        "scheme-trial job_id": project.jobs.filter(kind="term_trial").latest("created_at").pk,
        "report_id": project.reports.included().exclude(patient="").values_list("pk", flat=True)[0],
        "cohort_id": project.cohorts.get(name="Benchmark").pk,
        "release_id": project.releases.get(name="benchmark").pk,
        "upload_id": busy_project.upload(project),
        "file": "tutorial.md",
    }
    for route in "scheme-detail", "scheme-detail-remove":
        found[f"{route} key"] = next((it.key for it in scheme.details), None)
    for route in "scheme-relation", "scheme-relation-remove":
        found[f"{route} key"] = next((it.key for it in scheme.relations), None)
    for route in "scheme-span", "scheme-span-remove":
        found[f"{route} key"] = next(iter(scheme.span_types), None)
    return found


def questions(project: "Project") -> dict[str, dict[str, dict[str, Any]]]:
    """By route: what else is asked of it, by a title."""
    from annotator.selectors.search import limit_name
    from benchmarks.scale import busy_project

    scheme = project.scheme
    label = {"label": next(it.key for it in scheme.labels if it.HAS_PRESENCE)}
    searches: dict[str, dict[str, Any]] = {
        f"words, {kind}: {it}": {"words": it} for kind, it in WORDS.items()
    }
    searches |= {
        "a label": label,
        "a label and a common word, page 500": label | {"words": "effusion", "page": 500},
        "automatic labels": {"source": "automatic"},
        "unfamiliar, with the excluded": {"unfamiliar": "yes", "excluded": "either"},
        "and, or and not": {"criteria": json.dumps(busy_project.criteria(project))},
    }
    if sized := next((it.key for it in scheme.labels if "size" in it.details), None):
        searches["findings of 6 mm or more"] = {"label": sized, limit_name("least", "size"): 6}
    by_site = label | {"by": "site"}
    return {
        "reports": searches,
        "follow-ups": {"overdue": {"show": "overdue"}},
        "prevalence": {
            "one label": label,
            "by month": label | {"by": "month"},
            "per patient": {"per": "patient"},
            "one label per patient": label | {"per": "patient"},
        },
        "prevalence-svg": {"": by_site},
    }


def addresses(project: "Project") -> Iterator[tuple[str, str]]:
    """Titles and paths. An id of 0 does for a route that takes only a POST."""
    known, asked = examples(project), questions(project)
    for name, pattern in routes():
        arguments = re.findall(r"<\w+:(\w+)>", pattern)
        values = {it: known.get(f"{name} {it}", known.get(it, 0)) for it in arguments}
        lacks_it = None in values.values() or ("relation" in name and not project.scheme.relations)
        if name not in NOT_PAGES and not lacks_it:
            path = re.sub(r"<\w+:(\w+)>", r"{\1}", pattern).format(**values)
            queries: dict[str, dict[str, Any]] = {"": {}, **asked.get(name, {})}
            for title, query in queries.items():
                yield f"{name}{title and ': '}{title}", path + (f"?{urlencode(query)}" if query else "")


class Admin:
    """One connection, and so one web process: a first view is that process's first."""

    def __init__(self, port: int) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        from benchmarks.scale import busy_project

        client = Client()
        client.force_login(User.objects.get(username=busy_project.ADMIN))
        self.cookie = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
        self.failures: list[str] = []
        self.connection = HTTPConnection("127.0.0.1", port)

    def time(self, path: str, *, as_part: bool = False) -> tuple[list[float], str]:
        """The milliseconds of each view, and the page. No times if it takes only a POST, or fails."""
        times = []
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            self.connection.request(
                "GET", path, headers=self.cookie | ({"HX-Request": "true"} if as_part else {})
            )
            response = self.connection.getresponse()
            body = response.read()
            times.append((time.perf_counter() - start) * 1000)
            if response.status == 405:
                return [], ""
            if response.status != 200:
                self.failures.append(f"{path} answered {response.status}")
                return [], ""
        return times, body.decode(errors="replace")


def wait_for_the_worker() -> float:
    from annotator.services.archive import columns

    start = time.perf_counter()
    while columns.missing():
        time.sleep(0.5)
    return time.perf_counter() - start


def time_pages(admin: Admin, project: "Project") -> None:
    print("\n| Page | First view, ms | Later, ms |\n|---|---|---|")
    slowest: dict[str, float] = {}

    def tell(title: str, times: list[float]) -> None:
        if not times:
            return
        slowest[title] = max(times[0], later := statistics.median(times[1:]))
        print(f"| {title} | {times[0]:.0f} | {later:.0f} |", flush=True)

    for title, path in addresses(project):
        times, page = admin.time(path)
        tell(title, times)
        for part in _FOLLOWS.findall(page):
            tell(f"{title}: the figures that follow", admin.time(unescape(part), as_part=True)[0])
    over = [f"{title} ({it:.0f})" for title, it in slowest.items() if it > TARGET_MS]
    print(f"\nTimed: {len(slowest)}. Over {TARGET_MS} ms: {'; '.join(over) or 'none'}.")


def peak_gigabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def measure(name: str | None) -> None:
    from django.db import connection

    from annotator.models import Project
    from annotator.selectors import workers
    from benchmarks.scale import busy_project

    scored = Project.objects.exclude(current_round=None).filter(**{"name": name} if name else {})
    if not (project := max(scored, key=lambda it: it.reports.count(), default=None)):
        sys.exit(
            "There is no such project with a round. Run benchmarks.scale.archive first, and keep its home."
        )
    print(f"{project.name}: {project.reports.count():,} reports on {connection.vendor}")
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    with child("serve", "--port", str(port)) as server:
        print(f"The worker had indexed what was left {wait_for_the_worker():.0f} s after the server started.")
        busy_project.fill(project)
        wait_for_the_worker()
        while server.poll() is None and not workers.worker_is_alive():
            time.sleep(0.2)
        time.sleep(SETTLING_SECONDS)
        time_pages(admin := Admin(port), project)
        first = psutil.Process(server.pid)
        for kind in "serve", "worker":
            peak = max(peak_gigabytes(it) for it in [first, *first.children()] if kind in it.cmdline())
            print(f"Peak memory of the largest '{kind}' process: {peak:.2f} GB")
    if admin.failures:
        sys.exit("\n".join(admin.failures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--project", help="by default the largest")
    given = parser.parse_args()
    os.environ |= {"GOLDREAD_HOME": str(given.home.resolve()), "DJANGO_SETTINGS_MODULE": "annotator.settings"}
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    measure(given.project)
    print(f"Cores: {os.cpu_count()}. Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
