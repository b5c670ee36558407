"""What a request is told when the database is busy, the disk is full, or it cannot be taken."""

import errno
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotator.models import AuditEvent, Job, Worker
from annotator.selectors import audit_events
from annotator.services import downloads
from annotator.services.archive import uploads
from annotator.services.background import job_files, jobs
from annotator.services.privacy import audit
from annotator.services.project import team, tokens
from mlcore.errors import Refusal


@contextmanager
def locked():
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has one write lock.")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def program(member):
    return Client(
        raise_request_exception=False, headers={"Authorization": f"Bearer {tokens.issue(member.user)}"}
    )


@pytest.mark.django_db(transaction=True)
def test_reads_go_on_under_the_write_lock_and_are_logged_once_it_is_free(lab, settings):
    settings.WRITE_PATIENCE = timedelta(seconds=0.1)
    lab.add(1)
    client, long_ago = lab.client(lab.ada), timezone.now() - timedelta(minutes=2)
    job = downloads.launch(lab.project, "reports", lab.ada.user)
    Job.objects.update(state=Job.State.RUNNING, heartbeat=long_ago)
    Worker.objects.create(name="kept silent by the lock", seen_at=long_ago)
    session = client.session
    session["active_at"] = time.time() - 120
    session.save()

    with locked():
        pages = ["/", "/health/", job.get_absolute_url(), *map(lab.url, ["", "reports/", "privacy/"])]
        assert [client.get(page).status_code for page in pages] == [200] * len(pages)
        freed = timezone.now()

    client.get(lab.url("privacy/"))
    seen = audit_events.visible_to(lab.ada.user, lab.project).get(kind="view")
    assert (seen.user, seen.report_ids, seen.at < freed) == ("ada", ["R0"], True)
    audit.store_waiting()
    assert AuditEvent.objects.filter(kind="view").count() == 1
    assert client.get("/health/").json()["workers"] == "down"


@pytest.mark.django_db(transaction=True)
def test_a_write_under_the_lock_is_told_the_cause(lab, settings):
    settings.WRITE_PATIENCE = timedelta(seconds=0.1)
    browser, api = lab.client(lab.ada), program(lab.ada)
    browser.raise_request_exception = False

    with locked():
        page = browser.post(lab.url("export/"), {"what": "reports"})
        part = browser.post(lab.url("export/"), {"what": "reports"}, headers={"HX-Request": "true"})
        call = api.post("/api/v1/projects/chest/exports", {}, content_type="application/json")

    for response, kind in (page, "text/html"), (part, "text/plain"), (call, "application/json"):
        assert (response.status_code, response["Content-Type"].split(";")[0]) == (503, kind)
        assert "database is busy" in response.text
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("post", "projects/chest/rounds", {"encoder": "x" * 3_000_000}, 413, "too large"),
        ("get", "no/such/call", None, 404, "no such address"),
        ("delete", "projects/chest", None, 405, "method"),
        ("get", "projects/ch%00est", None, 404, "no such address"),
        ("post", f"items/{10**30}/skip", None, 404, "no such address"),
        ("post", "projects/chest/rounds", {"encoder": "a\0b"}, 422, "'encoder' holds a NUL"),
        ("post", "projects/chest/rounds", {"encoder": "a\ud800"}, 422, "'encoder' holds bytes"),
        ("post", "projects/chest/rounds", {"a\ud800": 1}, 422, "name holds bytes"),
        ("post", "items/1/reading", {"labels": {"effusion": "\0"}}, 422, "NUL"),
    ],
    ids=range(9),
)
def test_the_api_words_every_fault_in_json(lab, method, path, body, status, cause):
    lab.add(1)

    response = getattr(program(lab.ada), method)(f"/api/v1/{path}", body, content_type="application/json")

    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert not Job.objects.exists()


def test_text_that_cannot_be_stored_is_refused_at_every_door(lab, settings):
    file = SimpleUploadedFile("a.csv", b"text\nClear.")
    call = program(lab.ada).post("/api/v1/projects/chest/imports", {"files": file, "id_column": "a\0"})
    page = Client().post("/accounts/login/", {"username": "ro\0sa", "password": "x"})

    assert [(it.status_code, "NUL" in it.text) for it in (call, page)] == [(422, True), (400, True)]
    with pytest.raises(Refusal, match="'keys' holds a NUL"):
        jobs.launch(lab.project, Job.Kind.SELECTION, {"query": {"keys": ["a\0"]}})
    with pytest.raises(CommandError, match="not Unicode"):
        call_command("status", "ch\udce9st")
    assert not Job.objects.exists()


def test_an_upload_that_fills_the_disk_leaves_nothing(lab, settings):
    class TooMuch(SimpleUploadedFile):
        def chunks(self):
            yield b"text\n"
            raise OSError(errno.ENOSPC, "No space left on device")

    before = set(settings.HOME.glob("uploads/*"))
    with pytest.raises(OSError, match="No space"):
        uploads.keep(lab.project, [SimpleUploadedFile("a.csv", b"text"), TooMuch("b.csv", b"")])

    assert set(settings.HOME.glob("uploads/*")) == before


def test_the_half_written_file_of_a_killed_export_goes_at_once_and_a_finished_one_stays(lab):
    lab.add(1)
    downloads.launch(lab.project, "reports", lab.ada.user)
    finished, killed = lab.work(), downloads.launch(lab.project, "gold", lab.ada.user)
    jobs.claim(killed)
    killed.folder.mkdir()
    jobs.fail(killed, "Its process was killed.")

    job_files.remove_old_files()

    assert (finished.folder.exists(), killed.folder.exists()) == (True, False)


@pytest.mark.parametrize("password", ["password", "1234598760", "rosalind1"])
def test_a_password_that_anyone_would_guess_is_refused(lab, password):
    with pytest.raises(Refusal, match="password"):
        team.enrol("rosalind", lab.project, ["reader"], password)


def test_a_change_to_many_reports_is_not_cancelled_halfway(lab):
    job = jobs.launch(lab.project, Job.Kind.SELECTION, {"action": "exclude"})
    jobs.claim(job)
    jobs.report_progress(job, "Changing 5,000 reports", Job.POINT_OF_NO_RETURN)

    jobs.cancel(job)

    assert Job.objects.get().state == Job.State.RUNNING
