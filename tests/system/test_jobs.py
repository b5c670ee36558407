"""Real workers that are missing, killed or told to stop."""

from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.site import eventually, health, job_process


@pytest.fixture
def chest(site):
    site.add_chest_project(300, "--eval-size", 0)
    return site


def published(site):
    return [site.run("export", "chest", "--what", what) for what in ("queue", "predictions")]


def test_a_round_that_is_killed_or_cancelled_says_why_changes_nothing_and_runs_again(chest):
    chest.run("import_reports", "chest", "reports.jsonl")
    chest.run("run_round", "chest", "--size", 5, "--wait")
    before = published(chest)
    worker = chest.start("worker")

    chest.run("run_round", "chest", "--seed", 1)
    job_process(worker).kill()
    assert chest.outcome().message.startswith("Its process was killed")

    chest.run("run_round", "chest", "--seed", 2)
    frozen = job_process(worker)
    frozen.suspend()
    chest.run("cancel_round", "chest")
    frozen.resume()
    eventually(lambda: not frozen.is_running())
    assert published(chest) == before

    chest.run("run_round", "chest", "--seed", 3)
    job_process(worker)
    chest.kill(worker)
    chest.let_time_pass()
    # The next worker tries it once more by itself, and is killed too.
    worker = chest.start("worker")
    job_process(worker)
    chest.kill(worker)
    chest.let_time_pass()
    chest.run("run_round", "chest", "--size", 7, "--wait")

    status = chest.run("status", "chest")
    assert "failed: Its worker stopped answering, also on a second try" in status
    assert "done: Round 2 labelled 300 reports" in status
    assert len(chest.objects("export", "chest", "--what", "queue")) == 7


def test_a_servers_second_process_listens_is_replaced_and_ends_with_it_as_does_the_worker(site):
    server = site.serve("--processes", 2)
    first = psutil.Process(server.pid)

    def children(argument):
        with suppress(psutil.NoSuchProcess):
            return [child for child in first.children() if argument in child.cmdline()]

    eventually(lambda: children("--beside"))[0].kill()
    eventually(lambda: len(first.children()) == 1)
    (second,), (worker,) = eventually(lambda: children("--beside")), children("worker")
    port = urlsplit(server.address).port
    eventually(lambda: port in [it.laddr.port for it in second.net_connections() if it.status == "LISTEN"])
    assert {health(server)[1]["database"] for _ in range(20)} == {"ok"}
    assert "Cannot listen" in site.attempt("serve", "--port", port)[2]

    server.kill()

    for child in (second, worker):
        eventually(lambda child=child: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
