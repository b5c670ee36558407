"""A round over a large archive gives readers their batch before it has scored the rest."""

from dataclasses import replace

import pytest

from annotator.jobs import learning_round, round_shards
from annotator.models import Job, Prediction, Reading, Training
from annotator.selectors import round_sample
from annotator.selectors.evaluation import automatic_labels
from annotator.selectors.reading import tasks
from annotator.services.background import jobs, shards
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.reading import seats
from mlcore.loop import RoundSettings
from mlcore.records import Record
from tests.support.lab import records
from tests.workflow.test_rounds import exported, run

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def meanwhile(monkeypatch):
    """What is put here happens once, as soon as a round has queued its reports. Shards are small."""
    waiting, finish = [], round_shards.SharedScoring.finish

    def interfere(scoring, progress):
        while waiting:
            waiting.pop()(Job.objects.get(state="running"))
        finish(scoring, progress)

    monkeypatch.setattr(round_shards.SharedScoring, "finish", interfere)
    monkeypatch.setattr(round_sample, "SAMPLE", 6)
    monkeypatch.setattr(round_sample, "_SAMPLED_PER_PICK", 1)
    monkeypatch.setattr(shards, "REPORTS_PER_SHARD", 20)
    monkeypatch.setattr(round_shards, "SEARCHED", 1)
    monkeypatch.setattr(round_shards, "_SEARCHED_PER_PICK", 0)
    return waiting


def teach_that_clear_lungs_mean_cardiomegaly(lab):
    def state(record):
        return "present" if "The lungs" in record.text or "cardiomegaly" in record.text else "absent"

    lab.add([replace(it, labels={"cardiomegaly": state(it)}) for it in records(40, 1000)])


def test_readers_get_the_new_suggestions_while_all_else_shows_the_last_round(lab, meanwhile):
    lab.add([Record(f"R{n}", f"The lungs are clear. Study {n}.") for n in range(70)])
    run(lab)
    teach_that_clear_lungs_mean_cardiomegaly(lab)
    before = exported(lab, "predictions")

    def read(job):
        lab.project.refresh_from_db()
        assert job.message == learning_round.QUEUED_EARLY
        assert job.round.predictions.count() < 110
        assert (lab.project.current_round.number, exported(lab, "predictions")) == (1, before)
        job.round.items.update(blind=False)
        seat = seats.take_next(lab.rosa)
        assert seat.item.round == job.round
        assert tasks.prepare(seat.item, lab.rosa, seat).stated["cardiomegaly"] == "present"
        lab.answer(seat.item, lab.rosa, cardiomegaly="present")
        for page in ("", "rounds/", "reports/", "prevalence/"):
            assert lab.client(lab.ada).get(lab.url(page)).status_code == 200

    meanwhile.append(read)
    job = run(lab)

    assert job.message.startswith("Round 2 labelled 110 reports"), job.message
    assert Reading.objects.get().suggested.labels["cardiomegaly"] == "present"
    assert len([it for it in exported(lab, "queue") if it["reason"] != "review"]) == 5
    assert exported(lab, "predictions") != before


def test_a_reader_with_nothing_to_read_is_brought_the_batch(lab):
    lab.add(3)
    assert "load delay" not in lab.client(lab.rosa).get(lab.url("read/"), HTTP_HX_REQUEST="true").text
    rounds.launch(lab.project, RoundSettings())

    page = lab.client(lab.rosa).get(lab.url("read/"), HTTP_HX_REQUEST="true").text

    assert ("A round is under way" in page, 'hx-trigger="load delay:3s"' in page) == (True, True)


def test_the_last_rounds_doubts_bring_picks_from_shards_that_are_not_searched(lab):
    clear = [Record(f"R{n}", f"No effusion. Study {n}.") for n in range(160)]
    for at in (10, 70, 130):
        clear[at] = Record(f"doubtful-{at}", f"Possible effusion. Study {at}.")
    lab.add(clear)
    run(lab, size=0)

    run(lab, size=6)

    assert {it["id"] for it in exported(lab, "queue")} > {"doubtful-10", "doubtful-70", "doubtful-130"}


@pytest.mark.parametrize("then", ["another is launched", "it is tried again"])
def test_a_round_that_stops_after_its_queue_leaves_the_last_labels_and_loses_no_reading(lab, meanwhile, then):
    lab.add(90)
    run(lab)
    before = exported(lab, "predictions")
    meanwhile.append(jobs.cancel)

    job = run(lab, size=25)

    stopped = job.round
    assert (job.state, exported(lab, "predictions")) == ("cancelled", before)
    assert set(lab.project.items.filter(state="open").values_list("round", flat=True)) == {stopped.pk}
    assert "Readers keep the batch" in lab.client(lab.ada).get(job.get_absolute_url()).text
    stopped.items.filter(reason="audit").update(priority=-1)
    lab.read(lab.rosa)
    held = seats.take_next(lab.ben).item

    if then == "it is tried again":
        Job.objects.filter(pk=job.pk).update(state="waiting")
        assert lab.work() == job
    else:
        run(lab)

    assert lab.project.current_round.summary["scored"] == 90
    assert [it.number for it in lab.project.rounds.published()] == [1, 3]
    assert Prediction.objects.filter(round=stopped).count() == 25
    assert Prediction.objects.filter(round__number=1).count() == 90
    assert not stopped.model_folder.exists()
    assert lab.answer(held, lab.ben).item.round == stopped
    assert [it.round_number for it in automatic_labels.of_project(lab.project).read] == [2]
    for page in ("", "rounds/", "rounds/3/"):
        assert lab.client(lab.ada).get(lab.url(page)).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_a_withdrawal_takes_the_model_of_a_round_that_never_ended(lab, meanwhile):
    lab.add([*records(60), Record("theirs", "An effusion.", patient="P-7", labels={"effusion": "present"})])
    meanwhile.append(jobs.cancel)
    stopped = run(lab, size=5).round
    assert stopped.model_folder.exists() and "theirs" in stopped.training.report_ids

    withdrawing.withdraw(lab.project, "P-7")

    assert not stopped.model_folder.exists() and not Training.objects.exists()
    assert stopped.predictions.count() == stopped.items.filter(state="open").count() == 5
    job = run(lab)
    assert job.round.get_absolute_url() in lab.client(lab.ada).get(job.get_absolute_url()).text
