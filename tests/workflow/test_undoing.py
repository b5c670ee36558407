"""Taking back, restoring and cancelling return a project to where it was."""

import datetime
from dataclasses import replace
from functools import partial

import pytest

from annotator.models import Gold, Report
from annotator.selectors.patient_keys import deidentifier
from annotator.selectors.reading import backlog
from annotator.services import scheme_edits
from annotator.services.archive import exclusions, importing
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.reading import queue, seats
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.records import Edition, Record
from tests.promises.checks import state_of
from tests.support.lab import Lab, records

pytestmark = pytest.mark.django_db

PLAIN = Record("1", "Clear.")


def correct(lab, *given):
    return importing.store(lab.project, given, ["corrections.csv"], corrections=True)


def take_back_the_last(lab):
    importing.take_back(lab.project.batches.latest("pk"))


@pytest.mark.parametrize(
    "later",
    [
        replace(PLAIN, patient="Ward 4", site="North", date=datetime.date(2024, 1, 2), meta={"age": "70"}),
        replace(PLAIN, labels={"effusion": "absent"}),
        replace(PLAIN, labels={"effusion": "absent"}, split="test"),
        replace(PLAIN, split="test"),
        replace(PLAIN, text="Effusion."),
        replace(PLAIN, text="", edition=Edition.cancellation(None)),
    ],
)
def test_whatever_an_import_does_to_a_waiting_report_is_named_and_can_be_taken_back(lab, later):
    lab.queue([PLAIN])
    before = state_of(lab.project)

    outcome = correct(lab, later)
    assert state_of(lab.project) != before
    assert str(outcome).endswith(": 1.")
    assert outcome.stored_reports()

    take_back_the_last(lab)
    assert state_of(lab.project) == before


def test_a_wrong_patient_site_or_date_is_corrected_in_place_and_keeps_its_reading(lab):
    lab.queue([replace(PLAIN, patient="wrong", site="North", date=datetime.date(2024, 2, 1))])
    lab.read(lab.rosa)
    right = replace(PLAIN, patient="right", site="South", date=datetime.date(2024, 1, 2))
    with pytest.raises(Refusal, match="another patient"):
        lab.add([right])

    outcome = correct(lab, right)

    assert Gold.objects.get().report.as_record() == right
    assert "Stored reports with a corrected patient: 1." in str(outcome)
    with pytest.raises(Refusal, match="No report"):
        withdrawing.extent(lab.project, "wrong")


def test_a_patient_who_is_corrected_along_with_the_text_no_longer_takes_the_report_with_them(lab):
    lab.queue([replace(PLAIN, patient="wrong"), Record("2", "Theirs.", patient="wrong")])
    before = state_of(lab.project)
    right = replace(PLAIN, text="Effusion.", patient="right")

    assert "with a corrected patient: 1." in str(correct(lab, right))
    assert withdrawing.extent(lab.project, "wrong").reports == 1

    take_back_the_last(lab)
    assert state_of(lab.project) == before


def test_a_stored_report_that_turns_out_to_be_a_withdrawn_patients_is_named(lab):
    lab.add([PLAIN])
    lab.project.withdrawals.create(keys=[deidentifier().patient_key("gone")], report_count=1)

    assert "a patient who has withdrawn: 1." in str(lab.add([replace(PLAIN, patient="gone")]))


def test_reports_that_were_corrected_while_excluded_are_to_be_read_once_restored(lab):
    lab.queue(2)
    lab.read(lab.rosa)
    lab.add(1)
    exclusions.exclude(lab.project, Report.objects.values_list("pk", flat=True), "Unsigned")
    correct(lab, *(replace(it, text=f"{it.text} Signed.") for it in records(3)))
    assert not backlog.waiting(lab.project)

    exclusions.restore(lab.project, Report.objects.values_list("pk", flat=True))

    assert [lab.read(lab.rosa).item.report.external_id for _ in range(2)] == ["R0", "R1"]
    assert not backlog.waiting(lab.project)


