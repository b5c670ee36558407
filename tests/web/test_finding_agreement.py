"""Findings and numbers on the pages that compare readers."""

import re

import pytest
from django.utils.html import strip_tags
from sklearn.metrics import cohen_kappa_score

from annotator.models import QueueItem, Reading, Reason
from annotator.selectors.quality import agreement, finding_agreement, reader_figures
from annotator.selectors.reading import tasks
from annotator.services.reading import seats
from mlcore.records import Record
from tests.support.findings import CT, nodule, read
from tests.support.lab import Lab
from tests.support.queries import query_counts

pytestmark = pytest.mark.django_db


def lab_with(count, **item_fields):
    lab = Lab(scheme=CT, readers=2)
    lab.queue([Record(f"R{n}", f"A 9 mm nodule. Study {n}.") for n in range(count)])
    lab.project.items.update(**item_fields or {"blind": True})
    return lab


def text_of(lab, path, member=None):
    page = lab.client(member or lab.ada).get(lab.url(path))
    return re.sub(r"\s+", " ", strip_tags(page.content.decode()))


def test_each_detail_and_number_gets_its_figure():
    lab = lab_with(12)
    sides = [("left", "left")] * 5 + [("right", "right")] * 5 + [("left", "right"), ("left", None)]
    grades = [(0, 0)] * 4 + [(1, 1)] * 3 + [(2, 2), (2, 2), (0, 2), (1, 2), (0, 1)]
    for n in range(12):
        for at, member in enumerate([lab.ben, lab.rosa]):
            details = {"size": 10 + n + at * (n % 2)} | ({"side": sides[n][at]} if sides[n][at] else {})
            # Rosa sees a further nodule once, and lists it first.
            findings = [nodule(size=2)] * (at and not n) + [nodule(**details)]
            number = {"lvef": str(50 + at * 2)} if at or n else {}
            read(lab, member, *findings, grade=CT.by_key["grade"].states[grades[n][at]], **number)

    [table] = finding_agreement.compare(lab.project)
    rows = {row.title: row for row in table.rows}
    grade = agreement.compare(lab.project).measure(blind=True)[-1]

    assert (table.blind, table.reports, rows["Nodule"].found) == (True, 12, finding_agreement.Found(13, 12))
    assert rows["Side"].options.value == pytest.approx(
        cohen_kappa_score(*zip(*[(a, b or "") for a, b in sides], strict=True))
    )
    assert (rows["Size"].number.limits.bias, rows["Ejection fraction"].number.one_sided) == (-0.5, 1)
    assert grade.value == pytest.approx(cohen_kappa_score(*zip(*grades, strict=True), weights="linear"))
    page = text_of(lab, "agreement/")
    assert "limits -1.52 to 0.52 mm (mean -0.50, ben − rosa)" in page
    assert f"κw {grade.value:.2f}" in page


def test_disputes_the_pilot_late_readings_and_histories_tell_what_differs():
    lab = lab_with(1, reason=Reason.PILOT, blind=True)
    item = read(lab, lab.rosa, nodule(side="left", size=9), lvef="55").item
    read(lab, lab.ben, nodule(side="left", size=6), lvef="55")
    assert "Nodule" in text_of(lab, "agreement/disputes/")

    read(lab, lab.ben, nodule(side="left", size=9), item=item, lvef="55")
    late = read(lab, lab.enrol("lena", "reader"), nodule(size=3), item=item, lvef="40")

    assert (QueueItem.objects.get().state, late.kind) == (QueueItem.State.SETTLED, Reading.Kind.LATE)
    assert "left, size 9 mm was left, size 6 mm" in text_of(lab, "agreement/pilot/")
    assert "Ejection fraction 40% Nodule: size 3 mm" in text_of(lab, "inbox/late/")
    history = text_of(lab, f"reports/{item.report_id}/")
    assert "Removed: Nodule: left, size 6 mm Added: Nodule: left, size 9 mm" in history
    assert "Ejection fraction (55%)" in text_of(lab, "readings/", lab.rosa)


def test_a_reader_who_corrects_a_detail_has_not_followed_the_suggestion():
    lab = lab_with(2, reason=Reason.UNCERTAIN)
    seat = seats.take_next(lab.rosa)
    read(lab, lab.rosa, *tasks.prepare(seat.item, lab.rosa, seat).findings)
    read(lab, lab.rosa, nodule(size=8))

    _, everyone = reader_figures.of_team(lab.project)

    assert (everyone.shown.readings, everyone.shown.same) == (2, 1)


def test_more_findings_take_no_more_queries():
    lab = Lab(scheme=CT)
    lab.queue(
        [
            Record("one", "A 4 mm nodule."),
            Record("many", "A left 4 mm nodule. A right effusion. LVEF 50%. " * 9),
        ]
    )
    client, counts = lab.client(lab.rosa), []
    for _ in range(2):
        counts += query_counts(lambda lab, path: client.get(lab.url(path)), lab, ["read/"])
        read(lab, lab.rosa)

    assert counts[0] == counts[1]
