"""The evaluation set through the database: what may join it, and that nothing of it reaches a round."""

from dataclasses import replace

import numpy as np
import pytest

from annotator.models import Gold, Job, QueueItem, RaisedChance, Reason
from annotator.selectors.reading import backlog, suggestions
from annotator.services.learning import enlargement, rounds
from annotator.services.reading import queue
from mlcore.errors import Refusal
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.records import TEST, TRAIN, Record
from mlcore.scheme import build_scheme
from mlcore.synthetic import chest_xray_reports
from tests.support.lab import Lab, records

# A few of the built-in labels, each with its name as its only term, so that the model has something to learn.
KEYS = ("effusion", "cardiomegaly", "atelectasis")
CHEST = build_scheme({"name": "chest", "labels": [{"key": key, "terms": [key]} for key in KEYS]})
REPORTS = [
    replace(one, patient=f"p{n}", split=TRAIN, labels={key: one.labels[key] for key in KEYS})
    for n, one in enumerate(chest_xray_reports(260, 1, distinct=True))
]
HELD_OUT, GOLD, POOL = [replace(one, split=TEST) for one in REPORTS[:30]], REPORTS[30:110], REPORTS[110:200]


def unread(reports):
    return [replace(one, labels=None) for one in reports]


def run(lab, **settings):
    rounds.launch(lab.project, RoundSettings(**settings))
    job = lab.work()
    assert job.state == Job.State.DONE, job.message
    return lab.project.current_round


def kin(held_out, texts):
    """For each evaluation report, another of its patient and a copy of its text. Half of them have gold."""
    made = []
    for n, (one, other) in enumerate(zip(held_out, texts, strict=True)):
        labels = one.labels if n % 2 else None
        made.append(Record(f"patient-{n}", other.text, one.site, one.patient, labels=labels))
        made.append(Record(f"copy-{n}", one.text, one.site, f"stranger-{n}", labels=labels))
    return made


def outcome(name, held_out, related, settings):
    """All that two rounds make of the reports that have nothing to do with the evaluation set."""
    lab = Lab(name, CHEST)
    lab.add([*GOLD[:50], *unread(POOL), *held_out, *related])
    run(lab, **settings)
    lab.add(GOLD[50:])
    round_ = run(lab, **settings)
    training = round_.training
    ours = round_.predictions.filter(report__external_id__in=[one.id for one in GOLD + POOL]).order_by(
        "report"
    )
    return {
        "trained": training.report_ids,
        "tuned": training.out_of_fold,
        "terms": training.suggested_terms,
        # Its reach is a primary key, which no two projects share.
        "summary": round_.summary | {"gold": None, "reach": None},
        "queue": list(round_.items.order_by("priority").values_list("report__external_id", "reason")),
        "automatic": sorted(
            round_.predictions.filter(automatic=True).values_list("report__external_id", flat=True)
        ),
        "predictions": [
            (states, bytes(odds)) for states, odds in ours.values_list("states", "probabilities")
        ],
    }


def scrambled(reports):
    return [replace(one, labels=one.labels and dict.fromkeys(KEYS, "present")) for one in reports]


@pytest.mark.parametrize("recipe", ["rules-then-gold", "gold-then-auto"])
def test_nothing_about_the_evaluation_set_or_its_kin_changes_a_round(db, recipe):
    settings = {"size": 25, "recipe": recipe}
    related = kin(HELD_OUT, REPORTS[200:230])
    reworded = [replace(one, text=other.text) for one, other in zip(HELD_OUT, REPORTS[230:], strict=True)]

    first = outcome("first", HELD_OUT, related, settings)
    other_gold = outcome("gold", scrambled(HELD_OUT), scrambled(related), settings)
    other_texts = outcome("texts", reworded, kin(reworded, REPORTS[229:199:-1]), settings)

    assert set(first["trained"]) == set(first["tuned"]) == {one.id for one in GOLD}
    assert len(first["queue"]) >= 25
    assert other_gold == first
    assert other_texts == first


