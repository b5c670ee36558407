import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sklearn.metrics import cohen_kappa_score

from annotator.models import Note, QueueItem, Reading, Reason
from annotator.selectors.export import exports
from annotator.selectors.quality import agreement, reader_figures
from annotator.services import releases, scheme_edits
from annotator.services.project import projects, team
from annotator.services.reading import queue, seats
from mlcore.annotation import Annotation
from mlcore.scheme import dump_scheme, parse_scheme
from tests.support.double_reading import let_holds_run_out, read_twice
from tests.support.lab import SCHEME

P, A, U = "present", "absent", "unmentioned"
ANSWERS = [(P, P)] * 4 + [(U, U)] * 5 + [(P, A), (A, U), (A, A)]
PAGES = ["agreement/", "agreement/readers/", "agreement/disputes/", "agreement/pilot/"]
PAGES += ["inbox/", "inbox/closed/", "inbox/late/", "releases/"]


def figure(lab, key="effusion", blind=False, presence=False):
    comparison = agreement.compare(lab.project)
    keys = [label.key for label in comparison.labels]
    return comparison.measure(blind, presence)[keys.index(key)]


def page(lab, path):
    return lab.client(lab.ada).get(lab.url(path))


def test_the_page_shows_the_pairs_kappa_and_says_too_few_for_a_rare_label(lab):
    read_twice(lab, ANSWERS)
    kappa = cohen_kappa_score(*zip(*ANSWERS, strict=True))

    found = figure(lab)
    assert (found.method, found.value, found.reports) == ("kappa", pytest.approx(kappa), 12)
    assert (figure(lab, "cardiomegaly").value, figure(lab, presence=True).differing) == (None, 1)
    text = page(lab, "agreement/").text
    assert f"<strong>{kappa:.2f}</strong>" in text
    assert "too few" in text


def test_blind_and_prefilled_readings_stand_apart(lab):
    read_twice(lab, [(P, A)] * 2, blind=True)
    read_twice(lab, [(P, P)] * 3)
    assert [(it.reports, it.differing) for it in (figure(lab, blind=True), figure(lab))] == [(2, 2), (3, 0)]


def test_a_third_reader_turns_kappa_into_alpha(lab):
    read_twice(lab, [(P, P)])
    lab.queue(1)
    lab.read(lab.rosa)
    lab.read(lab.enrol("cleo", "reader"))
    assert (figure(lab).method, figure(lab).reports) == ("alpha", 2)


def test_adjudications_and_revisions_after_a_dispute_do_not_raise_agreement(lab):
    revised, _ = read_twice(lab, [(P, A), (P, A)])
    lab.answer(revised, lab.ben, effusion=P)
    lab.read(lab.judy, effusion=P)

    assert lab.project.gold.count() == 2
    assert (figure(lab).method, figure(lab).differing) == ("kappa", 2)


def test_a_slip_corrected_before_the_other_reader_saved_counts_as_corrected(lab):
    projects.configure(lab.project, {"readers_per_report": 2})
    lab.queue(1)
    lab.answer(lab.read(lab.rosa, effusion=A).item, lab.rosa, effusion=P)
    lab.read(lab.ben, effusion=P)
    assert (figure(lab).reports, figure(lab).differing) == (1, 0)


