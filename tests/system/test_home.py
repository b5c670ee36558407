"""Patient data stays in the home, leaves no stray copies there, and gets out of a home gone read-only."""

import os
import resource
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import requests

from tests.support.site import MANAGE, eventually, health


def as_a_user(site, *arguments):
    """Root would write to a read-only folder all the same."""
    plain = ["setpriv", "--bounding-set", "-dac_override"] * (os.getuid() == 0)
    command = [*plain, sys.executable, MANAGE, *arguments]
    return subprocess.run(command, cwd=site.folder, env=site.environment, capture_output=True, text=True)


def make_read_only(site):
    for path in [site.folder / "home", *site.folder.glob("home/**/*")]:
        path.chmod(0o500)


def test_a_read_only_home_that_lacks_migrations_can_be_backed_up(sqlite_site):
    (sqlite_site.folder / "home/goldread.sqlite3").unlink()
    sqlite_site.run("migrate", "annotator", "0001")
    make_read_only(sqlite_site)

    saved = as_a_user(sqlite_site, "backup", "backup.zip")

    assert (saved.returncode, "Backed up" in saved.stderr) == (0, True), saved.stderr


def test_a_home_that_is_read_only_can_be_exported_and_backed_up(sqlite_site):
    site = sqlite_site
    site.add_chest_project(600)
    site.run("import_reports", "chest", "reports.jsonl")

    export = site.start("export", "chest", "--what", "reports", stderr=subprocess.PIPE)
    export.stdout.readline()
    export.stdout.close()
    with export.stderr:
        assert (export.stderr.read(), export.wait()) == ("", 141)

    make_read_only(site)
    exported = as_a_user(site, "export", "chest", "--what", "reports", "-o", "reports.xlsx")
    saved = as_a_user(site, "backup", "backup.zip")
    refused = as_a_user(site, "import_reports", "chest", "reports.jsonl")

    assert "600" in exported.stderr
    assert "not in the audit log" in exported.stderr
    assert (exported.returncode, saved.returncode) == (0, 0), saved.stderr
    assert "home/secret-key" in zipfile.ZipFile(site.folder / "backup.zip").namelist()
    assert (refused.returncode, "Cannot write to" in refused.stderr) == (1, True)


def test_an_upload_is_spooled_in_the_home_and_neither_a_full_disk_nor_a_kill_leaves_it(sqlite_site):
    site, home = sqlite_site, sqlite_site.folder / "home"
    server = site.serve("--no-worker")
    process, path = psutil.Process(server.pid), "/api/v1/projects/chest/imports"

    def spooled():
        links = (f"/proc/{server.pid}/fd/{number}" for number in os.listdir(f"/proc/{server.pid}/fd"))  # noqa: PTH208
        return [
            it
            for it in map(os.path.realpath, links)
            if it.startswith(str(home / ".scratch")) and ".lock" not in it
        ]

    def announce(size):
        line = HTTPConnection(urlsplit(server.address).netloc)
        line.request("POST", path, headers={"Content-Length": str(size)})
        return line

    unfinished = announce(2_000_000)
    unfinished.send(bytes(1_000_000))
    eventually(spooled, seconds=10)
    unfinished.close()
    with announce(2**40).getresponse() as oversized:
        assert (oversized.status, oversized.headers["Content-Type"]) == (413, "application/json")

    process.rlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
    refused = requests.post(server.address + path, files={"files": bytes(3_000_000)}, timeout=60)
    assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (507, True)
    assert health(server)[1]["disk"] == "full"
    assert not spooled()

    (left,) = home.glob(".scratch/*/")
    (left / "unpacked").write_text("A report.")
    (site.folder / ".1.goldread-partial").write_text("Half of a backup.")
    site.run("backup", "backup.zip")
    assert left.exists()
    assert not list(site.folder.glob("*partial"))
    site.kill(server)
    site.run("audit_log")
    assert not list(home.glob(".scratch/*"))
