"""stored.zip holds a home, its backup, its exports and model folders, as commit e87c1f5 wrote them."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from annotator.models import Project, Reading, Verdict
from annotator.selectors.export import exports, release_files
from annotator.selectors.reading import backlog
from annotator.services.archive import exclusions, importing
from annotator.services.backup import restoring
from annotator.services.learning import rounds
from annotator.services.project import tokens
from mlcore.formats import ReadOptions, read_records
from mlcore.learners.model import load_model
from mlcore.loop.settings import RoundSettings
from mlcore.predictions.labelling import label_with_model
from tests.support.lab import SCHEME, Lab
from tests.support.site import Site


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored.zip"), tmp_path / "stored")
    return tmp_path / "stored"


def objects(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def within(now, then):
    """`now`, without the keys that have been added since."""
    if isinstance(then, dict) and "id" in then:
        return {key: now.get(key) for key in then}
    return [within(*pair) for pair in zip(now, then, strict=True)]


def every_answer_is_kept(backup):
    with ZipFile(backup) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
        for model in (Reading, Verdict):
            label = model._meta.label_lower
            for line in archive.read(f"tables/{label}.jsonl").splitlines():
                then = dict(zip(tables[label]["columns"], json.loads(line), strict=True))
                now = model.objects.get(pk=then["id"])
                assert parts(now.annotation) == (then["labels"], then["spans"])
                if model is Reading:
                    assert now.stated == then["stated"]
                    assert parts(now.suggested) == (then["suggested"], then["suggested_spans"])


def parts(annotation):
    return annotation.labels, annotation.as_json().get("spans")


def test_its_home_opens_with_the_gold_that_an_edit_had_changed_mended(stored):
    site = Site(stored, on_sqlite=True)
    for project in ("chest", "coded"):
        then = objects(stored / f"exports/{project}-gold.jsonl")
        now = site.objects("export", project)
        for row in then:
            if row["source"] == "import" and row["labels"].get("effusion") == "present":
                # The file denied the parent, which holds for its other branch.
                row["labels"]["pneumothorax"] = "absent"
        assert within(now, then) == then

    assert objects(stored / "exports/moved-gold.jsonl")[0]["labels"]["b"] == "present"
    assert site.objects("export", "moved")[0]["labels"] == {
        "a": "present",
        "b": "unmentioned",
        "c": "present",
    }


def test_its_backup_restores_and_the_work_goes_on(stored, transactional_db, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()

    restoring.restore(stored / "backup.zip")

    for project in Project.objects.all():
        for what in ("reports", "queue", "predictions"):
            then = objects(stored / f"exports/{project.name}-{what}.jsonl")
            now = json.loads(json.dumps(list(exports.EXPORTS[what](project, project.reports.included()))))
            assert within(now, then) == then
    assert Project.objects.get(name="moved").gold.order_by("pk")[0].annotation.labels["b"] == "unmentioned"
    every_answer_is_kept(stored / "backup.zip")
    assert tokens.owner((stored / "token.txt").read_text()).username == "ada"
    chest = Project.objects.get(name="chest")
    with release_files.open_gold(chest.releases.get()) as file:
        assert file.read() == (stored / "release/chest-v1.jsonl").read_bytes()

    # What an exclusion, a correction and a file of gold had closed comes back when each is undone.
    waiting = set(backlog.waiting(chest))
    exclusions.restore(chest, chest.reports.excluded().values_list("pk", flat=True))
    for batch in chest.batches.order_by("-pk")[1:3]:
        importing.take_back(batch)
    back = backlog.waiting(chest).exclude(pk__in=[item.pk for item in waiting]).order_by("pk")
    assert [(it.reason, it.seats.filter(done=False).count()) for it in back] == [
        ("requested", unread) for unread in (1, 2, 2, 2)
    ]

    for project in Project.objects.exclude(name="moved"):
        rounds.launch(project, RoundSettings(size=1))
    Lab("later").work()
    assert [project.rounds.published().count() for project in Project.objects.exclude(rounds=None)] == [2] * 3


@pytest.mark.parametrize("name", ["linear", "ensemble", "transformer", "bilstm-crf", "coded"])
def test_its_models_give_the_same_answers(stored, name):
    model = load_model(stored / "models" / name)
    records = read_records([stored / "texts.jsonl"], ReadOptions(), model.scheme)

    now, then = list(label_with_model(model, records)), objects(stored / f"labelled/{name}.jsonl")

    def rounded(rows):
        return json.loads(json.dumps(rows), parse_float=lambda it: pytest.approx(float(it), abs=0.002))

    assert json.loads(json.dumps(within(now, then))) == rounded(then)


def test_its_release_imports_as_gold(stored, db):
    lab, path = Lab(), stored / "release/chest-v1.jsonl"

    lab.add(read_records([path], ReadOptions(gold=True), SCHEME))

    gold = exports.gold(lab.project, lab.project.reports.all())
    assert [(it["id"], it["labels"], it["split"]) for it in gold] == [
        (it["id"], it["labels"], it["split"]) for it in objects(path)
    ]