def test_a_request_for_a_label_that_was_removed_meanwhile_does_not_return_with_its_report(lab):
    lab.add([replace(PLAIN, labels={"effusion": "absent"})])
    project, everything = lab.project, Report.objects.values_list("pk", flat=True)
    assert queue.queue_missing(project, ["cardiomegaly"]) == (1, 1)
    exclusions.exclude(project, everything, "Wrong study")
    scheme_edits.save(project, project.version, partial(scheme_edits.without_label, key="cardiomegaly"), None)

    exclusions.restore(project, everything)

    assert not backlog.waiting(project)


def test_a_further_column_that_differs_is_named_and_stays(lab):
    lab.add([replace(PLAIN, meta={"ward": "A"})])

    outcome = lab.add([replace(PLAIN, meta={"ward": "B", "age": "70"})])

    assert (Report.objects.get().meta, outcome.differing) == ({"ward": "A", "age": "70"}, ["1"])


def test_imports_that_changed_one_report_are_taken_back_in_turn(lab):
    lab.add([PLAIN])
    correct(lab, replace(PLAIN, site="North"))
    first = lab.project.batches.latest("pk")
    correct(lab, replace(PLAIN, site="South"))

    with pytest.raises(Refusal, match="Take that import back first"):
        importing.take_back(first)


def test_a_correction_can_go_back_to_the_first_text_but_an_old_file_does_not(lab):
    lab.add([PLAIN])
    correct(lab, replace(PLAIN, text="Effusion."))

    assert "Already there: 0" in (outcome := str(lab.add([PLAIN])))
    assert "older than the stored text: 1" in outcome
    assert correct(lab, PLAIN).corrected == 1
    assert Report.objects.current().get().text == PLAIN.text


def test_gold_that_is_sent_again_leaves_a_request_to_read_it_waiting(lab):
    gold = replace(PLAIN, labels={"effusion": "absent"})
    lab.queue([gold])

    lab.add([gold])

    assert backlog.waiting(lab.project).count() == 1


def test_restored_reports_get_their_places_and_a_pilots_readers_back():
    lab = Lab(evaluation_size=2)
    lab.add(12)
    queue.add_pilot(lab.project, 2)
    lab.read(lab.rosa)
    rounds.launch(lab.project, RoundSettings(size=3))
    lab.work()
    before, everything = state_of(lab.project), Report.objects.values_list("pk", flat=True)

    exclusions.exclude(lab.project, everything, "Wrong study")
    assert not backlog.waiting(lab.project)
    exclusions.restore(lab.project, everything)

    assert state_of(lab.project) == before
    assert len(before["queue"]) == 7


def test_a_reading_that_an_exclusion_made_late_is_offered_again_with_its_report(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    exclusions.exclude(lab.project, [item.report_id], "Wrong study")
    assert lab.answer(item, lab.rosa, effusion="present").kind == "late"

    exclusions.restore(lab.project, [item.report_id])

    assert lab.read(lab.rosa, effusion="present").kind == "reading"
    assert Gold.objects.get().annotation.labels["effusion"] == "present"


def test_going_back_to_a_model_pins_it_only_once_its_round_is_published(lab):
    lab.add(records(6))
    rounds.launch(lab.project, RoundSettings(size=1))
    first = lab.work().round

    jobs.cancel(rounds.pin(lab.project, first))
    lab.work()
    assert lab.project.pinned_round is None

    rounds.pin(lab.project, first)
    assert (lab.work().round.model_id, lab.project.pinned_round) == (first.model_id, first)


def test_a_cancelled_report_that_an_admin_restored_stays_so_when_its_correction_is_taken_back(lab):
    lab.add([PLAIN])
    lab.add([replace(PLAIN, text="", edition=Edition.cancellation(None))])
    exclusions.restore(lab.project, Report.objects.values_list("pk", flat=True))
    before = state_of(lab.project)

    assert correct(lab, replace(PLAIN, text="Effusion.")).corrected == 1
    take_back_the_last(lab)

    assert state_of(lab.project) == before
