"""Fetching the next report ahead, over HTTP. test_reading_saves.py has the page's side."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.models import AuditEvent, Project, Reading, SchemeVersion, Seat
from annotator.selectors.reading import backlog
from annotator.services.archive import exclusions
from annotator.services.reading import queue, seats
from tests.support.http import TaskForm

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def attribute(page, name):
    return re.search(f'data-{name}="([^"]*)"', page)[1]


class Tab:
    def __init__(self, lab, member):
        self.client = lab.client(member)
        self.page, self.stamp = self.client.get(lab.url("read/"), headers=HTMX).text, ""

    def fetch(self):
        """The id of the report that comes, or else the status."""
        reply = self.client.get(attribute(self.page, "ahead-url"), {"has": self.stamp}, headers=HTMX)
        if reply.status_code != 200:
            return reply.status_code
        self.stamp = attribute(reply.text, "stamp")
        return attribute(reply.text, "report-id")

    def save(self):
        form = TaskForm(self.page)
        return self.client.post(form.action, form.fields | {"ahead": self.stamp}, headers=HTMX)


def next_for(member):
    return (seat := seats.take_next(member)) and seat.item.report.external_id


def test_a_report_fetched_ahead_is_one_readers_and_the_save_only_confirms_it(lab):
    lab.queue(10)
    tab = Tab(lab, lab.rosa)
    assert (tab.fetch(), tab.fetch(), Tab(lab, lab.rosa).fetch()) == ("R1", 304, "R1")
    assert (next_for(lab.rosa), next_for(lab.ben)) == ("R0", "R2")

    with CaptureQueriesContext(connection) as queries:
        assert tab.save().status_code == 204

    assert sum(it["sql"].startswith(("SELECT", "INSERT", "UPDATE", "DELETE")) for it in queries) <= 27
    # A second tab that lets go of what it fetched does not take it off the first one's screen.
    seats.give_back(lab.rosa)
    assert not Seat.objects.get(reader=lab.rosa.user, done=False).ahead
    views = AuditEvent.objects.filter(kind="view").order_by("pk")
    seen = [(it.reports.strip(), "fetched ahead" in it.detail) for it in views]
    assert (seen[:2], seen[-1]) == ([("R0", False), ("R1", True)], ("R1", False))


def test_it_keeps_no_reader_waiting_and_is_not_kept_for_one_who_has_left(lab):
    lab.queue(8)
    tab = Tab(lab, lab.rosa)
    assert tab.fetch() == "R1"

    read = [lab.read(lab.ben).item.report.external_id for _ in range(7)]

    assert read == ["R2", "R3", "R4", "R5", "R6", "R7", "R1"]
    assert tab.fetch() == 204
    assert "Nothing waits for you" in tab.save().text
    lab.queue(8)
    assert Tab(lab, lab.rosa).fetch() == "R9"
    Seat.objects.filter(ahead=True).update(held_until=timezone.now() - timedelta(seconds=1))
    assert next_for(lab.ben) == "R9"


def test_it_is_replaced_once_it_is_out_of_date(lab):
    lab.queue(12)
    tab, items = Tab(lab, lab.rosa), lab.project.items
    assert tab.fetch() == "R1"

    # As a new round does.
    queue.withdraw(backlog.unclaimed(items.filter(report__external_id__in=["R0", "R1"])))
    assert tab.fetch() == "R2"
    exclusions.exclude(lab.project, [items.get(report__external_id="R2").report_id], "Wrong study")
    assert tab.fetch() == "R3"
    items.filter(report__external_id="R3").update(blind=True)
    assert (tab.fetch(), tab.fetch()) == ("R3", 304)
    SchemeVersion.objects.update(number=2)
    assert attribute(tab.save().text, "report-id") == "R3"
    assert Reading.objects.get().kind == "reading"


def test_fewer_readers_settle_a_half_read_report_that_was_only_fetched_ahead(lab):
    Project.objects.update(readers_per_report=2)
    lab.queue(10)
    tab = Tab(lab, lab.rosa)
    assert tab.fetch() == "R1"
    lab.read(lab.ben)
    lab.read(lab.ben)

    lab.project.readers_per_report = 1
    assert queue.reseat(lab.project) == 1
    assert tab.fetch() == "R2"
