from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Gold, QueueItem, Reading, Seat
from annotator.selectors import progress
from annotator.selectors.reading import backlog, own_readings, tasks
from annotator.services import scheme_edits
from annotator.services.archive import exclusions, importing
from annotator.services.project import projects, team
from annotator.services.reading import queue, readings, seats
from mlcore.annotation import Annotation
from mlcore.errors import Refusal
from mlcore.scheme import Label, Scheme, builtin_names, load_scheme
from tests.support.lab import SCHEME, Lab


@pytest.fixture
def pair(db):
    """One report that wants two readings."""
    lab = Lab(readers=2)
    lab.queue(1)
    return lab


def let_holds_run_out():
    Seat.objects.filter(held_until__isnull=False).update(held_until=timezone.now() - timedelta(seconds=1))


def test_one_reading_makes_gold_with_what_it_implies(lab):
    lab.queue(1)

    lab.read(lab.rosa, effusion="present", side="left")

    gold = Gold.objects.get()
    assert (gold.source, gold.readers) == ("reading", ["rosa"])
    assert gold.annotation.labels == SCHEME.defaults() | {
        "pleural": "present",
        "effusion": "present",
        "surgery": "present",
        "side": "left",
    }


def test_a_report_read_by_one_of_two_goes_to_one_other_reader_and_no_third(pair):
    cleo = pair.enrol("cleo", "reader")
    item = pair.read(pair.rosa).item

    assert not Gold.objects.exists()
    assert seats.take_next(pair.rosa) is None
    assert seats.take_next(pair.ben).item == item
    assert seats.take_next(cleo) is None


def test_agreement_makes_gold(pair):
    pair.read(pair.rosa, effusion="present")
    pair.read(pair.ben, effusion="present", pleural="present")

    gold = Gold.objects.get()
    assert (gold.source, gold.readers) == ("consensus", ["ben", "rosa"])


def test_disagreement_waits_for_an_adjudicator(pair):
    pair.read(pair.rosa, effusion="present")
    pair.read(pair.ben, effusion="uncertain")
    assert not Gold.objects.exists()
    assert seats.take_next(pair.enrol("cleo", "reader")) is None

    pair.read(pair.judy, effusion="uncertain")

    gold = Gold.objects.get()
    assert (gold.source, gold.annotation.labels["effusion"]) == ("adjudication", "uncertain")
    assert gold.readers == ["ben", "judy", "rosa"]


def test_in_a_team_of_three_nobody_adjudicates_their_own_case(pair):
    rosa, ben, judy = (pair.enrol(name, "reader", "adjudicator") for name in ("rosa", "ben", "judy"))
    pair.read(rosa, effusion="present")
    pair.read(judy, effusion="absent")

    assert seats.take_next(rosa) is None
    assert seats.take_next(judy) is None
    assert seats.take_next(ben).adjudicates


def test_a_dispute_that_nobody_is_free_to_decide_is_counted(pair):
    judy = pair.enrol("judy", "reader")
    pair.read(pair.rosa, effusion="present")
    pair.read(judy)

    assert progress.of_project(pair.project).stuck == 1
    pair.enrol("ben", "adjudicator")
    assert progress.of_project(pair.project).stuck == 0


def test_a_revision_can_open_a_dispute_and_close_it_again(pair):
    item = pair.read(pair.rosa).item
    pair.read(pair.ben)

    pair.answer(item, pair.ben, effusion="present")
    assert not Gold.objects.exists()
    pair.answer(item, pair.rosa, effusion="present")

    assert Gold.objects.get().annotation.labels["effusion"] == "present"
    assert Reading.objects.count() == 4
    assert seats.take_next(pair.judy) is None


def test_a_revision_does_not_overrule_the_adjudicator(pair):
    item = pair.read(pair.rosa, effusion="present").item
    pair.read(pair.ben)
    pair.read(pair.judy, effusion="absent")

    pair.answer(item, pair.ben, effusion="present")

    assert Gold.objects.get().annotation.labels["effusion"] == "absent"


def test_only_a_share_of_reports_gets_two_readers(lab):
    lab.queue(200)
    begun = seats.take_next(lab.rosa).item

    projects.configure(lab.project, {"readers_per_report": 2, "overlap_percent": 25})

    assert 25 < Seat.objects.filter(number=2).count() < 75
    assert begun.seats.get(number=1).reader.username == "rosa"


