"""A Goldread of its own, driven from outside as a user would: real commands, server and worker."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg2

from tests.support.lab import PASSWORD

MANAGE = Path(__file__).parents[2] / "manage.py"


class Site:
    def __init__(self, folder):
        self.folder, self.processes, self.database = folder, [], None
        self.environment = os.environ | {
            "GOLDREAD_HOME": str(folder / "home"),
            "GOLDREAD_WORKER_SILENCE_SECONDS": "8",
        }
        if url := os.environ.get("DATABASE_URL"):
            self.database = f"test_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = urlsplit(url)._replace(path=self.database).geturl()
        if url := os.environ.get("CELERY_BROKER_URL"):
            # A Redis database for each pytest process, so that no worker takes another site's messages.
            number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
            self.environment["CELERY_BROKER_URL"] = urlsplit(url)._replace(path=str(number)).geturl()

    def _administer(self, statement):
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path="postgres").geturl()
        with closing(psycopg2.connect(url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def start(self, *arguments, **streams):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True} | streams
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=self.environment, **options))
        return self.processes[-1]

    def attempt(self, *arguments, typed=""):
        process = self.start(*arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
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

    def serve(self, *options):
        server = self.start("serve", "--port", 0, *options)
        server.address = re.search(r"http://[^/]+", server.stdout.readline())[0]
        return server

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
        if self.database:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return outcome
