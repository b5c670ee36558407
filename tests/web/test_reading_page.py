import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from annotator.models import Gold, Note, Reading
from annotator.services.reading import seats
from annotator.views.highlight import segments
from mlcore.records import Record
from mlcore.rules import Mention
from tests.support.http import TaskForm
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def open_next(lab, member):
    client = lab.client(member)
    return client, client.get(lab.url("read/"), headers=HTMX).text


def save(client, page, extra=None, **stated):
    form = TaskForm(page, **stated)
    return client.post(form.action, form.fields | (extra or {}), headers=HTMX)


def test_the_tree_comes_filled_in_with_evidence_marked_and_implied_labels_shown_so(lab):
    lab.queue(1)

    _, page = open_next(lab, lab.rosa)

    fields = TaskForm(page).fields
    assert [fields[f"label:{key}"] for key in ("pleural", "effusion", "pneumothorax")] == [
        "unmentioned",
        "present",
        "absent",
    ]
    assert re.search(r'class="label implied"[^>]*data-key="pleural"[^>]*data-state="present"', page)
    assert '<mark data-labels="effusion" data-state="present">effusion</mark>' in page
    assert '<mark data-labels="pneumothorax" data-state="absent" class="cue">No</mark>' in page


def test_saving_as_shown_stores_the_suggestion_and_brings_the_next(lab):
    lab.queue(2)
    client, page = open_next(lab, lab.rosa)

    response = save(client, page, {"seconds": "3.5"})

    reading = Reading.objects.get()
    assert (reading.annotation.labels, reading.blind, reading.seconds) == (
        reading.suggested.labels,
        False,
        3.5,
    )
    assert 'data-report-id="R1"' in response.text


def test_a_blind_report_shows_no_hint_and_an_untouched_form_needs_its_own_key():
    lab = Lab(evaluation_size=1)
    lab.add(1)
    client, page = open_next(lab, lab.rosa)
    assert "<mark" not in page
    assert {state for name, state in TaskForm(page).fields.items() if name.startswith("label:")} == {
        "unmentioned",
        "absent",
        "",
    }

    refused = save(client, page)
    assert (refused.status_code, Reading.objects.count()) == (422, 0)
    save(client, page, {"nothing_mentioned": "true"})

    reading = Reading.objects.get()
    assert (reading.blind, reading.annotation.labels["effusion"], reading.suggested.labels["effusion"]) == (
        True,
        "unmentioned",
        "present",
    )


def test_the_second_reader_gets_the_same_responses_whatever_the_first_said():
    lab = Lab(readers=2)
    lab.queue(1)
    ben, before = open_next(lab, lab.ben)
    form = TaskForm(before)
    implied_url = form.action.replace("save", "implied")
    implied_before = ben.post(implied_url, form.fields).text
    rosa, page = open_next(lab, lab.rosa)
    rosa.post(form.action.replace("save", "note"), {"text": "a private doubt"})
    save(rosa, page, cardiomegaly="uncertain")

    assert open_next(lab, lab.ben)[1] == before
    assert ben.post(implied_url, form.fields).text == implied_before
    later = (
        save(ben, before).text
        + ben.get(form.action.removesuffix("save/")).text
        + ben.get(lab.url("readings/")).text
    )
    assert "rosa" not in later and "private doubt" not in later


def test_the_adjudicator_sees_both_answers_and_must_decide():
    lab = Lab(readers=2)
    lab.queue(1)
    lab.read(lab.rosa, effusion="present", cardiomegaly="absent")
    lab.read(lab.ben, effusion="uncertain", cardiomegaly="absent")
    client, page = open_next(lab, lab.judy)
    assert re.search(r"ben: <span[^>]*>uncertain</span>.*rosa: <span[^>]*>present</span>", page)

    assert save(client, page).text == "Choose an answer for: Pleural effusion."
    save(client, page, effusion="uncertain")

    labels = Gold.objects.get().annotation.labels
    assert (labels["pleural"], labels["effusion"], labels["cardiomegaly"]) == (
        "uncertain",
        "uncertain",
        "absent",
    )


def test_a_reader_is_told_that_the_last_report_is_held(lab):
    lab.queue(1)
    open_next(lab, lab.rosa)

    assert "held by other readers" in open_next(lab, lab.ben)[1]


