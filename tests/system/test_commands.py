import os
import subprocess
import sys
import zipfile

from tests.support.site import MANAGE

SCHEME = "name: tiny\nlabels:\n  - {key: effusion, terms: [effusion]}\n  - {key: drain, kind: flag}\n"
RECORDS = [
    {"id": "007", "text": "No effusion.", "ward": "B", "labels": {"effusion": "absent"}},
    {"id": "2", "text": "Large effusion.", "labels": {"effusion": "present"}, "split": "test"},
    {"id": "3", "text": "Possible effusion."},
]


def test_refusals_name_the_cause_and_change_nothing(site):
    (site.folder / "bad.yaml").write_text(SCHEME.replace("terms", "tems"))
    site.write("good.jsonl", RECORDS)
    site.write("bad.jsonl", [{"id": "9", "text": "Effusion.", "labels": {"efusion": "present"}}])
    site.run("create_project", "chest", "--scheme", "chest-xray-en")

    for command, cause in {
        "create_project other --scheme bad.yaml": "label 1 (effusion): unknown field 'tems'; write 'terms'",
        "create_project chest --scheme chest-xray-en": "exists already",
        "export other": "There is no project 'other'. Use one of: chest",
        "import_reports chest good.jsonl bad.jsonl --gold": "no label 'efusion'",
        "run_round chest --wait": "has no reports",
        "export chest --what model -o model": "no model yet",
        "create_user rosa --role reader": "--project",
    }.items():
        code, out, errors = site.attempt(*command.split())
        assert (code, out, cause in errors) == (1, "", True), errors

    assert site.run("export", "chest", "--what", "reports") == ""


def test_an_export_goes_through_a_link_and_keeps_the_files_mode(site):
    site.run("create_project", "chest", "--scheme", "chest-xray-en")
    site.run("import_reports", "chest", site.write("reports.jsonl", RECORDS), "--gold")
    (target := site.folder / "private.jsonl").touch(mode=0o600)
    (site.folder / "link").symlink_to(target)

    site.run("export", "chest", "-o", "link")

    assert (len(target.read_text().splitlines()), target.stat().st_mode & 0o777) == (2, 0o600)


def test_label_and_train_need_no_database(new_site):
    site = new_site
    (site.folder / "tiny.yaml").write_text(SCHEME)
    site.write("reports.jsonl", RECORDS)

    by_rules = site.objects("label", "--scheme", "tiny.yaml", "reports.jsonl")
    site.run("train", "--scheme", "tiny.yaml", "reports.jsonl", "--out", "model")
    by_model = site.objects("label", "--model", "model", "reports.jsonl")

    assert by_rules[0] == {
        "id": "007",
        "meta": {"ward": "B"},
        "labels": {"effusion": "absent", "drain": "absent"},
        "evidence": {"effusion": [[3, 11]]},
    }
    assert [row["labels"]["effusion"] for row in by_model] == ["absent", "present", "uncertain"]
    assert set(by_model[0]["probabilities"]["drain"]) == {"present", "absent"}
    assert not list((site.folder / "home").glob("*.sqlite3"))


def test_the_wheel_serves_its_pages_from_any_folder(site):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site.folder],
        cwd=MANAGE.parent,
        check=True,
    )
    zipfile.ZipFile(next(site.folder.glob("*.whl"))).extractall(site.folder / "installed")
    script = """
import django, annotator, mlcore.scheme
django.setup()
from django.test import Client
client = Client(headers={"host": "localhost"})
print(annotator.__file__, mlcore.scheme.load_scheme("chest-xray-en").name)
paths = "/accounts/login/ /static/css/theme.css /help/tutorial.md /help/sample-reports.csv".split()
print(*(client.get(path).status_code for path in paths))
"""
    environment = site.environment | {
        "PYTHONPATH": str(site.folder / "installed"),
        "DJANGO_SETTINGS_MODULE": "annotator.settings",
    }

    out = subprocess.check_output([sys.executable, "-c", script], cwd=os.sep, env=environment, text=True)

    assert out.split() == [
        str(site.folder / "installed/annotator/__init__.py"),
        "chest-xray-en",
        *["200"] * 4,
    ]
