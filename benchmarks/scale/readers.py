"""Many readers at once on the reading page, over HTTP, while an import and a round run beside them.

python -m benchmarks.scale.readers [--readers 30 --pause 3 --reports 100000 --imported 150000]

With --imported 0 no job runs, and they read for a minute. DATABASE_URL chooses the database.
"""

import argparse
import random
import re
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil

from annotator.runtime.processes import child
from benchmarks.scale import openi_reports, site

QUEUED = 10_000
QUIET_SECONDS = 60
# As in the page's script.
ASK_EVERY_SECONDS = 3
CSRF_SECRET = "s" * 32


class Reader:
    def __init__(self, project: str, name: str, port: int) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        from annotator.services.project import projects

        user, client = User.objects.create(username=f"{project}-{name}"), Client()
        projects.find(project).members.create(user=user, is_reader=True)
        client.force_login(user)
        self.project, self.id, self.connection = project, user.pk, HTTPConnection("127.0.0.1", port)
        self.headers = {
            "Cookie": f"sessionid={client.cookies['sessionid'].value}; csrftoken={CSRF_SECRET}",
            "X-CSRFToken": CSRF_SECRET,
            "HX-Request": "true",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.handed: list[int] = []
        self.saved: list[int] = []
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        # The report that was fetched ahead, and when the server was last asked about it.
        self.ahead, self.asked_at = "", 0.0

    def send(self, kind: str, path: str, fields: dict[str, str] | None = None) -> tuple[int, str]:
        body, started = urlencode(fields) if fields else None, time.perf_counter()
        self.connection.request("POST" if fields else "GET", path, body, self.headers)
        response = self.connection.getresponse()
        if response.status not in (200, 204, 304):
            sys.exit(f"{path} answered {response.status}")
        text = response.read().decode()
        self.milliseconds[kind].append((time.perf_counter() - started) * 1000)
        return response.status, text

    def think(self, page: str, seconds: float) -> None:
        """Meanwhile the page fetches the next report, and keeps asking after it."""
        until, url = time.perf_counter() + seconds, _data(page, "ahead-url")
        while url and (due := self.asked_at + ASK_EVERY_SECONDS) < until:
            time.sleep(max(due - time.perf_counter(), 0))
            status, text = self.send(
                "Fetching ahead", f"{url}?{urlencode({'has': _data(self.ahead, 'stamp')})}"
            )
            self.ahead, self.asked_at = self.ahead if status == 304 else text, time.perf_counter()
        time.sleep(max(until - time.perf_counter(), 0))

    def read(self, pause: float, stop: threading.Event) -> None:
        """For each report: think, change one answer, think, and save."""
        chance = random.Random(self.id)
        time.sleep(chance.uniform(0, pause))
        _, page = self.send("Opening the page", f"/p/{self.project}/read/")
        while item := _data(page, "item"):
            self.handed.append(int(item))
            if stop.is_set():
                return
            fields = _fields(page) | {"label:pneumothorax": "present"}
            self.ahead, self.asked_at = "", 0
            self.think(page, chance.uniform(0, pause))
            self.send("Changing an answer", _data(page, "implied-url"), fields)
            self.think(page, chance.uniform(0, pause))
            fields["ahead"] = _data(self.ahead, "stamp")
            status, text = self.send("Saving", f"/p/{self.project}/read/{item}/save/", fields)
            page = self.ahead if status == 204 else text
            self.saved.append(int(item))


def _data(page: str, name: str) -> str:
    return found[1] if (found := re.search(f'data-{name}="([^"]*)"', page)) else ""


def _fields(page: str) -> dict[str, str]:
    tags = (tag for tag in re.findall(r"<input [^>]*>", page) if '"hidden"' in tag or " checked" in tag)
    inputs = (dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in tags)
    return {one["name"]: unescape(one.get("value", "")) for one in inputs}


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    """Until it is healthy, so that its worker's start is not timed."""
    while server.poll() is None:
        with suppress(ConnectionRefusedError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/health/")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.5)
    sys.exit("The server did not start.")


def run_jobs(name: str, file: Path | None) -> None:
    if file is None:
        return time.sleep(QUIET_SECONDS)
    with ThreadPoolExecutor() as pool:
        commands = {"import": ("import_reports", name, file), "round": ("run_round", name, "--wait")}
        costs = {job: pool.submit(site.run, *command) for job, command in commands.items()}
    return print(", ".join(f"The {job} took {it.result().seconds:.0f} s" for job, it in costs.items()))


def measure(name: str, file: Path | None, arguments: argparse.Namespace) -> None:
    from django.db import connection

    from annotator.services.project import projects
    from annotator.services.reading import queue

    project, stop = projects.find(name), threading.Event()
    queue.request(
        project, list(project.reports.filter(items=None, gold=None).values_list("pk", flat=True)[:QUEUED])
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    readers = [Reader(name, f"reader-{number}", port) for number in range(arguments.readers)]
    options = [
        "--port",
        str(port),
        *(["--processes", str(arguments.processes)] if arguments.processes else []),
    ]
    with child("serve", *options) as server, ThreadPoolExecutor(len(readers)) as pool:
        wait_for(server, port)
        # Each web process compiles the rules for its first report.
        for reader in readers:
            reader.send("", f"/p/{name}/read/")
            reader.milliseconds.clear()
        started, stolen = time.perf_counter(), site.stolen_seconds()
        reading = [pool.submit(reader.read, arguments.pause, stop) for reader in readers]
        try:
            run_jobs(name, file)
        finally:
            stop.set()
        for it in reading:
            it.result()
        seconds, stolen = time.perf_counter() - started, site.stolen_seconds() - stolen
    print(f"{len(readers)} readers on {connection.vendor}, {arguments.pause} s a report, for {seconds:.0f} s")
    print_times(readers)
    print(f"Processor time withheld by the host: {stolen / seconds / psutil.cpu_count():.0%}")
    handed = Counter(item for reader in readers for item in reader.handed)
    saved = Counter((item, reader.id) for reader in readers for item in reader.saved)
    stored = Counter(project.readings.values_list("item", "reader"))
    missing = arguments.reports + arguments.imported - project.reports.count()
    print(f"Handed out twice: {handed.total() - len(handed)}. Lost: {(saved - stored).total()}.", end=" ")
    print(f"Stored but not acknowledged: {(stored - saved).total()}. Reports missing: {missing}")
    if saved != stored or handed.total() > len(handed) or missing:
        sys.exit(1)


def print_times(readers: list[Reader]) -> None:
    print("| Request | Count | Median ms | 95th percentile | 99th | Slowest |\n|---|---|---|---|---|---|")
    for kind in "Saving", "Changing an answer", "Fetching ahead":
        times = [one for reader in readers for one in reader.milliseconds[kind]]
        cuts = statistics.quantiles(times, n=100, method="inclusive")
        figures = " | ".join(f"{it:.0f}" for it in (cuts[49], cuts[94], cuts[98], max(times)))
        print(f"| {kind} | {len(times):,} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=30)
    parser.add_argument(
        "--pause", type=float, default=3, help="mean seconds that a reader spends on a report"
    )
    parser.add_argument("--processes", type=int, help="of the web server")
    parser.add_argument("--reports", type=int, default=100_000, help="that the round scores")
    parser.add_argument("--imported", type=int, default=150_000, help="reports that are imported meanwhile")
    arguments = parser.parse_args()
    with site.scratch() as folder:
        name = site.new_project()
        site.run("import_reports", name, openi_reports.write(folder / "gold.jsonl", site.GOLD), "--gold")
        site.run(
            "import_reports", name, openi_reports.write(folder / "all.jsonl", arguments.reports, site.GOLD)
        )
        more = arguments.imported and openi_reports.write(folder / "more.jsonl", arguments.imported, seed=1)
        measure(name, more or None, arguments)


if __name__ == "__main__":
    main()