def test_late_readings_and_excluded_reports_are_not_compared(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    let_holds_run_out()
    lab.read(lab.ben)
    assert lab.answer(item, lab.rosa).kind == Reading.Kind.LATE
    (excluded,) = read_twice(lab, [(P, A)])
    lab.project.reports.filter(pk=excluded.report_id).update(exclusion="Wrong study")

    assert figure(lab).reports == 0
    assert "No dispute waits" in page(lab, "agreement/disputes/").text


def test_a_label_counts_only_where_it_was_asked_and_a_report_only_once(lab):
    first, second, _ = read_twice(lab, [(P, P)] * 3)
    scheme_edits.add_version(lab.project, parse_scheme(dump_scheme(SCHEME) + "- {key: nodule}\n"))
    assert figure(lab, "nodule").reports == 0

    queue.request(lab.project, [first.report_id], only_labels=["nodule"])
    queue.request(lab.project, [second.report_id])
    for member in (lab.rosa, lab.rosa, lab.ben, lab.ben):
        lab.read(member)
    assert (figure(lab, "nodule").reports, figure(lab).reports) == (2, 3)


@pytest.mark.parametrize("how", ["removed", "deactivated"])
def test_a_reader_who_is_gone_stays_in_figures_adjudication_and_export_and_frees_their_seat(lab, how):
    """Scenario 11."""
    read_twice(lab, ANSWERS)
    before = figure(lab)
    lab.queue(1)
    lab.read(lab.ben)
    held = seats.take_next(lab.rosa).item
    cleo = lab.enrol("cleo", "reader")
    assert seats.take_next(cleo) is None

    if how == "removed":
        team.set_roles(lab.rosa, [])
    else:
        User.objects.filter(username="rosa").update(is_active=False)

    assert figure(lab) == before
    rosa = next(person for person in reader_figures.of_team(lab.project)[0] if person.name == "rosa")
    assert (len(rosa.read), rosa.gone) == (12, how)
    assert "ben, rosa" in page(lab, "agreement/disputes/").text
    lab.read(lab.judy, effusion=P)
    exported = list(exports.gold(lab.project, lab.project.reports.all()))
    assert {(record["source"], *record["readers"]) for record in exported} == {
        ("consensus", "ben", "rosa"),
        ("adjudication", "ben", "judy", "rosa"),
    }
    assert seats.take_next(cleo).item == held


def test_anchoring_compares_shown_with_hidden_among_the_doubtful_picks_alone(lab):
    lab.queue(25)
    items = list(lab.project.items.order_by("pk").values_list("pk", flat=True))
    QueueItem.objects.filter(pk__in=items[:20]).update(reason=Reason.UNCERTAIN)
    QueueItem.objects.filter(pk__in=items[10:]).update(blind=True)
    for number in range(25):
        item = seats.take_next(lab.rosa).item
        reading = lab.answer(item, lab.rosa, **({} if number < 12 else {"cardiomegaly": P}))
        Reading.objects.filter(pk=reading.pk).update(
            seconds=number**2, suggested=Annotation(SCHEME.defaults())
        )

    rosa = reader_figures.of_team(lab.project)[0][-1]
    assert (len(rosa.read), rosa.pace) == (25, 144)
    assert [(it.same, it.readings) for it in (rosa.shown, rosa.hidden)] == [(10, 10), (2, 10)]
    assert "+80 points (+38 to +94)" in page(lab, "agreement/readers/").text


def test_disputes_that_nobody_is_free_to_adjudicate_are_pointed_out(lab):
    read_twice(lab, [(P, A)])
    assert page(lab, "agreement/disputes/").context["disputes"][0].free == ["judy"]

    team.set_roles(lab.judy, [])
    team.set_roles(lab.rosa, ["reader", "adjudicator"])
    assert "Nobody is free to adjudicate 1 dispute." in page(lab, "agreement/disputes/").text


def test_the_labels_in_dispute_are_not_named_for_an_evaluation_report(lab):
    read_twice(lab, [(P, A)])
    assert "Pleural effusion" in page(lab, "agreement/disputes/").text
    lab.project.reports.update(split="test")
    assert "Pleural effusion" not in page(lab, "agreement/disputes/").text


def test_a_pilot_shows_differences_only_once_everybody_has_read_and_readers_settle_them(lab):
    cleo = lab.enrol("cleo", "reader")
    lab.add(5)
    lab.client(lab.ada).post(lab.url("agreement/pilot/"), {"size": 2})
    item = lab.read(lab.rosa, effusion=P).item
    lab.read(lab.ben, effusion=A)
    early = page(lab, "agreement/pilot/")
    assert [(it.read, it.total) for it in early.context["progress"]] == [(1, 2), (0, 2), (1, 2)]
    assert "Pleural effusion" not in early.text

    lab.read(cleo, effusion=P)
    text = page(lab, "agreement/pilot/?label=effusion").text
    for expected in (item.report.text, "Fluid in the pleural space.", "labels/effusion/", "In dispute"):
        assert expected in text

    lab.answer(item, lab.ben, effusion=P)
    text = page(lab, "agreement/pilot/").text
    assert "Settled by consensus" in text
    assert "was absent" in text


def test_a_pilot_without_reports_is_refused_with_the_reason(lab):
    response = lab.client(lab.ada).post(lab.url("agreement/pilot/"), {"size": 2})
    assert "Import reports first" in response.text


def test_only_admins_open_these_pages(lab):
    for who, status in [(lab.ada, 200), (lab.rosa, 403), (lab.judy, 403), (lab.otto, 404)]:
        assert {lab.client(who).get(lab.url(path)).status_code for path in PAGES} == {status}


def test_the_number_of_queries_does_not_grow_with_the_data(lab):
    def queries_after_adding(count):
        for item in read_twice(lab, [(P, A), (P, P)] * count, reason=Reason.PILOT):
            fields = {"project": lab.project, "report": item.report, "author": lab.rosa.user}
            Note.objects.create(**fields, label_key="effusion")
            Note.objects.create(**fields, closed_at=item.created_at)
        lab.answer(item, lab.ada)
        releases.freeze(lab.project, f"v{count}")
        client = lab.client(lab.ada)
        with CaptureQueriesContext(connection) as queries:
            for path in PAGES:
                client.get(lab.url(path))
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(4)
