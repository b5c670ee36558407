"""Agreement between readers on entities, on its pages and in the data sheet."""

from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotator.models import Reason
from annotator.selectors.quality import agreement, pilot, reader_figures
from annotator.services import releases
from mlcore.records import TEST, Record
from tests.support.lab import Lab
from tests.support.marking import BOTH, ENTITIES_ONLY, mark, span
from tests.support.queries import query_counts

TEXT = "Small <b> effusion."
WORD, PHRASE = span(TEXT, "finding", "effusion", code="J90"), span(TEXT, "finding", "all <b> effusion")
RECODED = replace(WORD, code="J91.8")
PAIRS = [([WORD], [WORD])] * 6 + [([WORD], [RECODED])] * 2 + [([WORD], [PHRASE])] * 2
PAGES = ["agreement/", "agreement/readers/", "agreement/disputes/", "agreement/pilot/", "inbox/late/"]


def mark_twice(lab, pairs, **item_fields):
    start = lab.project.reports.count()
    lab.queue([Record(f"R{start + n}", f"{TEXT} Study {start + n}.") for n in range(len(pairs))])
    lab.project.items.filter(state="open").update(**item_fields)
    items = []
    for rosas, bens in pairs:
        items.append(mark(lab, lab.rosa, rosas).item)
        mark(lab, lab.ben, bens)
    return items


def page(lab, path):
    response = lab.client(lab.ada).get(lab.url(path))
    assert response.status_code == 200
    return response.text


def figures(lab):
    return {row.title: row.figures for row in agreement.compare_entities(lab.project).rows}


@pytest.fixture
def lab(db):
    return Lab(scheme=ENTITIES_ONLY, readers=2)


def test_blind_and_prefilled_readings_have_figures_of_their_own(lab):
    mark_twice(lab, PAIRS, blind=True)
    mark_twice(lab, [([WORD], [])] * 3)

    blind, prefilled = figures(lab)["Finding"]

    assert (blind.exact.value, blind.lenient.value, blind.examples, blind.differing) == (0.8, 0.9, 12, 4)
    assert (prefilled.reports, prefilled.exact) == (3, None)
    assert figures(lab)["Codes of an entity that both marked"][0].exact.value == 0.75
    text = page(lab, "agreement/")
    assert "<strong>0.90</strong>" in text and "label by label" not in text and "No report has" not in text


def test_adjudications_and_later_revisions_do_not_raise_agreement(lab):
    revised, _ = mark_twice(lab, [([WORD], [])] * 2)
    mark(lab, lab.ben, [WORD], revised)
    mark(lab, lab.judy, [WORD])

    assert lab.project.gold.count() == 2
    assert figures(lab)["Finding"][0].differing == 2


def test_the_pilot_shows_each_entity_that_differs(lab):
    items = mark_twice(lab, PAIRS, reason=Reason.PILOT, blind=True)
    mark(lab, lab.ben, [WORD], items[6])

    cases = {case.item: case.differences for case in pilot.cases(lab.project)}

    assert [(it.words, it.answers, it.outcome) for it in cases[items[6]]] == [
        ("effusion", [("J91.8", "J90"), ("J90", "J90")], "J90")
    ]
    assert [(it.words, [now for _, now in it.answers]) for it in cases[items[9]]] == [
        ("all <b> effusion", ["marked", "not marked"]),
        ("effusion", ["not marked", "J90"]),
    ]
    text = page(lab, "agreement/pilot/?type=finding")
    assert all(words in text for words in ("4 reports", "difference on Finding", "<strong>0.80</strong>"))
    assert "<b>" not in text


def test_labels_and_types_are_talked_over_together(db):
    lab = Lab(scheme=BOTH, readers=2)
    (item,) = mark_twice(lab, [([WORD], [WORD])], reason=Reason.PILOT)
    mark(lab, lab.ben, [], item, mass="present")

    hardest = pilot.hardest_labels(pilot.cases(lab.project))

    assert [(label.key, count, is_type) for label, count, is_type in hardest] == [
        ("mass", 1, False),
        ("finding", 1, True),
    ]


def test_disputes_and_late_readings_show_entities_but_not_an_evaluation_reports(lab):
    settled, _ = mark_twice(lab, [([WORD], [WORD]), ([WORD], [PHRASE])])
    mark(lab, lab.enrol("cleo", "reader"), [RECODED], settled)
    assert "Finding (2)" in page(lab, "agreement/disputes/")
    assert "J91.8" in page(lab, "inbox/late/")

    lab.project.reports.update(split=TEST)

    assert "Finding" not in page(lab, "agreement/disputes/") + page(lab, "inbox/late/")


def test_readers_are_compared_with_the_suggested_entities(lab):
    mark_twice(lab, [([WORD], [WORD])] * 10, reason=Reason.UNCERTAIN)
    mark_twice(lab, [([WORD], [PHRASE])] * 10, reason=Reason.UNCERTAIN, blind=True)

    (ben, _, rosa), everyone = reader_figures.of_team(lab.project)

    assert (ben.entity_anchoring.value, rosa.entity_anchoring.value) == (1, 0)
    assert (everyone.entities_hidden.estimate.value, everyone.shown.readings) == (0.5, 0)
    text = page(lab, "agreement/readers/")
    assert "Swayed by suggestions" in text and "Matches when shown" not in text


@pytest.mark.parametrize("scheme", [ENTITIES_ONLY, BOTH])
def test_the_data_sheet_covers_entities_and_codes(db, scheme):
    lab = Lab(scheme=scheme, readers=2)
    mark_twice(lab, PAIRS, blind=True, reason=Reason.UNCERTAIN)
    gapped = span(TEXT, "finding", "Small", "effusion")
    lab.add([Record("imported", TEXT, spans=(gapped, WORD, RECODED))])

    sheet = releases.freeze(lab.project, "v1").data_sheet

    for line in ("| finding | Finding | 8 | 7 | 1 | 7 |", "| J90 | 7 |", "| Finding | 10 | 12 | 4 | 0.80 ("):
        assert line in sheet
    assert "| rosa | too few, n = 0 | 1.00 (" in sheet
    assert ("## Labels" in sheet) == ("| Median time | Shown |" in sheet) == bool(scheme.labels)


def test_no_pages_queries_grow_with_the_readings(lab):
    mark_twice(lab, PAIRS[-1:], reason=Reason.PILOT)
    before = query_counts(page, lab, PAGES)
    mark_twice(lab, PAIRS, reason=Reason.PILOT)

    assert query_counts(page, lab, PAGES) == before


def test_the_pages_are_accessible(live_server, sign_in):
    lab = Lab(scheme=BOTH, readers=2)
    mark_twice(lab, PAIRS, reason=Reason.PILOT, blind=True)
    browser = sign_in(live_server.url, "ada")

    for path in PAGES[:4]:
        browser.goto(lab.url(path))
        results = Axe().run(browser)
        assert results.violations_count == 0, results.generate_report()
