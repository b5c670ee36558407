"""The dashboard's entity figures, on a project small enough to count by hand."""

from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.template import Context, Template

from annotator.models import Job
from annotator.selectors.evaluation import entity_scores, label_scores, learning_curve
from annotator.services import scheme_edits
from annotator.services.learning import enlargement, rounds
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import build_scheme, load_scheme
from tests.support.lab import Lab
from tests.support.marking import BOTH, ENTITIES_ONLY, span
from tests.support.queries import query_counts

PAGES = ["", "entities/", "entities/?lenient=1", "states/", "curve/", "set/", "folds/", "folds/errors/"]
PAGES += ["sites/", "audit/", "terms/", "model-card/1/", "relations/", "folds/entities/"]
# The rules find the first, half of the second and none of the third. A gazetteer can learn all three.
CASES = [
    ("A pneumothorax.", "pneumothorax", "J93.9"),
    ("There is loculus effusion.", "loculus effusion", "J90"),
    ("A granuloma.", "granuloma", "J84.10"),
    ("The lungs are clear.", "", ""),
]


def reports(name, count, read=True, **fields):
    made = []
    for n in range(count):
        text, words, code = CASES[n % 4]
        spans = (span(text, "finding", words, code=code),) if words else ()
        record = Record(f"{name}-{n}", f"{text} Study {name} {n}.", patient=f"{name}{n}", **fields)
        made.append(replace(record, spans=spans) if read else record)
    return made


def run(lab):
    rounds.launch(lab.project, RoundSettings(size=0))
    job = lab.work()
    assert job.state == Job.State.DONE, job.message
    return lab.project.current_round


def page(lab, path=""):
    response = lab.client(lab.ada).get(lab.url(f"evaluation/{path}"))
    assert response.status_code == 200
    return response.text


def study(scheme=ENTITIES_ONLY):
    """Round 1 has no training gold, and round 2 has 16 reports of it."""
    lab = Lab(scheme=scheme)
    lab.add(reports("HELD", 24, split=TEST) + reports("pool", 20, read=False))
    run(lab)
    lab.add(reports("gold", 16))
    run(lab)
    return lab


@pytest.fixture
def studied(db):
    return study()


def test_the_dashboard_sets_the_models_entities_beside_the_rules(studied, monkeypatch):
    # The round has kept what the rules find, so no page reads a terminology.
    monkeypatch.delattr("annotator.selectors.evaluation.ruled.baseline_markings")
    scored = entity_scores.of_round(studied.project.current_round).evaluation

    # Of 18 findings the rules get 6, and half the characters of another 6.
    exact, lenient = scored.overall.exact.f1, scored.overall.lenient.f1
    assert (exact.rules.value, lenient.rules.value, exact.model.value) == (12 / 30, 18 / 30, 1)
    assert all(words in page(studied) for words in ("0.400", "+0.600", "too few"))
    # Without a terminology the model gives no codes, so the gold's are not held against it.
    assert scored.codes is None
    assert "+0.400" in page(studied, "entities/?lenient=1")
    assert "+0.600" in studied.client(studied.ada).get(studied.url("rounds/2/")).text
    headline = Template("{% load scores %}{% headline_scores project %}")
    assert "rules 0.400" in headline.render(Context({"project": studied.project}))


def test_codes_and_linking_are_scored_for_a_type_with_a_terminology(db, tmp_path):
    (tmp_path / "icd.csv").write_text("code,title\nJ93.9,Pneumothorax\n")
    (tmp_path / "coded.yaml").write_text("name: coded\nspans: [{key: finding, codes: icd.csv}]")
    lab = Lab(scheme=load_scheme(tmp_path / "coded.yaml"))
    lab.add(reports("HELD", 24, split=TEST))

    round_ = run(lab)

    # The terminology knows one of the three findings.
    assert entity_scores.of_round(round_).evaluation.codes.f1.model.value == 0.5
    assert entity_scores.linking(round_).accuracy.value == 1 / 3
    # A model without gold knows nothing that the rules do not.
    exact = entity_scores.of_round(round_).evaluation.overall.exact.f1
    assert (exact.rules.value, exact.difference.value) == (0.5, 0)
    for path in ("entities/", "model-card/1/"):
        assert all(words in page(lab, path) for words in ("Of a report", "0.500", "Recall at 5"))


def test_a_model_that_used_a_withdrawn_patient_says_so(studied):
    assert "withdrawn" not in page(studied, "model-card/2/") + page(studied)

    studied.project.current_round.withdrawals.add(studied.project.withdrawals.create(keys=[], report_count=1))

    assert all("withdrawn" in page(studied, path) for path in ("model-card/2/", ""))


