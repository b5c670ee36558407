"""Many readers at once on the reading page, over HTTP, against a real server.

python -m benchmarks.scale.readers [--readers 30 --pause 3 --seconds 60 --reports 100000]
"""

import argparse
import random
import re
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode

import psutil

from annotator.runtime.processes import child
from annotator.runtime.server import PROCESSES
from benchmarks.scale import site

QUEUED = 10_000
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
        self.milliseconds: list[float] = []

    def send(self, path: str, fields: dict[str, str] | None = None) -> str:
        body = urlencode(fields) if fields else None
        self.connection.request("POST" if fields else "GET", path, body, self.headers)
        response = self.connection.getresponse()
        if response.status != 200:
            sys.exit(f"{path} answered {response.status}")
        return response.read().decode()

    def read(self, pause: float, until: float) -> None:
        """For each report: think, change one answer, think, and save, which brings the next."""
        chance = random.Random(self.id)
        time.sleep(chance.uniform(0, pause))
        page = self.send(f"/p/{self.project}/read/")
        while sheet := re.search(r'hx-post="([^"]*/read/(\d+)/[^"]*)".*?implied-url="([^"]*)"', page, re.S):
            self.handed.append(int(sheet[2]))
            if time.perf_counter() > until:
                return
            fields = _fields(page) | {"label:pneumothorax": "present"}
            time.sleep(chance.uniform(0, pause))
            self.send(sheet[3], fields)
            time.sleep(chance.uniform(0, pause))
            started = time.perf_counter()
            page = self.send(sheet[1], fields)
            self.milliseconds.append((time.perf_counter() - started) * 1000)
            self.saved.append(int(sheet[2]))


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


def processor_seconds(pid: int) -> float:
    server = psutil.Process(pid)
    return float(sum(sum(process.cpu_times()[:2]) for process in [server, *server.children()]))


def measure(name: str, arguments: argparse.Namespace) -> None:
    from annotator.services.project import projects
    from annotator.services.reading import queue

    project = projects.find(name)
    queue.request(project, project.reports.filter(items=None).values_list("pk", flat=True)[:QUEUED])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    readers = [Reader(name, f"reader-{number}", port) for number in range(arguments.readers)]
    options = "--port", str(port), "--processes", str(arguments.processes)
    with child("serve", *options) as server, ThreadPoolExecutor(len(readers)) as pool:
        wait_for(server, port)
        readers[0].send(f"/p/{name}/read/")
        started, used = time.perf_counter(), processor_seconds(server.pid)
        stolen = site.stolen_seconds()
        list(pool.map(lambda reader: reader.read(arguments.pause, started + arguments.seconds), readers))
        seconds, used = time.perf_counter() - started, processor_seconds(server.pid) - used
        stolen = site.stolen_seconds() - stolen
    times = [one for reader in readers for one in reader.milliseconds]
    handed = Counter(item for reader in readers for item in reader.handed)
    saved = Counter((item, reader.id) for reader in readers for item in reader.saved)
    stored = Counter(project.readings.filter(kind="reading").values_list("item", "reader"))
    print(f"{len(readers)} readers, {arguments.pause} s a report: {len(times):,} saves", end=", ")
    print(f"{len(times) / seconds:.1f} a second")
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"Save and next report: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    print(f"The server's processor time for each report read: {1000 * used / len(times):.0f} ms")
    print(f"Processor time withheld by the host: {stolen / seconds / psutil.cpu_count():.0%}")
    print(f"Handed out twice: {handed.total() - len(handed)}. Lost: {(saved - stored).total()}.", end=" ")
    print(f"Stored but not acknowledged: {(stored - saved).total()}")
    if saved != stored or handed.total() > len(handed):
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=30)
    parser.add_argument(
        "--pause", type=float, default=3, help="mean seconds that a reader spends on a report"
    )
    parser.add_argument("--processes", type=int, default=PROCESSES, help="of the web server")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--reports", type=int, default=100_000)
    arguments = parser.parse_args()
    with site.scratch() as folder:
        name = site.new_project()
        site.run("import_reports", name, site.write_reports(folder / "all.jsonl", arguments.reports))
        site.run("run_round", name, "--wait")
        measure(name, arguments)


if __name__ == "__main__":
    main()
