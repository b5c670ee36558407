"""An import is stored and taken back in pieces. In between, readers save, and nobody sees a part of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from zipfile import ZipFile

import pytest
from django.db import connection, transaction

from annotator.models import AnswerSet, Batch, Gold, LabellerAnswer, Project, Report, SearchText, Verdict
from annotator.services.archive import importing, incoming, search_texts, staging, uploads
from annotator.services.backup import manifest, writing
from annotator.services.reading import gold
from annotator.storage import write_lock
from mlcore.formats import ReadOptions
from tests.support.lab import Lab, records

pytestmark = pytest.mark.django_db(transaction=True)
TABLES = Batch, Report, SearchText, Verdict, Gold, AnswerSet, LabellerAnswer


def elsewhere(work):
    """On a connection of its own, which gives up if the write lock is held."""

    def run():
        try:
            with write_lock.waiting_at_most(2):
                return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result(30)


def stored():
    return [it._base_manager.count() for it in TABLES]


class Onlooker:
    """Between any two pieces, has a reader save and notes what everyone else sees."""

    def __init__(self, monkeypatch, folder):
        self.lab, self.folder, self.seen = Lab(), folder, []
        self.lab.queue(12)
        self.admin, pieces = self.lab.client(self.lab.ada), write_lock.pieces

        def watched(values):
            for number, piece in enumerate(pieces(values)):
                if number == 1:
                    elsewhere(lambda: self.lab.read(self.lab.rosa))
                    self.seen.append(elsewhere(self.view))
                yield piece

        monkeypatch.setattr(write_lock, "pieces", watched)

    def view(self):
        project, tables = self.lab.project, writing.write(self.folder / "backup.zip").tables
        with ZipFile(self.folder / "backup.zip") as backup:
            verdicts = backup.read(manifest.table_entry("annotator.verdict"))
        return {
            "reports": [
                project.reports.count(),
                *(tables[f"annotator.{it}"].rows for it in ("report", "searchtext")),
            ],
            "imports": project.batches.count(),
            "imported gold": project.gold.filter(source="import").count() + verdicts.count(b'"import"'),
            "answers": project.answer_sets.count() + tables["annotator.labelleranswer"].rows,
            "found": ">R16<" in self.admin.get(self.lab.url("reports/?words=Study+16.")).text,
            "corrected": project.reports.filter(replaced=True).exists(),
        }


def test_nobody_sees_part_of_an_import_or_of_its_undoing_and_readers_go_on(monkeypatch, tmp_path):
    onlooker = Onlooker(monkeypatch, tmp_path)
    project, before = onlooker.lab.project, onlooker.view()
    new = [replace(it, labels={"effusion": "absent"}) for it in records(250, start=12)]

    outcome = importing.store(
        project, [replace(records(12)[11], text="New."), *new], ["new"], corrections=True
    )

    assert onlooker.seen == [before]
    assert (outcome.added, outcome.corrected, outcome.gold) == (250, 1, 250)
    after = onlooker.view()
    assert (after["reports"], after["found"], after["corrected"]) == ([263] * 3, True, True)

    importing.take_back(outcome.batch)

    assert onlooker.seen[1:] in ([before], [after])
    assert (onlooker.view(), stored()[:3]) == (before, [1, 12, 12])

    file, options = tmp_path / "said.jsonl", ReadOptions(suggestions="chexbert")
    rows = ({"id": it.id, "text": it.text, "labels": {"effusion": "absent"}} for it in records(250))
    file.write_text("\n".join(map(json.dumps, rows)))
    with incoming.read(project.scheme, [file], options, project=project) as read:
        uploads.store(project, read, options)
    assert (onlooker.seen[2:], onlooker.view()["answers"]) == ([before] * 2, 251)


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_import_that_stops_midway_leaves_nothing(monkeypatch, is_killed):
    lab = Lab()
    lab.add(3)
    before, index_new = stored(), search_texts.index_new

    def fail_in_the_second_piece(added):
        if lab.project.reports.count() > 103:
            if is_killed:
                broken.setattr(staging, "_delete_hidden", lambda: None)
            raise MemoryError
        index_new(added)

    with monkeypatch.context() as broken, pytest.raises(MemoryError):
        broken.setattr(search_texts, "index_new", fail_in_the_second_piece)
        lab.add(250)

    assert lab.project.reports.count() == 3
    assert staging.has_remains() == (is_killed and connection.vendor == "sqlite")
    staging.clear_remains()
    assert stored() == before
    assert lab.add(250).added == 250


def test_gold_for_stored_reports_is_what_their_verdicts_give_whatever_is_read_meanwhile():
    lab = Lab()
    lab.queue(2)
    lab.add([*records(1, start=2), replace(records(4)[3], labels={"cardiomegaly": "present"})])
    said = [replace(it, labels={"effusion": "present"}) for it in records(4)]

    def stored_gold():
        return list(Gold.objects.order_by("pk").values())

    with importing.staged(lab.project, said, ["gold"], None, corrections=False) as staged:
        elsewhere(lambda: lab.read(lab.rosa, pneumothorax="present"))
        assert elsewhere(Gold.objects.count) == 2
        with staged.publishing():
            outcome = staged.outcome

    assert (outcome.known, outcome.gold) == (4, 4)
    assert outcome.changed == {"with new gold": ["R0", "R1", "R2", "R3"]}
    assert [it.state for it in lab.project.items.order_by("pk")] == ["settled", "imported"]
    imported = stored_gold()
    assert [it["annotation"].labels["pleural"] for it in imported] == ["present"] * 4
    with transaction.atomic():
        gold.refresh(lab.project, [it["report_id"] for it in imported])
    assert stored_gold() == imported
    assert lab.add(said).batch is None

    importing.take_back(outcome.batch)
    assert [it["source"] for it in stored_gold()] == ["reading", "import"]


def test_a_patient_whose_gold_comes_with_an_import_is_not_drawn_from_it():
    lab = Lab()
    lab.add(2)
    Project.objects.update(evaluation_size=5)
    later = [replace(it, patient=f"p{at}") for at, it in enumerate(records(2, start=2))]

    lab.add([replace(records(1)[0], labels={"effusion": "present"}), *later])

    assert [it.patient for it in lab.project.reports.filter(split="test")] == ["p1"]
