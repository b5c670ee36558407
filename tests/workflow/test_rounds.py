from dataclasses import replace

import pytest

from annotator.jobs import learning_round, performing
from annotator.models import Gold, Job, Prediction, QueueItem
from annotator.selectors.export import exports
from annotator.selectors.reading import backlog
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.project import projects
from annotator.services.reading import queue, seats
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from tests.support.lab import Lab, records

pytestmark = pytest.mark.django_db


def run(lab, **settings):
    rounds.launch(lab.project, RoundSettings(**{"size": 6} | settings))
    return lab.work()


def exported(lab, what):
    return list(exports.EXPORTS[what](lab.project, lab.project.reports.included()))


def published(lab):
    return lab.project.current_round_id, exported(lab, "queue"), exported(lab, "predictions")


def test_a_first_round_labels_every_report_and_queues_the_size_asked(lab):
    lab.add(40)

    job = run(lab)

    assert job.state == "done", job.message
    predictions = exported(lab, "predictions")
    assert len(predictions) == 40
    assert predictions[0]["labels"]["effusion"] == "present"
    assert predictions[0]["evidence"]["effusion"] == [(11, 19)]
    assert sum(predictions[0]["probabilities"]["effusion"].values()) == pytest.approx(1, abs=0.01)
    assert len(exported(lab, "queue")) == 6
    assert exported(lab, "gold") == []


def test_reports_that_no_round_has_scored_get_the_rules_labels(lab):
    lab.add(2)

    assert [row["labels"]["cardiomegaly"] for row in exported(lab, "predictions")] == [
        "unmentioned",
        "present",
    ]
    assert exported(lab, "auto") == []


def test_automatic_labels_never_leave_as_gold(lab):
    lab.add(60)
    run(lab)

    automatic = exported(lab, "auto")
    assert automatic
    assert {row["source"] for row in automatic} == {"automatic"}
    assert not Gold.objects.exists()


def test_evaluation_reports_come_on_top_and_alternate_with_the_picks():
    lab = Lab(evaluation_size=3)
    lab.add(40)
    run(lab)

    assert [row["reason"] == "evaluation" for row in exported(lab, "queue")] == [False, True] * 3 + [
        False
    ] * 3


def test_a_round_replaces_the_unclaimed_picks_and_keeps_the_claimed_one(lab):
    lab.add(40)
    run(lab)
    read = lab.read(lab.rosa).item
    held = seats.take_next(lab.rosa).item

    run(lab, size=4, seed=1)

    waiting = list(backlog.waiting(lab.project))
    assert held in waiting
    assert [item.round.number for item in waiting if item != held] == [2] * 4
    assert read.report_id not in {item.report_id for item in waiting}


def test_a_share_of_the_doubtful_picks_is_blind(lab):
    projects.configure(lab.project, {"hidden_percent": 50})
    lab.add(60)
    run(lab, size=20)

    doubtful = lab.project.items.filter(reason__in=QueueItem.DOUBTFUL)
    assert doubtful.filter(blind=True).count() == doubtful.count() // 2 > 0


def test_a_round_that_fails_while_publishing_changes_nothing_and_runs_again(lab, monkeypatch):
    lab.add(40)
    run(lab)
    before = published(lab)

    with monkeypatch.context() as broken:
        broken.setattr(queue, "mix_in_evaluation", lambda project: {}["Small left effusion"])
        failed = run(lab, seed=1)

    assert (failed.state, "KeyError" in failed.message, "effusion" in failed.message) == (
        "failed",
        True,
        False,
    )
    assert published(lab) == before
    assert run(lab, seed=1).state == "done"
    assert list(lab.project.rounds.values_list("number", flat=True).order_by("number")) == [1, 2]


def test_a_round_cancelled_at_the_last_moment_publishes_nothing(lab, monkeypatch):
    lab.add(40)
    run(lab)
    before = published(lab)
    make_items = learning_round._queue_items
    monkeypatch.setattr(
        learning_round,
        "_queue_items",
        lambda round_, *rest: jobs.cancel(round_.job) or make_items(round_, *rest),
    )

    assert run(lab, seed=1).state == "cancelled"
    assert published(lab) == before


def test_an_encoder_that_cannot_be_loaded_fails_the_job_with_its_name(lab, tmp_path):
    lab.add(20)

    job = run(lab, learner="transformer", encoder=str(tmp_path))

    assert job.state == "failed"
    assert str(tmp_path) in job.message


def test_one_round_at_a_time_and_one_claim_a_job(lab):
    lab.add(5)
    job = rounds.launch(lab.project, RoundSettings())

    assert rounds.launch(lab.project, RoundSettings()) == job
    with pytest.raises(Refusal, match="already under way"):
        rounds.launch(lab.project, RoundSettings(seed=1))
    assert [jobs.claim(job), jobs.claim(job)] == [True, False]


def test_a_round_needs_reports(lab):
    with pytest.raises(Refusal, match="Import some first"):
        rounds.launch(lab.project, RoundSettings())


def test_old_rounds_keep_only_the_evaluation_sets_predictions():
    lab = Lab(evaluation_size=4)
    lab.add(30)
    for seed in range(3):
        run(lab, seed=seed)

    assert [Prediction.objects.filter(round__number=number).count() for number in (1, 2, 3)] == [4, 30, 30]


def test_going_back_to_a_model_restores_its_labels_until_it_is_unpinned(lab):
    def cardiomegaly():
        return exported(lab, "predictions")[-4]["labels"]["cardiomegaly"]

    lab.add(100)
    run(lab)
    first = lab.project.current_round
    lab.add([replace(record, labels={"cardiomegaly": "unmentioned"}) for record in records(80)])
    run(lab)
    assert cardiomegaly() == "unmentioned"

    rounds.pin(lab.project, first)
    lab.work()
    assert (cardiomegaly(), lab.project.current_round.model_folder) == ("present", first.model_folder)

    rounds.unpin(lab.project)
    run(lab)
    assert cardiomegaly() == "unmentioned"


def test_a_round_starts_by_itself_after_enough_readings(lab):
    lab.add(40)
    run(lab)
    projects.configure(lab.project, {"auto_round_every": 2})

    launched = []
    for _ in range(3):
        lab.read(lab.rosa)
        rounds.launch_if_due(lab.project)
        launched.append(Job.objects.filter(state="waiting").count())

    assert launched == [0, 1, 1]
    assert Job.objects.get(state="waiting").params["size"] == 6


def test_every_kind_of_job_has_a_performer():
    assert all(callable(performing.import_string(performing.PERFORMERS[kind])) for kind in Job.Kind)
