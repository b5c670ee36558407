"""A scratch Goldread on the database and broker that the environment names, and what its commands cost."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import django
import psutil

from annotator.runtime.processes import child
from mlcore.formats import record_json, write_jsonl
from mlcore.records import Record
from mlcore.synthetic import chest_xray_reports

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


def run(*arguments: object) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, "-m", "annotator", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        messages = process.stderr.read().decode()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return Cost(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)


def new_project(*options: object) -> str:
    name = f"scale-{uuid.uuid4().hex[:8]}"
    run("create_project", name, "--scheme", "chest-xray-en", *options)
    return name


def write_reports(path: Path, size: int) -> Path:
    """Reports of which no two have the same text. A smaller file is the start of a larger one."""
    with path.open("wb") as out:
        write_jsonl(map(record_json, islice(_distinct_reports(), size)), out)
    return path


def _distinct_reports() -> Iterator[Record]:
    seen: set[int] = set()
    for seed in count():
        for record in chest_xray_reports(2000, seed, distinct=True):
            if hash(record.text) not in seen:
                seen.add(hash(record.text))
                yield record


def add_gold(project: str, folder: Path) -> None:
    run("import_reports", project, write_reports(folder / "gold.jsonl", GOLD), "--gold")


@contextmanager
def worker() -> Iterator[None]:
    from annotator.selectors import workers

    with child("worker") as process:
        while process.poll() is None and not workers.live_workers().filter(
            name__startswith=f"{process.pid}@"
        ):
            time.sleep(0.1)
        yield
