"""Gold follows from what people stated, each answer under the scheme that they saw."""

from functools import partial

import pytest

from annotator.models import Gold
from annotator.selectors.quality import pilot
from annotator.selectors.reading import own_readings
from annotator.services import scheme_edits
from annotator.services.project import projects, team
from annotator.services.reading import queue, seats
from mlcore.errors import Refusal
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db

FLAT = parse_scheme("name: flat\nlabels: [{key: a}, {key: b}, {key: grade, kind: choice, options: [1, 2]}]")
TREE = parse_scheme("""
name: tree
labels:
  - {key: lung}
  - {key: opacity, parent: lung}
  - {key: diffuse, parent: opacity}
  - {key: focal, parent: opacity}
  - {key: cyst, parent: lung}
""")


def edit(lab, key, parent=None):
    change = partial(scheme_edits.with_label, label={"key": key, "parent": parent})
    scheme_edits.save(lab.project, lab.project.version, change, None)


def gold():
    return Gold.objects.get().annotation.labels


def imported(lab, **labels):
    lab.add([Record("R", "Text.", labels=labels)])


@pytest.fixture
def flat():
    lab = Lab(scheme=FLAT)
    lab.queue([Record("R", "Text.")])
    lab.read(lab.rosa, a="present", grade="1")
    return lab


def test_a_moved_label_implies_nothing_of_earlier_answers(flat):
    edit(flat, "a", parent="b")
    edit(flat, "c")
    queue.queue_missing(flat.project, ["c"])

    flat.read(flat.ben, c="absent")

    assert gold() == {"a": "present", "b": "unmentioned", "grade": "1", "c": "absent"}


def test_nor_does_it_when_a_file_brings_another_label(flat):
    edit(flat, "a", parent="b")

    imported(flat, grade="2")

    assert gold() == {"a": "present", "b": "unmentioned", "grade": "2"}


def test_a_new_child_raises_the_parent_that_its_reader_saw(flat):
    edit(flat, "c", parent="b")
    queue.queue_missing(flat.project, ["c"])

    item = flat.read(flat.ben, c="present").item
    assert gold()["b"] == "present"

    flat.answer(item, flat.ben, c="absent")
    assert gold()["b"] == "unmentioned"


def test_a_removed_child_does_not_overrule_a_later_reading(flat):
    edit(flat, "a", parent="b")
    queue.request(flat.project, [Gold.objects.get().pk])
    flat.read(flat.rosa, a="present")
    scheme_edits.save(flat.project, flat.project.version, partial(scheme_edits.without_label, key="a"), None)
    queue.request(flat.project, [Gold.objects.get().pk])

    flat.read(flat.ben, b="absent")

    assert gold() == {"a": "present", "b": "absent"}


def test_a_choice_that_a_later_reader_empties_is_empty(flat):
    queue.request(flat.project, [Gold.objects.get().pk])

    flat.read(flat.ben)

    assert gold() == FLAT.defaults()


@pytest.mark.parametrize(
    "files", [[{"lung": "absent", "diffuse": "present"}], [{"lung": "absent"}, {"diffuse": "present"}]]
)
def test_a_denial_that_a_grandchild_overrules_holds_for_the_other_branches(files):
    lab = Lab(scheme=TREE)
    for labels in files:
        imported(lab, **labels)

    present = dict.fromkeys(["lung", "opacity", "diffuse"], "present")
    assert gold() == present | {"focal": "absent", "cyst": "absent"}


def test_a_file_that_corrects_a_reading_takes_back_only_what_that_implied():
    lab = Lab(scheme=TREE)
    lab.queue([Record("R", "Text.")])
    lab.read(lab.rosa, diffuse="present", lung="present")

    imported(lab, diffuse="absent")

    assert gold() == TREE.defaults() | {"diffuse": "absent", "lung": "present"}


def test_asking_for_two_readers_again_reopens_what_one_had_settled():
    lab = Lab(readers=2)
    lab.queue(2)
    item = lab.read(lab.rosa).item

    assert projects.configure(lab.project, {"readers_per_report": 1}) == 1
    read_once_as_asked = lab.read(lab.rosa).item
    projects.configure(lab.project, {"readers_per_report": 2})

    assert Gold.objects.get().report == read_once_as_asked.report
    assert seats.take_next(lab.ben).item == item


@pytest.mark.parametrize(("readers", "gold_reports"), [(1, 1), (2, 0)])
def test_a_pilot_whose_reader_leaves_keeps_to_the_projects_number_of_readers(readers, gold_reports):
    lab = Lab(readers=readers)
    lab.add(1)
    queue.add_pilot(lab.project, 1)
    lab.read(lab.rosa)

    assert team.set_roles(lab.ben, []) == Gold.objects.count() == gold_reports

    page = lab.client(lab.ada).get(lab.url("agreement/pilot/")).text
    assert "Read by everybody" not in page
    assert ("Read by one reader alone" if gold_reports else "Waiting for another reader") in page
    if not gold_reports:
        cleo = lab.enrol("cleo", "reader")
        assert not pilot.unstaffed(lab.project)
        lab.read(cleo)
        assert pilot.finished(lab.project).count() == 1


def test_a_half_read_report_is_reopened_even_if_a_new_label_has_been_read_on_it():
    lab = Lab(readers=2)
    lab.queue(1)
    item = lab.read(lab.rosa).item
    projects.configure(lab.project, {"readers_per_report": 1})
    queue.request(lab.project, [item.report_id], ["cardiomegaly"])
    lab.read(lab.rosa, cardiomegaly="present")

    projects.configure(lab.project, {"readers_per_report": 2})

    assert lab.read(lab.ben).item == item
    assert (Gold.objects.get().readers, Gold.objects.get().annotation.labels["cardiomegaly"]) == (
        ["ben", "rosa"],
        "present",
    )


def test_an_adjudicator_at_work_does_not_become_the_further_reader_that_is_asked_for():
    lab = Lab(readers=3)
    lab.queue(1)
    lab.read(lab.rosa, effusion="present")
    lab.read(lab.ben)
    projects.configure(lab.project, {"readers_per_report": 2})
    cleo = lab.enrol("cleo", "reader", "adjudicator")
    item = seats.take_next(cleo).item

    projects.configure(lab.project, {"readers_per_report": 3})

    assert lab.answer(item, cleo).kind == "adjudication"


def test_an_adjudicator_who_lost_the_role_neither_sees_nor_revises_the_decision():
    lab = Lab(readers=2)
    lab.queue(1)
    lab.read(lab.rosa, effusion="present")
    lab.read(lab.ben)
    item = lab.read(lab.judy, effusion="absent").item

    team.set_roles(lab.judy, ["reader"])

    with pytest.raises(Refusal, match="as an adjudicator"):
        lab.answer(item, lab.judy, effusion="present")
    page = lab.client(lab.judy).get(lab.url(f"read/{item.pk}/"), follow=True).text
    assert ("no longer have that role" in page, "rosa" in page) == (True, False)
    assert (own_readings.previous_item(lab.judy, None), gold()["effusion"]) == (None, "absent")