def test_the_same_comparison_notices_a_change_to_training_gold(db):
    plain = [replace(one, split=TRAIN) for one in HELD_OUT]

    first, second = outcome("first", plain, [], {}), outcome("second", scrambled(plain), [], {})

    assert first["predictions"] != second["predictions"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_round_that_may_queue_everything_leaves_the_evaluation_sets_kin_alone(db, strategy):
    lab = Lab("chest", CHEST)
    lab.add([*GOLD[:20], *unread(POOL[:20] + HELD_OUT), *kin(HELD_OUT, REPORTS[200:230])])

    round_ = run(lab, size=1000, strategy=strategy)

    picked = round_.items.exclude(reason=Reason.REVIEW).values_list("report__external_id", flat=True)
    automatic = round_.predictions.filter(automatic=True).values_list("report__external_id", flat=True)
    assert set(picked) == {one.id for one in POOL[:20]} >= set(automatic)


@pytest.fixture
def drawn(db):
    lab = Lab(evaluation_size=20)
    lab.add([*records(200), *(Record(f"rare-{n}", f"Bilateral lobectomy. Case {n}.") for n in range(6))])
    run(lab, size=0)
    return lab


def held_out(lab):
    return set(lab.project.reports.filter(split=TEST).values_list("external_id", flat=True))


def test_enlarging_queues_rare_findings_blind_and_raises_their_chance(drawn):
    project, before = drawn.project, held_out(drawn)

    assert enlargement.enlarge(project, 30, from_size=20) == 30

    assert held_out(drawn) > before | {f"rare-{n}" for n in range(4)}
    items = backlog.waiting(project).filter(reason=Reason.EVALUATION, blind=True)
    assert set(items.values_list("report__external_id", flat=True)) == held_out(drawn)
    chances = np.array(project.reports.filter(split=TEST).values_list("evaluation_chance", flat=True))
    assert chances.min() > 20 / 206
    assert (1 / chances).sum() == pytest.approx(206, rel=0.15)
    assert not project.current_round.predictions.filter(report__split=TEST, automatic=True).exists()


def test_a_plain_enlargement_gives_every_report_the_same_chance(drawn):
    enlargement.enlarge(drawn.project, 30, from_size=20, stratified=False)

    assert list(drawn.project.reports.values_list("evaluation_chance", flat=True)) == pytest.approx(
        [50 / 206] * 206
    )


def test_an_enlargement_cut_short_has_weighed_the_set_and_the_next_catches_up(drawn, monkeypatch):
    reports = drawn.project.reports.values_list("evaluation_chance", flat=True)
    with monkeypatch.context() as killed:
        killed.setattr("annotator.services.learning.chances.store_noted", lambda: None)
        enlargement.enlarge(drawn.project, 30, from_size=20, stratified=False)
    assert list(reports.filter(split=TEST)) == pytest.approx([50 / 206] * 50)

    enlargement.enlarge(drawn.project, 10, from_size=50, stratified=False)

    assert list(reports) == pytest.approx([60 / 206] * 206)
    assert not RaisedChance.objects.exists()


def test_enlarging_takes_nothing_that_gold_has_touched_and_queues_nothing_read(drawn):
    project, rules = drawn.project, suggestions.labeler(drawn.project.version.pk)
    drawn.read(drawn.rosa)
    gold = [
        Record(name, f"Effusion {name}.", patient=name, labels=rules.label("Effusion.").labels)
        for name in ("gold", "undone")
    ]
    others = [
        Record("patient", "Another study.", patient="gold"),
        Record("copy", "Effusion gold."),
        Record("queued", "Waits."),
        Record("excluded", "No report."),
    ]
    drawn.add(gold + others)
    project.reports.filter(external_id__in=[one.id for one in others]).update(split=TRAIN)
    run(drawn, size=0)
    Gold.objects.filter(report__external_id="undone").delete()
    queue.request(project, [project.reports.get(external_id="queued").pk])
    project.reports.filter(external_id="excluded").update(exclusion="Not a report")

    enlargement.enlarge(project, 1000, from_size=enlargement.size_of(project))

    assert set(project.reports.filter(split=TRAIN).values_list("external_id", flat=True)) == {
        one.id for one in gold + others
    }
    assert not project.items.filter(state=QueueItem.State.OPEN, report__gold__isnull=False).exists()
    with pytest.raises(Refusal, match="Import more"):
        enlargement.enlarge(project, 1, from_size=enlargement.size_of(project))


def test_a_form_sent_twice_draws_once_and_a_bad_number_draws_nothing(drawn):
    client = drawn.client(drawn.ada)

    for count in ("0", "many", "10", "10"):
        client.post(drawn.url("evaluation/set/enlarge/"), {"count": count, "from_size": 20})

    assert len(held_out(drawn)) == 30


def test_enlarging_needs_a_finished_round(lab):
    lab.add(20)
    with pytest.raises(Refusal, match="Run a round first"):
        enlargement.enlarge(lab.project, 5, from_size=0)
    run(lab, size=0)
    rounds.launch(lab.project, RoundSettings())
    with pytest.raises(Refusal, match="under way"):
        enlargement.enlarge(lab.project, 5, from_size=0)
