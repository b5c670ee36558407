from dataclasses import replace

import pytest
from django.db import connection

from annotator.models import Gold, Reason
from annotator.selectors.export import exports
from annotator.selectors.reading import backlog
from annotator.services.reading import queue
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.records import Record
from tests.support.lab import SCHEME, Lab, records

pytestmark = pytest.mark.django_db


def exported(lab, what="gold"):
    return list(exports.EXPORTS[what](lab.project, lab.project.reports.included()))


def evaluation_ids(lab):
    return set(lab.project.reports.filter(split="test").values_list("external_id", flat=True))


def test_the_same_records_twice_add_nothing():
    lab = Lab(evaluation_size=None)
    lab.add(records(40))
    before = evaluation_ids(lab), lab.project.items.count(), lab.project.batches.count()

    again = lab.add(records(40))

    assert (again.added, again.known, again.evaluation) == (0, 40, 0)
    assert (evaluation_ids(lab), lab.project.items.count(), lab.project.batches.count()) == before


def test_a_known_id_with_another_text_refuses_the_whole_import(lab):
    lab.add(1)

    with pytest.raises(Refusal, match="'R0' with another text"):
        lab.add([Record("new", "Clear lungs."), Record("R0", "Something else.")])

    assert (lab.project.reports.count(), lab.project.batches.count()) == (1, 1)


@pytest.mark.parametrize(
    ("size", "pool", "drawn"), [(None, 250, 25), (None, 3500, 300), (40, 100, 40), (0, 100, 0)]
)
def test_the_evaluation_set_has_its_size_and_is_queued_blind(size, pool, drawn):
    lab = Lab(evaluation_size=size)
    lab.add(pool)

    assert len(evaluation_ids(lab)) == drawn
    assert list(lab.project.items.values_list("reason", "blind")) == [(Reason.EVALUATION, True)] * drawn


def test_a_later_import_tops_the_evaluation_set_up_in_proportion():
    lab = Lab(evaluation_size=20)
    lab.add(200)
    first = evaluation_ids(lab)

    assert lab.add(100).evaluation == 10
    assert first < evaluation_ids(lab)
    assert set(lab.project.reports.values_list("evaluation_chance", flat=True)) == {0.1}


def test_a_huge_later_import_adds_one_evaluation_set_at_most_and_weighs_more():
    lab = Lab(evaluation_size=10)
    lab.add(20)

    assert lab.add(1000).evaluation == 10
    assert lab.project.reports.get(external_id="R500").evaluation_chance == 0.01


def test_a_patient_with_training_gold_is_never_drawn_for_evaluation():
    lab = Lab(evaluation_size=5)
    lab.add([Record("old", "Effusion.", patient="p1", labels={"effusion": "present"})])

    lab.add(records(3))

    assert evaluation_ids(lab) == {"R0", "R2"}


def test_imported_gold_is_propagated_and_closes_the_queue_item(lab):
    lab.queue(2)

    lab.add([replace(records(1)[0], labels={"effusion": "present"}, split="test")])

    (gold,) = exported(lab)
    assert gold["labels"] == {"pleural": "present", "effusion": "present"}
    assert (gold["split"], gold["source"], gold["readers"], gold["scheme_version"]) == (
        "test",
        "import",
        [],
        1,
    )
    assert [item.report.external_id for item in backlog.waiting(lab.project)] == ["R1"]


def test_importing_old_gold_again_does_not_undo_a_later_reading(lab):
    old = [replace(records(1)[0], labels={"effusion": "absent"})]
    lab.add(old)
    queue.request(lab.project, lab.project.reports.values_list("pk", flat=True))
    lab.read(lab.rosa, effusion="present")

    assert lab.add(old).gold == 0
    assert Gold.objects.get().annotation.labels["effusion"] == "present"


def test_later_gold_that_denies_a_parent_drops_its_choice(lab):
    (report,) = records(1)
    lab.add([replace(report, labels={"side": "left", "effusion": "present"})])

    lab.add([replace(report, labels={"surgery": "absent"})])

    assert Gold.objects.get().annotation.labels == {
        "surgery": "absent",
        "effusion": "present",
        "pleural": "present",
    }


def test_absent_unmentioned_and_unread_stay_apart_through_export_and_import(lab):
    lab.queue(3)
    lab.read(lab.rosa, effusion="absent")
    lab.read(lab.rosa)
    elsewhere = Lab("elsewhere")

    elsewhere.add([Record(row["id"], row["text"], labels=row["labels"]) for row in exported(lab)])

    assert {row["id"]: row["labels"]["effusion"] for row in exported(elsewhere)} == {
        "R0": "absent",
        "R1": "unmentioned",
    }
    assert all("labels" not in row for row in exported(lab, "reports"))


def test_corrected_gold_takes_back_what_the_mistake_implied(lab):
    (report,) = records(1)
    lab.add([replace(report, labels={"effusion": "present"})])

    lab.add([replace(report, labels={"effusion": "absent"})])

    assert Gold.objects.get().annotation.labels == {"effusion": "absent"}


def test_the_evaluation_set_takes_whole_patients():
    lab = Lab(evaluation_size=20)

    lab.add([replace(record, patient=f"p{n % 20}") for n, record in enumerate(records(200))])

    assert (len(evaluation_ids(lab)), lab.project.reports_apart_from_evaluation().count()) == (20, 180)


def test_a_few_unread_reports_do_not_make_up_the_evaluation_set_of_a_labelled_archive():
    lab = Lab(evaluation_size=None)
    lab.add([replace(record, labels={"effusion": "absent"}) for record in records(500)])

    assert lab.add(40).evaluation == 4


def test_a_known_report_gains_a_missing_patient_but_not_another_one(lab):
    lab.add([Record("1", "Clear.")])

    lab.add([Record("1", "Clear.", patient="p1")])
    with pytest.raises(Refusal, match="another patient"):
        lab.add([Record("1", "Clear.", patient="p2")])

    assert lab.project.reports.get().patient == "p1"


@pytest.mark.parametrize(
    ("content", "meta"),
    [
        ('{"text": "Clear.", "reason": "fall"}', {"reason": "fall"}),
        *((f'{{"text": "Clear.", "reason": "{reason}"}}', {}) for reason in Reason.values),
        ('{"text": "Clear.", "effusion": "left", "split": "A"}', {"effusion": "left", "split": "A"}),
        ('{"text": "Clear.", "effusion": "present", "split": "test"}', {}),
    ],
)
def test_a_hospitals_own_columns_are_kept_whatever_their_names(tmp_path, content, meta):
    (tmp_path / "in.jsonl").write_text(content)

    assert read_records([tmp_path / "in.jsonl"], ReadOptions(), SCHEME)[0].meta == meta


def test_automatic_labels_are_refused_as_gold(tmp_path):
    (tmp_path / "auto.jsonl").write_text(
        '{"text": "Clear.", "labels": {"surgery": "absent"}, "source": "automatic"}'
    )

    with pytest.raises(Refusal, match="automatic"):
        read_records([tmp_path / "auto.jsonl"], ReadOptions(gold=True), SCHEME)


@pytest.mark.skipif(connection.vendor != "postgresql", reason=".ci/run provides PostgreSQL")
def test_postgresql_plans_for_a_large_import_at_once():
    Lab().add([Record(f"G{n}", f"Effusion {n}.", labels={"effusion": "present"}) for n in range(600)])

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT reltuples FROM pg_class WHERE relname IN ('annotator_report', 'annotator_gold')"
        )
        assert cursor.fetchall() == [(600,), (600,)]
