from dataclasses import replace

import pytest

from annotator.models import Reading, Report
from annotator.selectors import search
from annotator.selectors.export import exports
from annotator.selectors.reading import backlog
from annotator.services import releases
from annotator.services.archive import exclusions, importing
from mlcore.errors import Refusal
from mlcore.records import Edition, Record, Status

pytestmark = pytest.mark.django_db

FINAL = Record("H1", "No pneumothorax.", patient="p1", edition=Edition(Status.FINAL, "2024-05-02T09"))
CORRECTED = replace(FINAL, text="Thin pneumothorax.", edition=Edition(Status.CORRECTED, "2024-05-02T14"))
CANCELLED = replace(FINAL, text="", edition=Edition(Status.CORRECTED, "2024-05-03T08", True))


def texts(lab, what="reports"):
    return [row["text"] for row in exports.EXPORTS[what](lab.project, lab.project.reports.included())]


def found(lab, **query):
    return [report.text for report in search.find(lab.ada, search.Query(**query))]


@pytest.fixture
def corrected(lab):
    lab.queue([FINAL])
    lab.read(lab.rosa, pneumothorax="absent")
    return lab.add([CORRECTED])


def test_a_correction_is_read_again_and_the_old_text_keeps_its_reading(lab, corrected):
    assert str(corrected).endswith("Corrected: 1.\nStored reports with a corrected text: H1.")
    assert Reading.objects.get().item.report.text == FINAL.text
    assert (texts(lab), texts(lab, "queue"), texts(lab, "gold")) == ([CORRECTED.text], [CORRECTED.text], [])

    lab.read(lab.ben, pneumothorax="present")

    assert texts(lab, "gold") == [CORRECTED.text]


def test_the_old_revision_is_neither_found_nor_counted_nor_restored(lab, corrected):
    lab.read(lab.ben)

    assert found(lab, words="pneumothorax", excluded="either") == [CORRECTED.text]
    assert exclusions.restore(lab.project, Report.objects.values_list("pk", flat=True)) == 0
    assert "Replaced" not in releases.freeze(lab.project, "v1").data_sheet


def test_the_pages_of_two_revisions_lead_to_each_other(lab, corrected):
    old, new = (lab.url(f"reports/{report.pk}/") for report in Report.objects.order_by("pk"))

    old_page, new_page = (lab.client(lab.ada).get(url).text for url in (old, new))

    assert (new in old_page, old in new_page, "Restore" in old_page) == (True, True, False)


@pytest.mark.parametrize(
    "older",
    [
        FINAL,
        CORRECTED,
        replace(FINAL, edition=Edition(Status.FINAL, "2025")),
        replace(FINAL, text="Draft.", edition=Edition(Status.PRELIMINARY, "2025")),
        replace(FINAL, edition=None, labels={"pneumothorax": "absent"}),
    ],
)
@pytest.mark.parametrize("corrections", [False, True])
def test_an_older_file_changes_nothing(lab, corrected, older, corrections):
    again = importing.store(lab.project, [older], ["old"], corrections=corrections)

    assert (again.known, again.corrected, again.gold, lab.project.batches.count()) == (1, 0, 0, 2)
    assert texts(lab) == [CORRECTED.text]


def test_a_later_correction_may_go_back_to_the_first_text(lab, corrected):
    lab.add([replace(FINAL, edition=Edition(Status.CORRECTED, "2024-06"))])

    assert Report.objects.current().values_list("text", "revision").get() == (FINAL.text, 3)


def test_a_draft_that_was_signed_unchanged_is_not_replaced_by_a_late_draft(lab):
    for record in (
        replace(FINAL, edition=Edition(1, "1")),
        FINAL,
        replace(FINAL, text="B", edition=Edition(1, "3")),
    ):
        lab.add([record])

    assert Report.objects.get().text == FINAL.text


def test_a_plain_row_corrects_a_report_only_when_asked(lab):
    lab.add([Record("1", "Clear.", site="North", split="test", labels={"effusion": "absent"})])
    with pytest.raises(Refusal, match="--corrections"):
        lab.add([Record("1", "Effusion.")])

    done = importing.store(lab.project, [Record("1", "Effusion.")], ["a.csv"], corrections=True)

    (item,) = backlog.waiting(lab.project)
    assert (item.report.text, item.report.site, item.blind, done.evaluation) == (
        "Effusion.",
        "North",
        True,
        0,
    )


def test_a_correction_that_brings_gold_or_that_nobody_read_is_not_queued(lab):
    lab.add([replace(FINAL, labels={"effusion": "absent"}), replace(FINAL, id="H2")])

    lab.add([replace(CORRECTED, labels={"effusion": "present"}), replace(CORRECTED, id="H2")])

    assert (texts(lab, "gold"), texts(lab, "queue")) == ([CORRECTED.text], [])


def test_a_correction_for_another_patient_is_refused(lab):
    lab.add([FINAL])

    with pytest.raises(Refusal, match="another patient"):
        lab.add([replace(CORRECTED, patient="p2")])


def test_a_cancellation_excludes_the_report_until_it_is_corrected(lab):
    lab.queue([FINAL])

    assert lab.add([CANCELLED, replace(CANCELLED, id="never seen")]).cancelled == 2
    lab.add([FINAL])
    assert (texts(lab), backlog.waiting(lab.project).count(), Report.objects.count()) == ([], 0, 1)

    lab.add([replace(CORRECTED, edition=Edition(Status.CORRECTED, "2024-06"))])
    assert texts(lab) == [CORRECTED.text]


def test_taking_a_correction_back_brings_the_old_text_and_gold_back(lab, corrected):
    first, second = lab.project.batches.order_by("pk")
    with pytest.raises(Refusal):
        importing.take_back(first)

    importing.take_back(second)

    assert (texts(lab, "gold"), texts(lab, "queue"), found(lab)) == ([FINAL.text], [], [FINAL.text])
    assert lab.add([CORRECTED]).corrected == 1
