"""A scratch Goldread on the database and broker that the environment names, and what its commands cost."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import django
import psutil
import psycopg2

from annotator.runtime.processes import child

GOLD = 400


@dataclass(frozen=True)
class Cost:
    seconds: float
    # These two cover the command and the processes that it started.
    processor_seconds: float
    largest_gigabytes: float


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "GOLDREAD_HOME": f"{folder}/home",
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
            "OMP_NUM_THREADS": "1",
        }
        django.setup()
        yield Path(folder)
    print(f"Cores: {os.cpu_count()}. Load average: {os.getloadavg()[0]:.1f}")


def stolen_seconds() -> float:
    """What a virtual machine's host has withheld from its processors so far."""
    return float(getattr(psutil.cpu_times(), "steal", 0))


def run(*arguments: object, checkout: Path | None = None) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, "-m", "annotator", *map(str, arguments)]
    # An installed Goldread has its bytecode, so let Python keep it, but not in another checkout.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1" if checkout else ""}
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=checkout, env=environment
    ) as process:
        assert process.stderr
        messages = process.stderr.read().decode()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return Cost(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)


@contextmanager
def database() -> Iterator[Callable[[str], object]]:
    """Answers a query with its first value, from the home that the environment names now."""
    url, file = os.environ.get("DATABASE_URL"), Path(os.environ["GOLDREAD_HOME"], "goldread.sqlite3")
    with closing(psycopg2.connect(url) if url else sqlite3.connect(file)) as connection:

        def ask(query: str) -> object:
            cursor = connection.cursor()
            cursor.execute(query)
            rows = cursor.fetchall()
            connection.rollback()
            return rows[0][0]

        yield ask


def new_project(*options: object, checkout: Path | None = None) -> str:
    name = f"scale-{uuid.uuid4().hex[:8]}"
    run("create_project", name, "--scheme", "chest-xray-en", *options, checkout=checkout)
    return name


@contextmanager
def worker() -> Iterator[None]:
    from annotator.selectors import workers

    with child("worker") as process:
        while process.poll() is None and not workers.live_workers().filter(
            name__startswith=f"{process.pid}@"
        ):
            time.sleep(0.1)
        yield
