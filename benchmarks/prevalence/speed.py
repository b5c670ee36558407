"""The processor time of the prevalence pages, on the web benchmark's archive.

python -m benchmarks.prevalence.speed [--home FOLDER] [--reports 100000]
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
from django.core.management import call_command

# Or what makes them, given the project.
Pages = list[str] | Callable[[Any], list[str]]
PAGES = [
    "",
    "?per=patient",
    "?label=effusion",
    "?label=effusion&per=patient",
    "?label=effusion&by=month",
    "?label=effusion&by=month&per=patient",
    "svg/?label=effusion&by=site",
    "csv/?by=year",
]


def measure(size: int, section: str, pages: Pages) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from benchmarks.web_project import build

    project = build("large", "chest-xray-en", size)
    address = f"{project.get_absolute_url()}{section}"
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="ada"))
    print(f"| Page, {size:,} reports | Median ms |\n|---|---|")
    for page in pages(project) if callable(pages) else pages:
        times = []
        for _ in range(5):
            start = time.process_time()
            if client.get(address + page).status_code != 200:
                raise SystemExit(f"{page} failed")
            times.append(time.process_time() - start)
        print(f"| /{section}{page} | {statistics.median(times) * 1000:.0f} |", flush=True)


def main(section: str, pages: Pages, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--home", type=Path, help="keeps the project for another run")
    parser.add_argument("--reports", type=int, default=100_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOLDREAD_HOME"] = str(given.home or scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        measure(given.reports, section, pages)


if __name__ == "__main__":
    main("prevalence/", PAGES, __doc__)
