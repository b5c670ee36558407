"""A Goldread of its own, driven from outside as a user would: real commands, server and worker."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
import uuid
from collections import namedtuple
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import psycopg2
import pytest

from mlcore.formats import record_json
from mlcore.synthetic import chest_xray_reports
from tests.support.lab import PASSWORD

MANAGE = Path(__file__).parents[2] / "manage.py"

on_redis = pytest.mark.skipif(not os.environ.get("CELERY_BROKER_URL"), reason=".ci/run provides Redis")

JobRow = namedtuple("JobRow", "state progress message")


class Site:
    def __init__(self, folder, on_sqlite=False):
        self.folder, self.processes, self.database = folder, [], None
        folder.mkdir(exist_ok=True)
        # With its bytecode kept, each command starts sooner.
        self.environment = os.environ | {"GOLDREAD_HOME": str(folder / "home"), "PYTHONDONTWRITEBYTECODE": ""}
        if on_sqlite:
            self.environment |= {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        if url := self.environment.get("DATABASE_URL"):
            self.database = f"test_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = urlsplit(url)._replace(path=self.database).geturl()
        if url := self.environment.get("CELERY_BROKER_URL"):
            # A Redis database for each pytest process, so that no worker takes another site's messages.
            number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
            self.environment["CELERY_BROKER_URL"] = urlsplit(url)._replace(path=str(number)).geturl()

    def _administer(self, statement):
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path="postgres").geturl()
        with closing(psycopg2.connect(url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    @cached_property
    def _connection(self):
        if not self.database:
            return sqlite3.connect(self.folder / "home/goldread.sqlite3", timeout=60)
        return psycopg2.connect(self.environment["DATABASE_URL"])

    def sql(self, statement):
        """A look behind the scenes that is quick enough to catch a job in the middle."""
        with self._connection, closing(self._connection.cursor()) as cursor:
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def count(self, table):
        return self.sql(f"SELECT COUNT(*) FROM annotator_{table}")[0][0]

    def last_job(self):
        columns = "state, progress, message"
        return JobRow(*self.sql(f"SELECT {columns} FROM annotator_job ORDER BY created_at DESC LIMIT 1")[0])

    def outcome(self):
        """The last job, once it has ended."""
        return eventually(lambda: (job := self.last_job()).state not in ("waiting", "running") and job)

    def let_time_pass(self):
        """Spares a test the half minute after which a silent job or worker counts as lost."""
        self.sql("UPDATE annotator_job SET heartbeat = '2000-01-01', missed_at = '2000-01-01'")
        self.sql("UPDATE annotator_worker SET seen_at = '2000-01-01'")

    def start(self, *arguments, **streams):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True} | streams
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=self.environment, **options))
        return self.processes[-1]

    def attempt(self, *arguments, typed="", **options):
        process = self.start(*arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        out, errors = process.communicate(typed, timeout=300)
        assert "Traceback" not in errors, errors
        return process.returncode, out, errors

    def run(self, *arguments, typed=""):
        code, out, errors = self.attempt(*arguments, typed=typed)
        assert code == 0, errors
        return out

    def objects(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments).splitlines()]

    def add_user(self, name, *options):
        self.run("create_user", name, *options, "--password-stdin", typed=PASSWORD)

    def serve(self, *options, port=0):
        server = self.start("serve", "--port", port, "--processes", 1, *options)
        server.address = re.search(r"http://[^/]+", server.stdout.readline())[0]
        return server

    def add_chest_project(self, size, *options):
        """`reports.jsonl` is written for it, with the right labels, and is not yet imported."""
        self.run("create_project", "chest", "--scheme", "chest-xray-en", *options)
        self.write("reports.jsonl", map(record_json, chest_xray_reports(size, 2, distinct=True)))

    def import_gold(self, size):
        """The labels of the first of those reports."""
        lines = (self.folder / "reports.jsonl").read_text().splitlines(keepends=True)
        (self.folder / "gold.jsonl").write_text("".join(lines[:size]))
        self.run("import_reports", "chest", "gold.jsonl", "--gold")

    def write(self, name, objects):
        (self.folder / name).write_text("".join(json.dumps(line) + "\n" for line in objects))
        return self.folder / name

    def kill(self, process):
        """With everything that it started, and no chance to tidy up."""
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            for member in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()

    def close(self):
        for process in self.processes:
            if process.returncode is None:
                self.kill(process)
                process.communicate()
        if "_connection" in vars(self):
            self._connection.close()
        if self.database:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return outcome


def job_process(worker):
    """The process in which the worker does a job, once there is one."""

    def find():
        for child in psutil.Process(worker.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "perform_job" in child.cmdline():
                    return child
        return None

    return eventually(find)


def freeze_when(process, condition):
    """Let the process run in short steps until the condition holds, and leave it stopped there."""
    process.suspend()
    while not condition():
        process.resume()
        time.sleep(0.01)
        process.suspend()
    return process


def health(server):
    try:
        response = urlopen(f"{server.address}/health/", timeout=30)
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.load(response)
