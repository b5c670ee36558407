"""Real workers that are missing, killed or told to stop."""

import psutil
import pytest
from playwright.sync_api import expect

from mlcore.formats import record_json
from mlcore.synthetic import chest_xray_reports
from tests.support.site import eventually


@pytest.fixture
def chest(site):
    site.run("create_project", "chest", "--scheme", "chest-xray-en", "--eval-size", 0)
    site.write("reports.jsonl", map(record_json, chest_xray_reports(300, 2)))
    return site


def job_process(parent):
    def find():
        for child in psutil.Process(parent.pid).children(recursive=True):
            try:
                if "perform_job" in child.cmdline():
                    return child
            except psutil.NoSuchProcess:
                continue
        return None

    return eventually(find)


def published(site):
    return [site.run("export", "chest", "--what", what) for what in ("queue", "predictions")]


def test_a_round_that_is_killed_or_cancelled_says_why_changes_nothing_and_runs_again(chest):
    chest.run("import_reports", "chest", "reports.jsonl")
    chest.run("run_round", "chest", "--size", 5, "--wait")
    before = published(chest)
    worker = chest.start("worker")

    chest.run("run_round", "chest", "--seed", 1)
    job_process(worker).kill()
    eventually(lambda: "failed: Its process was killed" in chest.run("status", "chest"))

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
    chest.run("run_round", "chest", "--size", 7, "--wait")

    status = chest.run("status", "chest")
    assert "failed: Its worker stopped answering" in status
    assert "done: Round 2 labelled 300 reports" in status
    assert len(chest.objects("export", "chest", "--what", "queue")) == 7


def test_an_import_waits_for_a_worker_fails_with_a_killed_one_and_is_retried_without_duplicates(
    chest, sign_in
):
    chest.add_user("ada", "--project", "chest", "--role", "admin")
    page = sign_in(chest.serve("--no-worker").address, "ada")
    page.goto("/p/chest/import/")
    page.get_by_label("Files").set_input_files(chest.folder / "reports.jsonl")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("no worker is running")).to_be_visible()

    worker = chest.start("worker")
    job_process(worker)
    chest.kill(worker)
    expect(page.get_by_text("Its worker stopped answering")).to_be_visible()
    assert chest.run("export", "chest", "--what", "reports") == ""

    chest.start("worker")
    page.get_by_role("button", name="Run it again").click()
    expect(page.get_by_text("Reports added: 300.")).to_be_visible()
    assert len(chest.objects("export", "chest", "--what", "reports")) == 300


def test_a_server_that_is_killed_takes_its_worker_with_it(site):
    server = site.serve()
    (worker,) = eventually(psutil.Process(server.pid).children)

    server.kill()

    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
