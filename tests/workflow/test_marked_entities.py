"""Entities from a reading to gold."""

import pytest
from django.db import connection

from annotator.models import Batch, Gold, GoldSource, QueueItem, Reading, Verdict
from annotator.services import scheme_edits
from annotator.services.reading import gold, queue, readings, seats
from mlcore.annotation import Annotation, Span
from mlcore.errors import Refusal
from mlcore.records import Record
from tests.support.lab import SCHEME, Lab
from tests.support.marking import BOTH, ENTITIES_ONLY, mark, span

pytestmark = pytest.mark.django_db
TEXT = "Left pleural effusion of 12 mm. No pneumothorax."
EFFUSION, PLEURAL = span(TEXT, "finding", "effusion"), span(TEXT, "anatomy", "pleural")


def lab_with(scheme=BOTH, **options):
    lab = Lab(scheme=scheme, **options)
    lab.queue([Record("R", TEXT)])
    return lab


def gold_spans():
    return Gold.objects.get().annotation.spans


def test_readers_who_agree_in_any_order_make_gold():
    lab = lab_with(readers=2)
    mark(lab, lab.rosa, [EFFUSION, PLEURAL])
    mark(lab, lab.ben, [PLEURAL, EFFUSION, EFFUSION])

    assert gold_spans() == (PLEURAL, EFFUSION)
    assert Gold.objects.get().source == GoldSource.CONSENSUS


@pytest.mark.parametrize("bens", [[], [span(TEXT, "finding", "effusion", code="J90")], [EFFUSION, PLEURAL]])
def test_any_difference_in_entities_goes_to_an_adjudicator(bens):
    lab = lab_with(readers=2)
    mark(lab, lab.rosa, [EFFUSION])
    item = mark(lab, lab.ben, bens).item
    assert not Gold.objects.exists()

    with pytest.raises(Refusal, match="readers marked entities"):
        mark(lab, lab.judy, None)
    mark(lab, lab.judy, [PLEURAL], item)

    assert gold_spans() == (PLEURAL,)


def test_a_type_that_one_reader_was_not_asked_for_is_no_dispute():
    lab = lab_with(BOTH.model_copy(update={"spans": BOTH.spans[:1]}), readers=2)
    mark(lab, lab.rosa, [EFFUSION])
    scheme_edits.add_version(lab.project, BOTH)

    mark(lab, lab.ben, [EFFUSION, PLEURAL])

    assert gold_spans() == (EFFUSION,)


def test_a_repeat_stores_nothing_a_stale_tab_conflicts_and_a_revision_changes_gold():
    lab = lab_with(ENTITIES_ONLY)
    item = mark(lab, lab.rosa, [EFFUSION]).item

    readings.submit(item, lab.rosa, readings.Submission(lab.project.version, Annotation(spans=(EFFUSION,))))
    with pytest.raises(readings.Conflict):
        readings.submit(item, lab.rosa, readings.Submission(lab.project.version, Annotation(spans=())))
    assert Reading.objects.count() == 1
    mark(lab, lab.rosa, [], item)

    assert gold_spans() == ()


def test_answers_without_entities_leave_them_as_they_were():
    lab = lab_with()
    item = mark(lab, lab.rosa, [EFFUSION]).item
    mark(lab, lab.rosa, None, item, mass="present")
    queue.request(lab.project, [item.report_id], only_labels=["mass"])

    assert lab.read(lab.ben, mass="absent").annotation.spans is None
    assert (gold_spans(), Gold.objects.get().annotation.labels["mass"]) == ((EFFUSION,), "absent")


def test_an_import_of_entities_alone_replaces_them_and_keeps_the_labels():
    lab = lab_with()
    report = mark(lab, lab.rosa, [EFFUSION], effusion="present").item.report
    imported = {"annotation": Annotation(spans=(PLEURAL,)), "source": GoldSource.IMPORT}
    lab.add(1)
    Verdict.objects.create(report=report, batch=Batch.objects.last(), version=lab.project.version, **imported)

    gold.refresh(lab.project, [report.pk])

    merged = Gold.objects.get()
    assert (gold_spans(), merged.annotation.labels["effusion"], merged.readers) == (
        (PLEURAL,),
        "present",
        ["rosa"],
    )


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL cannot store it")
def test_stored_gold_opens_even_with_half_a_surrogate_pair_in_a_code():
    lab, damaged = lab_with(), Span(EFFUSION.ranges, "finding", "J\ud800")
    mark(lab, lab.rosa, [])

    Gold.objects.update(annotation=Annotation(spans=(damaged,)))

    assert gold_spans() == (damaged,)


@pytest.mark.parametrize(
    ("scheme", "spans", "cause"),
    [
        (BOTH, [Span(((0, 4),), "organ")], "unknown type 'organ'. Use one of: finding"),
        (BOTH, [EFFUSION, Span(((40, 49),), "size")], "Entity 2 is not within the report"),
        (BOTH, [Span(((-1, 4),), "size")], "not within"),
        (BOTH, [Span((), "size")], "not within"),
        (BOTH, [Span(((4, 4),), "size")], "empty"),
        (BOTH, [Span(((5, 9), (0, 4)), "size")], "out of order"),
        (BOTH, [Span(((0, 4),), "size", "J\0")], "plain text"),
        (ENTITIES_ONLY, None, "empty list"),
        (SCHEME, [EFFUSION], "labels alone"),
    ],
)
def test_bad_entities_are_refused_and_change_nothing(scheme, spans, cause):
    lab = lab_with(scheme)

    with pytest.raises(Refusal, match=cause):
        mark(lab, lab.rosa, spans)

    assert not Reading.objects.exists()
    assert seats.take_next(lab.rosa).item.state == QueueItem.State.OPEN
