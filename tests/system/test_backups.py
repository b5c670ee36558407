"""tests/workflow/test_backup.py has the refusals. These run the commands, beside a server."""

import pytest

from tests.support.desk import Desk

EXPORTS = ("gold", "queue", "predictions")


def exports(site):
    return [site.objects("export", "chest", "--what", what) for what in EXPORTS]


def read_items(site):
    return {item for (item,) in site.sql("SELECT item_id FROM annotator_reading")}


def test_a_backup_made_while_readers_save_restores_under_the_running_server(site, sign_in):
    site.add_chest_project(1000, "--eval-size", 900)
    site.run("import_reports", "chest", "reports.jsonl")
    site.add_user("rosa", "--project", "chest", "--role", "reader")
    server = site.serve("--no-worker")

    with Desk(server.address, sign_in(server.address, "rosa")) as desk:
        desk.wait_for_saves(2)
        before = len(desk.acknowledged)
        site.run("backup", "backup.zip")
        desk.wait_for_saves(2)
        site.run("restore", "backup.zip", "--replace")
    restored = read_items(site)

    assert before <= len(restored) < len(desk.acknowledged)
    assert len(restored) == site.count("gold") == site.count("seat WHERE done")
    assert desk.save_one()[0] == 401
    assert Desk(server.address, sign_in(server.address, "rosa")).save_one()[0] == 200
    site.run("restore", next(site.folder.glob("home/backups/*.zip")), "--replace")
    # A save that waited for the restore is in the restored database, and not in the safety copy.
    assert read_items(site) | restored == set(desk.acknowledged)


def test_a_project_goes_from_sqlite_to_postgresql_and_back(site, sqlite_site):
    if not site.database:
        pytest.skip(".ci/run provides PostgreSQL")
    old, backup = sqlite_site, site.folder / "backup.zip"
    old.add_chest_project(200)
    old.run("import_reports", "chest", "reports.jsonl")
    old.import_gold(60)
    old.run("run_round", "chest", "--wait")
    before = exports(old)

    old.run("backup", backup)
    site.run("restore", backup)
    assert exports(site) == before
    assert all(before)

    site.run("run_round", "chest", "--size", 10, "--wait")
    site.run("backup", backup)
    old.run("restore", backup)
    assert exports(old) == exports(site) != before