def test_a_scheme_without_labels_hides_their_pages_and_none_names_an_evaluation_report(studied):
    shown = {path: page(studied, path) for path in PAGES}

    assert "Suggested terms" not in shown[""] and "This page is about labels" in shown["terms/"]
    assert "exact entity F1 goes from 0.400 at 0 readings to 1.000 at 16" in shown["curve/"]
    assert "Entity F1 is known to" in shown["set/"] and "Favour rare" not in shown["set/"]
    assert "| Finding | 18 |" in shown["model-card/1/"] and "## Labels" not in shown["model-card/1/"]
    assert not any(words in text for text in shown.values() for words in ("HELD", "granuloma"))
    assert enlargement.enlarge(studied.project, 5, from_size=24) == 5


def test_gold_with_labels_alone_or_spans_alone_is_scored_for_what_it_has(db):
    lab = Lab(scheme=BOTH)
    lab.add(reports("HELD", 24, split=TEST))
    run(lab)
    assert "were not read for labels" in page(lab)
    lab.add(reports("labelled", 8, read=False, split=TEST, labels={"effusion": "present"}))

    round_ = run(lab)

    labels, entities = label_scores.of_round(round_), entity_scores.of_round(round_)
    assert [(it.evaluation.reports, it.unassessed, it.left_out, it.unread) for it in (labels, entities)] == [
        (8, 24, 0, 0),
        (24, 8, 0, 0),
    ]
    shown = {path: page(lab, path) for path in PAGES}
    assert "their gold has no entities: 8" in shown["entities/"]
    assert "Micro F1 over" in shown["curve/"] and "Exact entity F1 over" in shown["curve/"]


def test_later_and_formerly_trained_reports_are_not_scored(studied):
    studied.add(reports("late", 2, split=TEST) + reports("gold", 3, split=TEST))

    scored = entity_scores.of_round(studied.project.current_round)

    assert (scored.evaluation.reports, scored.left_out) == (24, 5)


def test_a_report_whose_patient_or_text_trained_the_model_is_not_scored(db):
    lab, gold = Lab(scheme=ENTITIES_ONLY), reports("gold", 2)
    of_patient, stranger = reports("later", 2)
    later = [replace(of_patient, patient=gold[0].patient), replace(gold[1], id="copy", patient=""), stranger]
    lab.add(gold + [replace(record, spans=None) for record in later])
    round_ = run(lab)

    lab.add([replace(record, split=TEST) for record in later])

    scored = entity_scores.of_round(round_)
    assert (scored.evaluation.reports, scored.left_out) == (1, 2)


def test_corrected_gold_changes_the_figures_at_once(studied):
    round_ = studied.project.current_round
    assert entity_scores.of_round(round_).evaluation.overall.exact.examples == 18

    studied.add([replace(record, spans=()) for record in reports("HELD", 2, split=TEST)])

    exact = entity_scores.of_round(round_).evaluation.overall.exact
    assert (exact.examples, exact.predicted) == (16, 18)


def test_a_type_that_came_after_the_gold_is_not_counted_against_the_model(studied):
    fields = ENTITIES_ONLY.model_dump(by_alias=True)
    added = [{"key": "organ", "terms": ["lungs"]}, *fields["spans"]]
    scheme_edits.add_version(
        studied.project, build_scheme(fields | {"spans": added, "labels": [{"key": "mass"}]})
    )
    # Answering a label later is not looking for the new type.
    studied.add(reports("HELD", 12, read=False, split=TEST, labels={"mass": "absent"}))

    scored = entity_scores.of_round(run(studied)).evaluation

    assert (scored.types["organ"].exact.predicted, scored.overall.exact.f1.rules.value) == (0, 0.4)
    assert learning_curve.of_entities(studied.project).labels == 3
    clear = reports("HELD", 4, split=TEST)[3]
    studied.add([replace(clear, spans=(span(clear.text, "organ", "lungs"),))])
    scored = entity_scores.of_round(studied.project.current_round).evaluation
    assert scored.types["organ"].exact.correct == 1


def test_no_pages_queries_grow_with_the_project(studied):
    before = query_counts(page, studied, PAGES)
    studied.add(reports("HELD too", 20, split=TEST))
    run(studied)

    assert query_counts(page, studied, PAGES) == before


def test_the_entity_pages_are_accessible(live_server, sign_in):
    lab = study(BOTH)
    browser = sign_in(live_server.url, "ada")
    browser.goto(lab.url("evaluation/"))

    for link in ["Entities", "Lenient", "Learning curve", "Round 2"]:
        browser.get_by_role("link", name=link, exact=True).first.click()
        browser.wait_for_load_state()
        results = Axe().run(browser)
        assert results.violations_count == 0, results.generate_report()
