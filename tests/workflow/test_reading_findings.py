"""Findings and numbers, from a suggestion through readings to gold."""

from dataclasses import replace

import pytest

from annotator.models import Gold, QueueItem, Reading
from annotator.selectors.reading import tasks
from annotator.services import scheme_edits
from annotator.services.project import tokens
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation, Finding
from mlcore.errors import Refusal
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import parse_scheme
from tests.support.double_reading import let_holds_run_out
from tests.support.findings import CT, CT_YAML, nodule, predict, read
from tests.support.http import TaskForm
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db
TEXT = "Right nodule, 9 mm. Left nodule, 4 mm. LVEF 55%."
RIGHT, LEFT = nodule(ranges=[(6, 12)], side="right", size=9), nodule(ranges=[(25, 31)], side="left", size=4)


def lab_with(**options):
    lab = Lab(scheme=CT, **options)
    lab.queue([Record("R", TEXT)])
    return lab


def gold():
    return Gold.objects.get().annotation


def edit(lab, old, new):
    scheme_edits.save(
        lab.project, lab.project.version, lambda _: parse_scheme(CT_YAML.replace(old, new)), None
    )
    lab.project.refresh_from_db()
    for member in (lab.rosa, lab.ben, lab.judy):
        member.project = lab.project


def task_of(member):
    seat = seats.take_next(member)
    return tasks.prepare(seat.item, member, seat)


@pytest.fixture
def call(client):
    def post(member, path, **body):
        headers = {"Authorization": f"Bearer {tokens.issue(member.user, 'test')}"}
        return client.post(f"/api/v1/{path}", body, content_type="application/json", headers=headers)

    return post


def test_revising_the_labels_alone_keeps_the_findings_that_still_fit():
    lab = lab_with()
    item = read(lab, lab.rosa, RIGHT, LEFT, lvef="55").item
    assert gold().findings == (RIGHT, LEFT)

    lab.answer(item, lab.rosa, nodule="uncertain", effusion="present")

    hedged = [replace(it, state="uncertain") for it in (RIGHT, LEFT)]
    assert gold().findings == (*hedged, Finding("effusion", asked=frozenset()))
    assert lab.answer(item, lab.rosa, nodule="uncertain", effusion="present").revision == 2


def test_one_differing_detail_is_a_dispute_with_both_versions_side_by_side():
    lab, larger = lab_with(readers=2), replace(LEFT, details={"side": "left", "size": 5})
    read(lab, lab.rosa, RIGHT, LEFT)
    item = read(lab, lab.ben, replace(RIGHT, ranges=()), larger).item

    task = task_of(lab.judy)
    assert (task.findings, task.doubts) == ((RIGHT,), ["nodule"])
    assert [[(it.reader, it.finding) for it in each.sides] for each in task.disputed_findings] == [
        [("ben", larger), ("rosa", LEFT)]
    ]
    with pytest.raises(Refusal, match="differ on the findings of 'nodule'"):
        lab.answer(item, lab.judy, nodule="present")
    read(lab, lab.judy, RIGHT, larger)
    assert gold().findings == (RIGHT, larger)


def test_an_adjudicator_of_a_number_keeps_the_agreed_findings():
    lab = lab_with(readers=2)
    read(lab, lab.rosa, RIGHT, lvef="55")
    read(lab, lab.ben, RIGHT, lvef="50")

    lab.read(lab.judy, nodule="present", lvef="55")

    assert (gold().findings, gold().labels["lvef"]) == ((RIGHT,), "55")


def test_a_request_for_one_label_leaves_the_other_findings():
    lab = lab_with()
    item = read(lab, lab.rosa, RIGHT).item
    lab.project.items.create(report=item.report, reason="new_label", only_labels=["effusion"]).seats.create(
        number=1
    )
    effusion = Finding("effusion", details={"side": "left"})

    assert task_of(lab.ben).findings == ()
    with pytest.raises(Refusal, match="not read for findings of 'nodule'"):
        read(lab, lab.ben, LEFT)
    read(lab, lab.ben, effusion)

    assert [it.content for it in gold().findings] == [RIGHT.content, effusion.content]


def test_imported_gold_is_the_start_and_takes_the_rules_words():
    lab = Lab(scheme=CT)
    imported = Annotation({"nodule": "present"}, findings=(nodule(size=7),))
    lab.queue([Record("R", "A nodule.").with_annotation(imported)])

    assert task_of(lab.rosa).findings == (nodule(ranges=[(2, 8)], size=7),)
    QueueItem.objects.update(blind=True)
    assert task_of(lab.rosa).findings == ()