def test_a_held_report_comes_free_and_the_late_reading_is_kept_but_not_counted(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    assert seats.take_next(lab.ben) is None
    assert backlog.outlook(lab.ben).held_by_others == 1

    let_holds_run_out()
    assert seats.take_next(lab.ben).item == item
    late = lab.answer(item, lab.rosa, effusion="absent")
    lab.answer(item, lab.ben, effusion="present")

    assert late.kind == "late"
    assert lab.answer(item, lab.rosa, effusion="absent") == late
    gold = Gold.objects.get()
    assert (gold.readers, gold.annotation.labels["effusion"]) == (["ben"], "present")


def test_a_reading_after_the_hold_counts_if_nobody_took_the_seat(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    let_holds_run_out()

    assert lab.answer(item, lab.rosa).kind == "reading"


def test_a_late_reader_does_not_slip_into_the_adjudicators_seat(pair):
    judy = pair.enrol("judy", "reader")
    item = seats.take_next(judy).item
    let_holds_run_out()
    pair.read(pair.rosa, effusion="present")
    pair.read(pair.ben)

    assert pair.answer(item, judy).kind == "late"
    assert seats.take_next(judy) is None
    assert progress.of_project(pair.project).stuck == 1
    assert not Gold.objects.exists()


def test_a_reading_of_a_withdrawn_item_is_kept(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    queue.withdraw(lab.project.items.all())

    assert lab.answer(item, lab.rosa).kind == "late"
    assert not Gold.objects.exists()


def test_a_stale_tab_does_not_overwrite_the_first_save(lab):
    lab.queue(1)
    item = lab.read(lab.rosa, effusion="present").item

    with pytest.raises(readings.Conflict):
        readings.submit(
            item,
            lab.rosa,
            readings.Submission(lab.project.version, Annotation(SCHEME.defaults()), revision=0),
        )

    assert Gold.objects.get().annotation.labels["effusion"] == "present"


def test_a_skipped_report_goes_to_others_and_returns_on_request(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item

    seats.skip(item, lab.rosa)

    assert seats.take_next(lab.rosa) is None
    assert backlog.outlook(lab.rosa).skipped == 1
    assert backlog.available(lab.ben).get() == item
    seats.restore_skipped(lab.rosa)
    assert seats.take_next(lab.rosa).item == item


def test_going_back_walks_through_read_and_skipped_reports(lab):
    lab.queue(4)
    first = lab.read(lab.rosa).item
    second = seats.take_next(lab.rosa).item
    seats.skip(second, lab.rosa)
    third = lab.read(lab.rosa).item
    lab.answer(first, lab.rosa, effusion="present")

    walk = [seats.take_next(lab.rosa).item]
    while walk[-1]:
        walk.append(own_readings.previous_item(lab.rosa, walk[-1]))

    assert walk[1:] == [third, second, first, None]


def test_removing_a_reader_frees_their_report_and_keeps_their_gold(lab):
    lab.queue(2)
    lab.read(lab.rosa)
    held = seats.take_next(lab.rosa).item

    team.set_roles(lab.rosa, [])

    assert seats.take_next(lab.ben).item == held
    assert Gold.objects.get().readers == ["rosa"]


def test_the_last_admin_cannot_leave(lab):
    with pytest.raises(Refusal, match="needs an admin"):
        team.set_roles(lab.ada, ["reader"])


def test_every_reader_reads_the_pilot_first_and_one_who_leaves_does_not_block_it(lab):
    cleo = lab.enrol("cleo", "reader")
    lab.queue(1)
    lab.add(5)
    queue.add_pilot(lab.project, 1)

    first, second = lab.read(lab.rosa), lab.read(lab.ben)
    assert (first.item, first.item.reason, first.blind) == (second.item, "pilot", True)
    assert not Gold.objects.exists()
    team.set_roles(cleo, [])

    assert Gold.objects.get().source == "consensus"


def test_readings_under_two_scheme_versions_make_gold_of_what_both_were_asked(pair):
    pair.read(pair.rosa)
    scheme_edits.add_version(pair.project, Scheme(name="small", labels=[*SCHEME.labels, Label(key="nodule")]))

    pair.read(pair.ben, nodule="present")

    assert QueueItem.objects.get().state == "settled"
    assert Gold.objects.get().annotation.labels == SCHEME.defaults()


def test_the_stored_scheme_is_the_scheme_that_was_given(db):
    for scheme in [SCHEME, *map(load_scheme, builtin_names())]:
        stored = projects.create(scheme.name, scheme).scheme
        assert stored == scheme
        assert [label.states for label in stored.labels] == [label.states for label in scheme.labels]


def test_a_stale_page_cannot_store_a_state_that_the_label_has_lost(lab):
    lab.queue(1)
    item, old = seats.take_next(lab.rosa).item, lab.project.version
    scheme_edits.add_version(lab.project, Scheme(name="small", labels=[Label(key="effusion", kind="flag")]))

    with pytest.raises(Refusal, match="changed while this page was open"):
        readings.submit(item, lab.rosa, readings.Submission(old, Annotation({"effusion": "uncertain"})))


def test_revising_an_old_reading_does_not_overrule_a_later_adjudication(pair):
    first = pair.read(pair.rosa, effusion="present").item
    pair.read(pair.ben, effusion="present")
    queue.request(pair.project, [first.report_id])
    pair.read(pair.rosa, effusion="present")
    pair.read(pair.ben)
    pair.read(pair.judy, effusion="absent")

    pair.answer(first, pair.ben)
    pair.answer(first, pair.ben, effusion="present")

    gold = Gold.objects.get()
    assert (gold.source, gold.annotation.labels["effusion"]) == ("adjudication", "absent")
    assert tasks.prepare(first, pair.ben, None).superseded


def test_a_label_added_since_is_asked_neither_on_a_revision_nor_of_the_adjudicator(pair):
    item = pair.read(pair.rosa, effusion="present").item
    pair.read(pair.ben)
    scheme_edits.add_version(pair.project, Scheme(name="small", labels=[*SCHEME.labels, Label(key="nodule")]))

    opened = [
        tasks.prepare(item, pair.rosa, None),
        tasks.prepare(item, pair.judy, seats.take_next(pair.judy)),
    ]

    assert [task.version.scheme for task in opened] == [SCHEME, SCHEME]


def test_a_dispute_over_what_a_denial_implies_leaves_something_to_decide(pair):
    item = pair.read(pair.rosa, pleural="absent", effusion="present").item
    pair.read(pair.ben, effusion="present")

    assert tasks.prepare(item, pair.judy, seats.take_next(pair.judy)).undecided == {"pneumothorax"}


def test_a_ruling_on_answers_that_have_since_changed_is_refused(pair):
    item = pair.read(pair.rosa, effusion="present").item
    pair.read(pair.ben)
    task = tasks.prepare(item, pair.judy, seats.take_next(pair.judy))
    pair.answer(item, pair.ben, cardiomegaly="present")

    with pytest.raises(Refusal, match="has revised"):
        readings.submit(
            item, pair.judy, readings.Submission(task.version, Annotation({}), rules_on=task.rules_on)
        )


def test_asking_for_fewer_readers_settles_half_read_reports(pair):
    pair.read(pair.rosa)

    projects.configure(pair.project, {"readers_per_report": 1})

    assert Gold.objects.get().readers == ["rosa"]


def test_a_dispute_returns_when_its_report_is_restored_or_the_import_that_closed_it_is_taken_back(pair):
    report = pair.read(pair.rosa, effusion="present").item.report
    pair.read(pair.ben)

    exclusions.exclude(pair.project, [report.pk], "Wrong study")
    assert seats.take_next(pair.judy) is None
    exclusions.restore(pair.project, [report.pk])
    assert backlog.available(pair.judy).count() == 1

    pair.add([report.as_record({"effusion": "absent"})])
    assert seats.take_next(pair.judy) is None
    importing.take_back(pair.project.batches.latest("pk"))
    assert seats.take_next(pair.judy).adjudicates


def test_a_new_label_that_overrules_the_gold_above_it_is_a_contradiction(lab):
    lab.queue(1)
    report = lab.read(lab.rosa, pleural="absent").item.report
    scheme = Scheme(name="small", labels=[*SCHEME.labels, Label(key="plaque", parent="pleural")])
    scheme_edits.add_version(lab.project, scheme)
    queue.request(lab.project, [report.pk], ["plaque"])

    found = own_readings.clashes(scheme, seats.take_next(lab.ben).item, {"plaque": "present"})

    assert [(denied.key, label.key) for denied, label in found] == [("pleural", "plaque")]
