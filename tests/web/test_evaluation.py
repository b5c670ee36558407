"""The dashboard's figures, on a project small enough to count by hand."""

import math
import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotator.models import Job, Reason, Training
from annotator.selectors.evaluation import (
    automatic_labels,
    cross_validation,
    label_scores,
    learning_curve,
    sites,
)
from annotator.services import scheme_edits
from annotator.services.learning import rounds
from annotator.services.learning.rounds import launch_validation
from annotator.services.reading import queue
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import build_scheme, propagate
from tests.support.lab import SCHEME, Lab
from tests.support.queries import query_counts

PAGES = ["", "states/", "curve/", "set/", "folds/", "folds/errors/", "sites/", "audit/", "terms/"]
# The rules miss "water on the lung", and a model can learn it.
CASES = [
    ("Small effusion.", {"effusion": "present"}),
    ("There is water on the lung.", {"effusion": "present"}),
    ("Mild cardiomegaly. No effusion.", {"cardiomegaly": "present", "effusion": "absent"}),
    ("The lungs are clear.", {}),
]


def reports(name, count, read=True, **fields):
    made = []
    for n in range(count):
        text, stated = CASES[n % 4]
        labels = propagate(SCHEME, SCHEME.defaults() | stated) if read else None
        site = ["north", "south"][n // 4 % 2]
        made.append(
            Record(f"{name}-{n}", f"{text} Study {name} {n}.", site, f"{name}{n}", labels=labels, **fields)
        )
    return made


def run(lab, size=0, **settings):
    rounds.launch(lab.project, RoundSettings(size=size, **settings))
    job = lab.work()
    assert job.state == Job.State.DONE, job.message
    return lab.project.current_round


def page(lab, path=""):
    response = lab.client(lab.ada).get(lab.url(f"evaluation/{path}"))
    assert response.status_code == 200
    return response.content.decode()


@pytest.fixture
def studied(lab):
    """Round 1 has no training gold, and round 2 has 64 reports of it."""
    lab.add(reports("HELD", 40, split=TEST) + reports("pool", 80, read=False))
    run(lab)
    lab.add(reports("gold", 64))
    run(lab)
    return lab


def test_only_admins_open_the_dashboard(lab):
    for path in [*PAGES, "model-card/1/"]:
        assert lab.client(lab.rosa).get(lab.url(f"evaluation/{path}")).status_code == 403
        assert lab.client(lab.otto).get(lab.url(f"evaluation/{path}")).status_code == 404
    assert lab.client(lab.rosa).post(lab.url("evaluation/set/enlarge/")).status_code == 403


def test_every_page_says_what_is_missing_until_there_are_scores(db):
    lab = Lab(evaluation_size=10)
    lab.add(40)
    assert all("Run the first round" in page(lab, path) for path in PAGES)

    run(lab)

    shown = {path: page(lab, path) for path in [*PAGES, "model-card/1/"]}
    assert "No evaluation report has been read yet" in shown[""]
    assert "too little training gold" in shown["folds/"]
    assert "There are none" in shown["model-card/1/"]


def test_the_dashboard_sets_the_model_beside_the_rules(studied):
    f1 = label_scores.of_round(studied.project.current_round).evaluation.overall.micro_f1

    # Of 20 effusions, 20 pleural abnormalities and 10 large hearts, the rules find 30.
    assert (f1.rules.value, f1.model.value, f1.difference.value) == (60 / 80, 1, 0.25)
    assert all(words in page(studied) for words in ("0.750", "+0.250", "too few", "This round&#x27;s model"))


def test_the_set_page_says_how_many_more_readings_a_narrower_interval_needs(lab):
    lab.add(reports("HELD", 40, split=TEST))
    margin = label_scores.of_round(run(lab)).evaluation.overall.micro_f1.model.margin

    assert f"about {math.ceil(40 * (margin / 0.05) ** 2) - 40} more" in page(lab, "set/")


def test_scores_are_weighted_by_chance_and_for_reports_that_wait(lab):
    waiting = [replace(record, id=f"w{record.id}", labels=None) for record in reports("x", 40)[1::4]]
    lab.add(reports("HELD", 40, split=TEST) + [replace(record, split=TEST) for record in waiting])
    lab.project.reports.filter(text__contains="water").update(evaluation_chance=0.5)

    scored = label_scores.of_round(run(lab))

    # Each of the ten missed reports stands for four, and holds two findings.
    assert scored.evaluation.overall.micro_recall.rules.value == pytest.approx(30 / (30 + 80))
    assert (scored.weighted, scored.unread) == (True, 10)


def test_excluded_later_and_formerly_trained_reports_are_not_scored(studied):
    studied.project.reports.filter(external_id="HELD-0").update(exclusion="Wrong modality")
    studied.add(reports("late", 2, split=TEST) + reports("gold", 3, split=TEST))

    scored = label_scores.of_round(studied.project.current_round)

    assert (scored.evaluation.reports, scored.left_out) == (39, 5)
    assert len(cross_validation.of_round(studied.project.current_round).reports) == 61


def test_the_curve_compares_rounds_on_the_same_reports_and_labels(studied):
    studied.add(reports("late", 8, split=TEST))
    fields = SCHEME.model_dump(by_alias=True)
    scheme_edits.add_version(
        studied.project, build_scheme(fields | {"labels": [{"key": "nodule"}, *fields["labels"]]})
    )
    studied.add([replace(record, labels={"nodule": "present"}) for record in reports("HELD", 40, split=TEST)])
    run(studied)

    curve = learning_curve.of_project(studied.project)

    assert [(point.readings, point.f1.model.value) for point in curve.points] == [(0, 0.75), (64, 1), (64, 1)]
    assert (curve.reports, curve.labels) == (40, 5)
    assert "goes from 0.750 at 0 readings to 1.000 at 64" in page(studied, "curve/")


def test_the_dashboard_says_when_rounds_have_stopped_helping(studied):
    assert "Rounds have stopped helping" not in page(studied)

    for name in ("more", "still more"):
        studied.add(reports(name, 52))
        run(studied)

    assert "Rounds have stopped helping" in page(studied)


def test_a_cross_validation_error_opens_its_report_and_no_page_names_an_evaluation_report(studied):
    odd = SCHEME.defaults() | {"pneumothorax": "present"}
    studied.add([replace(reports(name, 4)[3], labels=odd) for name in ("gold", "HELD")])
    run(studied)
    report = studied.project.reports.get(external_id="gold-3")

    listed = page(studied, "folds/errors/?label=pneumothorax")

    assert re.findall(r"/reports/(\d+)/", listed) == [str(report.pk)]
    assert "gold-3" not in page(studied, "folds/errors/?label=cardiomegaly")
    assert not any("HELD" in page(studied, path) for path in [*PAGES, "model-card/3/"])


def test_each_sites_share_of_a_label_is_counted(lab):
    lab.add([*reports("a", 8, read=False), Record("b", "Left lobectomy.", "south"), Record("c", "Effusion.")])
    lab.project.reports.filter(external_id="a-3").update(exclusion="Not a report")

    distribution = sites.distribution(run(lab))

    shares = {(row.label.key, row.state): row.shares for row in distribution.labels}
    assert distribution.sites == [("south", 5), ("north", 3), ("", 1)]
    assert shares["effusion", "present"] == [1 / 5, 1 / 3, 1]
    assert shares["side", "left"] == [1 / 5, 0, 0]


@pytest.mark.parametrize(("site", "scored"), [("", ["north", "south"]), ("south", ["south"])])
def test_sites_are_held_out_in_a_job(studied, site, scored):
    studied.client(studied.ada).post(studied.url("evaluation/sites/"), {"site": site})
    assert "under way" in page(studied, "sites/")

    job = studied.work()

    assert job.result["url"] == studied.url("evaluation/sites/")
    results = [
        (one.site, one.reports, one.micro_f1.rules.value) for one, _ in sites.validated(studied.project)
    ]
    assert results == [(name, 32, 0.75) for name in scored]
    assert "0.750" in page(studied, "sites/")


def test_the_audit_counts_wrong_automatic_labels_under_their_rounds_scheme(studied):
    project, round_ = studied.project, studied.project.current_round
    audited = project.reports.filter(external_id__in=[f"pool-{n}" for n in range(0, 28, 4)])
    queue.request(project, audited.values_list("pk", flat=True))
    project.items.update(reason=Reason.AUDIT, round=round_)
    studied.read(studied.rosa, effusion="absent")
    studied.add(reports("pool", 24)[4::4])
    fields = SCHEME.model_dump(by_alias=True)
    scheme_edits.add_version(
        project, build_scheme(fields | {"labels": [one | {"terms": []} for one in fields["labels"]]})
    )

    result = automatic_labels.of_project(project)

    assert (len(result.read), result.waiting, result.error_rate.value) == (6, 1, 1 / 6)
    assert [(label.key, *states) for label, *states in result.wrong[0].errors] == [
        ("pleural", "present", "unmentioned"),
        ("effusion", "present", "absent"),
    ]
    assert "3.0% to 56.4%" in page(studied, "audit/")


def test_a_suggested_term_links_to_the_editor_until_it_is_a_term(studied):
    Training.objects.update(suggested_terms={"effusion": ["water & <air>", "Effusion"], "gone": ["lost"]})

    links = re.findall(r'href="([^"]*\?term=[^"]*)"', page(studied, "terms/"))

    assert links == [studied.url("scheme/labels/effusion/?term=water%20%26%20%3Cair%3E")]


def test_any_round_has_a_model_card_in_which_titles_stay_text(studied):
    fields = SCHEME.model_dump(by_alias=True)
    fields["labels"][0]["title"] = "Pleura | <b>all</b>"
    scheme_edits.add_version(studied.project, build_scheme(fields))
    rounds.pin(studied.project, studied.project.current_round)
    studied.work()

    first = studied.client(studied.ada).get(studied.url("evaluation/model-card/1/"))
    pinned = page(studied, "model-card/3/")

    assert first["Content-Disposition"] == 'attachment; filename="chest-round-1-model-card.md"'
    assert "| Training gold | 0 reports |" in first.text and "| Micro F1 | 0.750 (" in first.text
    assert "| Training gold | 64 reports |" in pinned and "in round 2 |" in pinned
    assert r"| Pleura \| \<b\>all\</b\> |" in pinned
    assert "The model is pinned" in page(studied, "folds/")


def test_no_pages_queries_grow_with_the_project(studied):
    before = query_counts(page, studied, PAGES)
    studied.add(reports("more", 20) + reports("HELD too", 20, split=TEST))
    run(studied)

    assert query_counts(page, studied, PAGES) == before


@pytest.mark.django_db(transaction=True)
def test_an_admin_enlarges_the_set_and_every_page_is_accessible(live_server, studied, sign_in):
    launch_validation(studied.project)
    studied.work()
    browser = sign_in(live_server.url, "ada")
    browser.on("dialog", lambda dialog: dialog.accept())
    browser.goto(studied.url("evaluation/"))

    browser.get_by_role("link", name="Evaluation set").click()
    browser.get_by_label("Reports to add").fill("12")
    browser.get_by_role("button", name="Draw and queue").click()

    browser.get_by_text("Reports added to the evaluation set and queued: 12.").wait_for()
    for number, path in enumerate(PAGES):
        browser.goto(studied.url(f"evaluation/{path}"))
        browser.evaluate(
            "theme => document.documentElement.dataset.theme = theme", ["light", "dark"][number % 2]
        )
        results = Axe().run(browser)
        assert results.violations_count == 0, results.generate_report()