def test_the_round_suggests_until_a_detail_or_a_number_is_edited():
    lab, learned = lab_with(), nodule(ranges=[(6, 12)], size=77)
    predict(lab, "R", learned, lvef=12)
    edit(lab, "key: density,", "key: density, title: Attenuation,")
    task = task_of(lab.rosa)
    assert (task.findings, task.stated["lvef"]) == ((learned,), "12")

    edit(lab, "[solid]", "[solid, dense]")
    task, rules = task_of(lab.rosa), RuleLabeler(CT).label(TEXT)
    assert (task.findings, task.stated["lvef"]) == (rules.findings, "12")
    edit(lab, "[LVEF]", "[LVEF, EF]")
    assert task_of(lab.rosa).stated.get("lvef") == rules.labels.get("lvef")


def test_a_scheme_that_changes_under_an_open_page():
    lab = lab_with()
    item, seen = seats.take_next(lab.rosa).item, lab.project.version
    let_holds_run_out()
    edit(lab, "solid: [solid]", "dense: [solid]")

    def save(finding):
        stated = Annotation({"nodule": "present"}, findings=(finding,))
        return readings.submit(item, lab.rosa, readings.Submission(seen, stated))

    with pytest.raises(Refusal, match="'Density' changed while this page was open"):
        save(nodule(density="solid"))
    assert save(RIGHT).kind == Reading.Kind.READING
    # A revision does not ask for a detail that came later.
    edit(lab, "prior_size,", "prior_size, degree,")
    assert tasks.prepare(item, lab.rosa, None).version == seen


def test_the_api_takes_findings_and_numbers_as_people_write_them(call):
    lab = lab_with()
    task = call(lab.rosa, "projects/chest/next").json()
    path = f"items/{task['item']}/reading"
    assert [it["ranges"] for it in task["findings"]] == [[[6, 12]], [[25, 31]]]

    for labels, size, fault in [({}, "-3", "negative"), ({"nodule": "absent"}, 3, "is absent")]:
        refused = call(
            lab.rosa, path, labels=labels, findings=[{"label": "nodule", "details": {"size": size}}]
        )
        assert fault in refused.json()["detail"]
    findings = [{"label": "nodule", "details": {"size": "1,2 x 0,6 cm"}}]
    saved = call(lab.rosa, path, labels={"lvef": 55}, findings=findings).json()

    assert saved["labels"] == {"nodule": "present", "lvef": 55}
    assert saved["findings"][0]["details"] == {"size": 12, "axes": [12, 6]}
    revised = call(lab.rosa, path, labels={"nodule": "present", "lvef": "52.5 %"}, revision=1).json()
    assert (revised["findings"], revised["labels"]["lvef"]) == (saved["findings"], 52.5)


def test_the_api_shows_an_adjudicator_each_version_and_a_blind_reader_none(call):
    lab = lab_with(readers=2)
    QueueItem.objects.update(blind=True)
    assert call(lab.rosa, "projects/chest/next").json()["findings"] is None
    read(lab, lab.rosa, RIGHT, LEFT, lvef="55")
    read(lab, lab.ben, RIGHT)

    task = call(lab.judy, "projects/chest/next").json()

    assert (task["findings"], task["opinions"]) == ([RIGHT.as_json()], {"lvef": {"ben": None, "rosa": 55}})
    assert task["disputed_findings"] == [{"ben": None, "rosa": LEFT.as_json()}]


def test_the_page_accepts_suggestions_once_and_refuses_what_cannot_be():
    lab = lab_with()
    client = lab.client(lab.rosa)
    form = TaskForm(client.get(lab.url("read/")).content.decode())

    def send(action="save", **changed):
        path = form.action.replace("save", action)
        return client.post(path, form.fields | changed, headers={"HX-Request": "true"})

    negative = '[{"label": "nodule", "details": {"size": "-1"}}]'
    for changed in ({"findings": negative}, {"findings": "[1]"}, {"label:lvef": "high"}):
        assert send(**changed).status_code == 422
    # As after a save whose reply was lost.
    assert [send(it).status_code for it in ("confirm", "save", "confirm", "save")] == [204, 200, 200, 200]
    assert Reading.objects.get().annotation == RuleLabeler(CT).label(TEXT).annotation
    # Earlier reports are only for whoever has the report in hand.
    assert (
        lab.client(lab.ben)
        .post(form.action.replace("save", "earlier"), headers={"HX-Request": "true"})
        .status_code
        == 422
    )
