import json
import shutil
import zipfile

import pytest
from django.apps import apps
from django.conf import settings as site_settings
from django.core.management import call_command

import annotator.migrations
from annotator.models import Job, Project, Reading
from annotator.services.backup import restoring, tables, writing
from annotator.services.learning import rounds
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from tests.support.lab import Lab

LATER_MIGRATION = """
from django.db import connection, migrations

def shout(apps, _):
    for project in apps.get_model("annotator", "Project").objects.all():
        project.title = project.title.upper()
        project.save()

class Migration(migrations.Migration):
    dependencies = [("annotator", "{last}")]
    operations = [
        migrations.RenameField("project", "name", "title"),
        migrations.RunPython(shout),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE" if connection.vendor == "postgresql" else []),
        migrations.RenameField("project", "title", "name"),
    ]
"""


@pytest.fixture
def lab(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    (settings.HOME / "secret-key").write_text("the first secret")
    lab = Lab()
    lab.queue(6)
    lab.read(lab.rosa, effusion="present")
    lab.add(
        [Record("K", "Hydrothorax.", labels={"effusion": "present"}, rationales={"effusion": ((0, 11),)})]
    )
    return lab


@pytest.fixture
def backup(lab, tmp_path):
    writing.write(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def everything():
    rows = {
        label: list(model.objects.order_by("pk").values()) for label, model in tables.stored_in(apps).items()
    }
    left_out = {"backups", ".scratch", ".kept", ".blocks"}
    paths = (path for path in site_settings.HOME.rglob("*") if not left_out & {*path.parts})
    files = (path for path in paths if path.is_file() and path.suffix != ".lock")
    return rows, {path: path.read_bytes() for path in files}


def edited(backup, name, change):
    copy = backup.with_name("edited.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(copy, "w") as target:
        for entry in source.namelist():
            target.writestr(entry, change(source.read(entry)) if entry == name else source.read(entry))
    return copy


def with_manifest(backup, **fields):
    return edited(backup, "manifest.json", lambda content: json.dumps(json.loads(content) | fields))


def test_every_row_and_file_comes_back_and_only_the_owner_can_read_the_archive(lab, tmp_path):
    rounds.launch(lab.project, RoundSettings(size=1))
    lab.work()
    before = everything()
    (site_settings.HOME / "uploads").mkdir()
    (upload := site_settings.HOME / "uploads/raw.csv").write_text("not yet de-identified")

    writing.write(backup := tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    for path in [*before[1], upload]:
        path.unlink()
    (site_settings.HOME / "secret-key").write_text("another secret")

    assert restoring.restore(backup).safety_copy is None
    assert everything() == before
    assert before[0]["annotator.prediction"]
    assert backup.stat().st_mode & 0o777 == 0o600
    assert lab.read(lab.rosa).pk > before[0]["annotator.reading"][-1]["id"]


def test_later_readings_go_only_when_asked_and_stay_in_a_safety_copy(lab, backup):
    later = lab.read(lab.ben)
    before = everything()

    with pytest.raises(Refusal, match=r"lacks \(readings: 1\).*--replace"):
        restoring.restore(backup)
    assert everything() == before

    safety_copy = restoring.restore(backup, replace=True).safety_copy
    assert Reading.objects.count() == 1
    assert lab.read(lab.ben).pk > later.pk

    restoring.restore(safety_copy, replace=True)
    assert everything() == before


def test_a_damaged_foreign_or_newer_archive_is_refused_and_changes_nothing(lab, backup):
    before, whole = everything(), backup.read_bytes()
    reports = zipfile.ZipFile(backup).getinfo("tables/annotator.report.jsonl")
    inside = reports.header_offset + 100

    def written(content):
        (path := backup.with_name("other.zip")).write_bytes(content)
        return path

    for make, cause in [
        (lambda: written(b""), "damaged"),
        (lambda: written(whole[: len(whole) // 2]), "damaged"),
        (lambda: written(whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]), "damaged"),
        (lambda: with_manifest(backup, format="another program's"), "not a Goldread backup"),
        (lambda: with_manifest(backup, files=["models/lost"]), "damaged"),
        (lambda: with_manifest(backup, version=2, tables=None), "newer Goldread"),
        (lambda: with_manifest(backup, migrations=[["annotator", "0099_later"]]), "newer Goldread"),
        # These two are found only after the tables have been dropped.
        (lambda: edited(backup, reports.filename, lambda rows: rows.split(b"\n", 1)[1]), "damaged"),
        (lambda: edited(backup, reports.filename, lambda rows: rows.replace(b"[", b"[9", 1)), "not fit"),
    ]:
        with pytest.raises(Refusal, match=cause):
            restoring.restore(make(), replace=True)
        assert everything() == before
    assert not list(site_settings.HOME.glob("backups/*"))


def test_a_later_release_restores_the_archive_and_then_migrates_it(backup, tmp_path, monkeypatch, settings):
    later = shutil.copytree(annotator.migrations.__path__[0], tmp_path / "later_migrations")
    last = max(path.stem for path in later.glob("0*.py"))
    (later / "9999_later.py").write_text(LATER_MIGRATION.format(last=last))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"annotator": later.name}
    call_command("migrate", verbosity=0)
    Project.objects.update(name="renamed")

    restoring.restore(backup)

    assert Project.objects.get().name == "CHEST"


def test_a_job_that_was_under_way_says_so_after_a_restore(lab, tmp_path):
    rounds.launch(lab.project, RoundSettings())
    writing.write(tmp_path / "backup.zip")

    restoring.restore(tmp_path / "backup.zip")

    assert "under way when the backup was made" in Job.objects.get(state="failed").message


def test_a_backup_overwrites_only_another_archive(backup):
    writing.write(backup)

    with pytest.raises(Refusal, match="is not a backup"):
        writing.write(site_settings.HOME / "secret-key")
