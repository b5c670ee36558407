"""Real requests at the same instant, against a live server."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotator.models import Gold, Reading
from annotator.selectors import progress
from tests.support.http import Visitor
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db(transaction=True)


def together(*calls):
    start = threading.Barrier(len(calls))
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: (start.wait(), call())[1], calls))


def visitors(lab, server, members):
    return [Visitor(server.url, lab.client(member)) for member in members]


def test_readers_who_ask_at_once_get_different_reports_and_all_can_save(live_server):
    lab = Lab()
    lab.queue(8)
    readers = visitors(lab, live_server, [lab.enrol(f"reader{n}", "reader") for n in range(8)])

    pages = together(*(lambda it=it: it.get(lab.url("read/")) for it in readers))
    saves = together(
        *(lambda it=it, page=page: it.save(page) for it, page in zip(readers, pages, strict=True))
    )

    assert len({re.search(r'data-report-id="(\w+)"', page)[1] for page in pages}) == 8
    assert [status for status, _ in saves] == [200] * 8
    assert Gold.objects.filter(source="reading").count() == 8


def test_a_crowd_gives_each_report_exactly_two_readings_by_two_readers(live_server):
    lab = Lab(readers=2)
    lab.queue(12)
    readers = visitors(lab, live_server, [lab.enrol(f"reader{n}", "reader") for n in range(5)])

    def read_all(reader):
        page = reader.get(lab.url("read/"))
        while "data-report-id" in page:
            status, page = reader.save(page)
            assert status == 200

    together(*(lambda it=it: read_all(it) for it in readers))

    assert Reading.objects.filter(kind="reading").count() == Reading.objects.count() == 24
    assert [len(gold.readers) for gold in Gold.objects.filter(source="consensus")] == [2] * 12


def test_a_save_sent_several_times_at_once_is_one_reading(live_server):
    lab = Lab()
    lab.queue(3)
    (rosa,) = visitors(lab, live_server, [lab.rosa])
    page = rosa.get(lab.url("read/"))

    saves = together(*[lambda: rosa.save(page)] * 4)

    assert [status for status, _ in saves] == [200] * 4
    assert Reading.objects.count() == progress.of_reader(lab.rosa).read == 1


def test_of_two_tabs_that_save_other_answers_at_once_one_is_told(live_server):
    lab = Lab()
    lab.queue(1)
    (rosa,) = visitors(lab, live_server, [lab.rosa])
    page = rosa.get(lab.url("read/"))

    saves = together(
        lambda: rosa.save(page, effusion="absent"), lambda: rosa.save(page, effusion="uncertain")
    )

    statuses = [status for status, _ in saves]
    assert sorted(statuses) == [200, 409]
    assert Gold.objects.get().annotation.labels["effusion"] == ["absent", "uncertain"][statuses.index(200)]
