"""Rounds over archives larger than the sample, which is made small here. tests/system has real workers."""

import os
from contextlib import nullcontext
from dataclasses import replace

import pytest

from annotator.jobs import performing
from annotator.models import Prediction, Shard
from annotator.runtime import cores
from annotator.selectors import round_sample
from annotator.services.background import job_files, jobs, shards
from annotator.services.learning import rounds
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_ct_reports, ultrasound_reports
from tests.support.lab import Lab, records
from tests.workflow.test_rounds import exported, published, run

pytestmark = pytest.mark.django_db


@pytest.fixture
def shrink(monkeypatch):
    def to(sample):
        monkeypatch.setattr(round_sample, "SAMPLE", sample)
        monkeypatch.setattr(round_sample, "_SAMPLED_PER_PICK", 1)
        monkeypatch.setattr(shards, "REPORTS_PER_SHARD", 25)

    return to


def test_shards_give_each_report_the_labels_and_entities_that_one_pass_gives(shrink):
    for lab, reports in [
        (Lab(), [replace(it, labels={"cardiomegaly": "unmentioned"}) for it in records(110)]),
        (Lab("entities", load_scheme("radiology-entities-es")), ultrasound_reports(110)),
    ]:
        lab.add(reports[:40] + [replace(it, labels=None, spans=None) for it in reports[40:]])
        shrink(1000)
        run(lab)
        rounds.pin(lab.project, lab.project.current_round)
        lab.work()
        whole = exported(lab, "predictions")
        shrink(10)

        job = run(lab)

        assert job.message.startswith("Round 3 labelled 110 reports"), job.message
        assert exported(lab, "predictions") == whole
        assert len([row for row in exported(lab, "queue") if row["reason"] != "review"]) == 6
        assert not (Shard.objects.exists() or job.folder.exists())


def test_the_one_doubtful_report_is_found_outside_the_sample(lab, shrink):
    shrink(5)
    clear = [Record(f"R{n}", f"No effusion. Study {n}.") for n in range(200)]
    lab.add([*clear[:150], Record("doubtful", "Possible effusion."), *clear[150:]])

    run(lab, size=2)

    assert "doubtful" in [row["id"] for row in exported(lab, "queue")]
    assert len(exported(lab, "auto")) == 199


def test_the_evaluation_sets_patients_and_copies_and_queued_texts_stay_out(lab, shrink):
    shrink(10)
    doubtful = "Possible effusion."
    lab.queue([Record("queued", "Possible pneumothorax.")])
    lab.add([Record("test", doubtful, patient="kept apart", labels={"effusion": "absent"}, split=TEST)])
    lab.add([Record("copy-read", doubtful, labels={"effusion": "present"})])
    lab.add([Record(f"copy-{n}", doubtful) for n in range(30)])
    lab.add([Record(f"same-{n}", f"No effusion. Study {n}.", patient="kept apart") for n in range(30)])
    lab.add([Record(f"again-{n}", "Possible pneumothorax.") for n in range(30)])
    lab.add([Record(f"free-{n}", f"No pneumothorax. Study {n}.") for n in range(30)])

    run(lab, size=20)

    def kinds(what):
        return {row["id"].split("-")[0] for row in exported(lab, what)}

    assert (kinds("queue"), kinds("auto")) == ({"queued", "free"}, {"free"})
    assert len(exported(lab, "queue")) == 21
    assert lab.project.current_round.training.report_ids == []


def test_a_batch_at_random_is_full_although_the_sample_holds_few_that_may_be_picked(lab, shrink):
    shrink(10)
    lab.add([Record(f"same-{n}", "Normal.") for n in range(150)] + records(12))

    run(lab, size=10, strategy="random")

    assert [row["reason"] for row in exported(lab, "queue")] == ["random"] * 10


@pytest.mark.parametrize("meanwhile", ["a helper does the rest", "a helper dies", "it is cancelled"])
def test_between_two_shards(lab, shrink, monkeypatch, meanwhile):
    shrink(10)
    lab.add(100)
    run(lab)
    rounds.pin(lab.project, lab.project.current_round)
    lab.work()
    before, claim = published(lab), shards._claim

    def claim_then_interfere(job):
        monkeypatch.setattr(shards, "_claim", claim)
        shard = claim(job)
        {
            "a helper does the rest": performing.help_with,
            "a helper dies": claim,
            "it is cancelled": jobs.cancel,
        }[meanwhile](job)
        return shard

    monkeypatch.setattr(shards, "_claim", claim_then_interfere)
    job = run(lab, seed=1)

    assert job.state == ("cancelled" if meanwhile == "it is cancelled" else "done")
    assert published(lab)[1:] == before[1:]
    assert run(lab, seed=1).state == "done"
    assert Prediction.objects.filter(round=lab.project.current_round).count() == 100
    assert not Shard.objects.exists()


@pytest.mark.parametrize("strategy", ["mammobert", "random"])
def test_a_round_that_is_asked_to_queue_nothing_still_labels_every_report(lab, shrink, strategy):
    shrink(10)
    lab.add(30)

    assert run(lab, size=0, strategy=strategy).message.startswith("Round 1 labelled 30 reports")
    assert exported(lab, "queue") == []


@pytest.mark.parametrize(
    ("dealt", "learner", "helpers"),
    [(7, "linear", 0), (8, "linear", 1), (99, "linear", 2), (99, "transformer", 0)],
)
def test_spare_cores_join_only_a_large_linear_round(lab, settings, monkeypatch, dealt, learner, helpers):
    started, settings.CORES = [], 3
    monkeypatch.setattr(cores, "child", lambda *arguments: nullcontext(started.append(arguments)))
    lab.add(1)
    job = rounds.launch(lab.project, RoundSettings(learner=learner))
    jobs.claim(job)
    shards.deal_out(job, [[1]] * dealt)

    with cores.SpareCores(job) as spare:
        spare.use()
        spare.use()

    assert started == [("perform_job", str(job.pk), "--shards")] * helpers


def test_housekeeping_leaves_the_files_of_a_round_that_runs_for_days(lab):
    lab.add(2)
    job = rounds.launch(lab.project, RoundSettings())
    jobs.claim(job)
    job.folder.mkdir(parents=True)
    os.utime(job.folder, (0, 0))

    job_files.remove_old_files()
    assert job.folder.exists()
    jobs.cancel(job)
    job_files.remove_old_files()
    assert not job.folder.exists()


def test_shards_and_a_pinned_model_give_the_findings_that_one_pass_gives(shrink):
    lab, reports = Lab("ct", load_scheme("chest-ct-en")), chest_ct_reports(70)
    lab.add(reports[:15] + [replace(it, labels=None, findings=None) for it in reports[15:]])
    run(lab)
    whole = [it["findings"] for it in exported(lab, "predictions")]
    shrink(10)

    rounds.pin(lab.project, lab.project.current_round)

    assert lab.work().state == "done"
    assert any(whole)
    assert [it["findings"] for it in exported(lab, "predictions")] == whole