def test_a_reader_cannot_open_a_report_that_they_were_never_given(lab):
    lab.queue(2)

    response = lab.client(lab.rosa).get(lab.url(f"read/{lab.project.items.last().pk}/"), headers=HTMX)

    assert response.status_code == 422


@pytest.mark.parametrize(
    "spoilt", [{"label:effusion": "maybe"}, {"version": "x"}, {"seconds": "nan"}, {"reader": "0"}]
)
def test_a_spoilt_form_is_refused_and_stores_nothing(lab, spoilt):
    lab.queue(1)
    client, page = open_next(lab, lab.rosa)

    assert save(client, page, spoilt).status_code == 422
    assert not Reading.objects.exists()


def test_markup_in_a_report_stays_text(lab):
    lab.queue([Record('"><i>', "<script>alert(1)</script> effusion <b>", site="<u>")])

    _, page = open_next(lab, lab.rosa)

    assert not re.search(r"<script>alert|<u>|\"><i>\"", page)
    assert "&lt;script&gt;alert(1)&lt;/script&gt; <mark" in page


def test_no_term_is_taken_from_an_evaluation_report():
    lab = Lab(evaluation_size=1)
    lab.add(1)
    client, page = open_next(lab, lab.rosa)

    response = client.post(
        TaskForm(page).action.replace("save", "note"), {"text": "small", "label": "effusion"}, headers=HTMX
    )

    assert (response.status_code, Note.objects.count()) == (422, 0)


def test_reading_and_the_overview_ask_as_many_queries_of_a_large_project(lab):
    def queries():
        client, admin = lab.client(lab.rosa), lab.client(lab.ada)
        with CaptureQueriesContext(connection) as captured:
            save(client, client.get(lab.url("read/")).text)
            client.get(lab.url("readings/"))
            admin.get(lab.url())
        return len(captured)

    lab.queue(10)
    queries()
    small = queries()
    lab.queue(1000)
    for _ in range(20):
        lab.read(lab.rosa)
    open_next(lab, lab.rosa)
    # The first view after an import rebuilds the archive's columns.
    lab.client(lab.ada).get(lab.url())

    assert queries() == small


@given(st.text(min_size=1, max_size=40), st.data())
def test_segments_keep_the_text_and_mark_exactly_the_evidence(text, data):
    stretch = st.tuples(st.integers(0, len(text)), st.integers(0, len(text))).map(sorted).map(tuple)
    mentions = [Mention(key, "present", data.draw(stretch), (0, len(text))) for key in "abc"]

    cut = segments(text, mentions)

    assert "".join(segment.text for segment in cut) == text
    for mention in mentions:
        marked = "".join(segment.text for segment in cut if mention.label in segment.labels)
        assert marked == text[slice(*mention.range)]


def test_no_blind_report_but_a_pilots_offers_terms_so_the_evaluation_set_does_not_stand_out(lab):
    lab.queue(1)
    offered = {}
    for reason, blind in [("requested", False), ("random", True), ("pilot", True)]:
        lab.project.items.update(reason=reason, blind=blind)
        offered[reason] = 'data-action="term"' in open_next(lab, lab.rosa)[1]

    assert offered == {"requested": True, "random": False, "pilot": True}


def test_revising_a_report_that_was_corrected_since_says_so(lab):
    lab.queue(1)
    item = lab.read(lab.rosa).item
    lab.project.reports.update(replaced=True, exclusion="Replaced")

    assert "has been corrected since" in lab.client(lab.rosa).get(lab.url(f"read/{item.pk}/")).text


def test_my_readings_lists_skipped_reports_and_opens_those_that_are_still_free(lab):
    lab.queue(3)
    lab.read(lab.rosa)
    for _ in range(2):
        seats.skip(seats.take_next(lab.rosa).item, lab.rosa)
    lab.read(lab.ben)

    response = lab.client(lab.rosa).get(lab.url("readings/"))

    listed = [
        (it.item.report.external_id, bool(it.reading), it.can_be_opened)
        for it, *_ in response.context["rows"]
    ]
    assert listed == [("R2", False, True), ("R1", False, False), ("R0", True, True)]
    assert response.text.count(">Skipped<") == 2
