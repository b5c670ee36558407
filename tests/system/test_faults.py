"""Each part is killed in the middle of an import, a round, a save and an export. Then the disk fills."""

import json
import resource
import socket
import subprocess
from functools import partial
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.site import eventually, freeze_when, health, job_process, on_redis

REPORTS = 1500
TABLES = (
    "report WHERE batch_id IN (SELECT id FROM annotator_batch WHERE hidden_from IS NULL)",
    "queueitem",
    "round WHERE published_at IS NOT NULL",
)


class Hospital:
    """A server and a worker, and with `victim="redis"` a broker of its own."""

    def __init__(self, site, sign_in, victim):
        self.site, self.victim, self.port = site, victim, 0
        site.add_chest_project(REPORTS, "--eval-size", 400)
        site.add_user("ada", "--project", "chest", "--role", "admin", "--role", "reader")
        if victim == "redis":
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.redis_port = free.getsockname()[1]
            site.environment["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{self.redis_port}/0"
            self.start_redis()
        self.start_server()
        self.page = sign_in(self.server.address, "ada")

    def start_server(self):
        self.server = self.site.serve("--no-worker", port=self.port)
        self.port = urlsplit(self.server.address).port

    def start_worker(self):
        self.worker = self.site.start("worker")

    def start_redis(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""]
        self.redis = subprocess.Popen(command, cwd=self.site.folder, stdout=subprocess.PIPE, text=True)
        self.site.processes.append(self.redis)
        assert any("Ready to accept" in line for line in self.redis.stdout)

    def kill(self):
        self.site.kill(getattr(self, self.victim))

    def revive(self):
        getattr(self, f"start_{self.victim}")()

    def launch(self, path, button):
        self.page.goto(f"/p/chest/{path}")
        self.page.get_by_role("button", name=button).click()

    def upload(self):
        self.page.goto("/p/chest/import/")
        self.page.get_by_label("Files").set_input_files(self.site.folder / "reports.jsonl")
        self.page.get_by_role("button", name="Preview").click()
        self.page.get_by_role("button", name="Import").click()

    def survive(self, launch, progress, outcome):
        """The job goes on without the server or the broker. Without its worker it waits for the next."""
        site, page = self.site, self.page
        before = [site.count(table) for table in TABLES]
        eventually(lambda: not psutil.Process(self.worker.pid).children())
        launch()
        job = freeze_when(job_process(self.worker), lambda: site.last_job().progress > progress)
        assert site.last_job().state == "running"
        self.kill()
        if self.victim == "worker":
            site.let_time_pass()
            expect(page.get_by_text("Waiting, because no worker is running")).to_be_visible()
            assert [site.count(table) for table in TABLES] == before
            assert page.request.get(f"{page.url}download/").status == 404
            self.revive()
        else:
            job.resume()
            assert site.outcome().state == "done"
            self.revive()
        expect(page.get_by_text(outcome)).to_be_visible()


@pytest.mark.parametrize("victim", ["server", "worker", pytest.param("redis", marks=on_redis)])
def test_nothing_is_lost_or_doubled_when_a_part_is_killed_in_the_middle(site, sign_in, victim):
    hospital = Hospital(site, sign_in, victim)
    hospital.start_worker()
    page = hospital.page

    hospital.survive(hospital.upload, 0, f"Reports added: {REPORTS:,}.")
    hospital.survive(lambda: hospital.launch("rounds/", "Launch round"), 0.5, "Round 1 labelled")
    with Desk(hospital.server.address, page) as desk:
        desk.wait_for_saves(3)
        hospital.kill()
        hospital.revive()
        desk.wait_for_saves(3)
    hospital.survive(
        lambda: hospital.launch("export/", "Export the model's labels"), 0, f"Records: {REPORTS:,}."
    )

    assert [site.count(table) for table in ("report", *TABLES[1:], "prediction")] == [
        REPORTS,
        450,
        1,
        REPORTS,
    ]
    assert site.sql("SELECT item_id FROM annotator_reading ORDER BY id") == [
        (it,) for it in desk.acknowledged
    ]
    lines = page.request.get(f"{page.url}download/").text().splitlines()
    assert len(lines) == len({json.loads(line)["id"] for line in lines}) == REPORTS


@on_redis
def test_without_redis_health_says_so_readers_go_on_and_a_job_waits_for_it(site, sign_in):
    hospital = Hospital(site, sign_in, "redis")
    site.run("import_reports", "chest", "reports.jsonl")
    hospital.start_worker()
    eventually(lambda: health(hospital.server)[0] == 200)

    hospital.kill()
    status, parts = health(hospital.server)
    hospital.launch("export/", "Export the model's labels")

    assert (status, parts["database"], parts["broker"]) == (503, "ok", "down")
    assert Desk(hospital.server.address, hospital.page).save_one()[0] == 200
    hospital.revive()
    site.let_time_pass()
    assert site.outcome().state == "done"


def limit_files(process, size):
    """Past this size a write fails, as it does on a full disk."""
    psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_says_so_in_a_job_a_command_and_the_browser(sqlite_site, sign_in):
    site = sqlite_site
    hospital = Hospital(site, sign_in, None)
    page = hospital.page

    def attempt(*command):
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
        code, _, errors = site.attempt(*command, preexec_fn=limit)
        return code, "disk is full" in errors

    assert attempt("import_reports", "chest", "reports.jsonl") == (1, True)
    assert site.count("report") == 0
    site.run("import_reports", "chest", "reports.jsonl")
    assert attempt("export", "chest", "--what", "reports", "-o", "copy") == (1, True)
    assert attempt("backup", "copy") == (1, True)
    assert not list(site.folder.glob("*copy*"))

    hospital.launch("rounds/", "Launch round")
    expect(page.get_by_text("no worker is running")).to_be_visible()
    assert health(hospital.server) == (
        503,
        {"database": "ok", "broker": "ok", "workers": "down", "worker_count": 0},
    )
    hospital.start_worker()
    limit_files(job_process(hospital.worker), 100_000)
    expect(page.get_by_text("disk is full")).to_be_visible()
    assert health(hospital.server)[0] == 200

    other = page.context.new_page()
    other.goto("/p/chest/rounds/")
    page.goto("/p/chest/read/")
    page.locator(".cursor").wait_for()
    limit_files(hospital.server, 0)
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("Not saved. The server's disk is full")).to_be_visible(timeout=10_000)
    other.get_by_role("button", name="Launch round").click()
    expect(other.get_by_role("heading", name="The disk is full")).to_be_visible()
    limit_files(hospital.server, resource.RLIM_INFINITY)
    page.keyboard.press("Shift+Enter")
    eventually(lambda: site.count("reading") == 1)
