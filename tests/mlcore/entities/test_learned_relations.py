"""Relations are learned from gold, starting from the nearest partner."""

from dataclasses import replace

import pytest

from mlcore.extract.model import load_span_model, train_span_model
from mlcore.extract.reports import Report
from mlcore.learners.model import train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.marked_text import gold

SPANS = "name: s\nspans: [{key: test}, {key: result}"
OF = "\nrelations:\n- {key: of, from: [result], to: [test]}"
SCHEME = parse_scheme(f"{SPANS}]{OF}")
TESTS = ["urea", "sodium", "albumin", "lipase", "glucose", "calcium", "ferritin", "amylase"]
# Readers mark a test only where it has a result, and the nearest test is often the next result's.
GOLD = [
    gold(
        f"We had [test1 {one}] at a level of [result>of:1 {n + 3} mg], [test2 {two}] at a level of "
        f"[result>of:2 {n + 20} mg]. [test3 {three}] and [test4 {one}] were [result>of:3,4 normal]. "
        f"We had {two} sent off."
    )
    for n, (one, two, three) in enumerate(zip(TESTS, TESTS[1:] + TESTS[:1], TESTS[::-1], strict=True))
]
NEW = gold(
    "We had [test1 iron] at a level of [result>of:1 70 mg], [test2 zinc] at a level of [result>of:2 9 mg]. "
    "[test3 lead] and [test4 copper] were [result>of:3,4 normal]."
)


@pytest.fixture(scope="module")
def model():
    return train_span_model(SCHEME, GOLD)


def links(relations, text):
    return [(it.source.words(text), it.label, it.target.words(text)) for it in relations]


def test_links_that_the_rule_gets_wrong_are_learned_and_saved(model, tmp_path):
    model.save(tmp_path)

    for each in (model, load_span_model(tmp_path, SCHEME)):
        assert each.relate(NEW.text, NEW.spans) == each.annotate([NEW.text])[0].relations == NEW.relations
    assert train_span_model(SCHEME).relate(NEW.text, NEW.spans) != NEW.relations


def test_one_odd_reading_leaves_the_rule_standing():
    odd = gold("[test1 Urea] and, much later, [test lipase] [result>of:1 4 mg].")
    plain = gold("[test1 Iron] is [result>of:1 low], but then came [test2 zinc]: [result>of:2 9 mg].")

    assert train_span_model(SCHEME, [odd]).relate(plain.text, plain.spans) == plain.relations


def test_a_type_is_dropped_without_its_link_only_if_readers_always_link_it(model):
    text = "We had urea at a level of"
    loose = [gold(f"Then [test {test}] came.", linked=True) for test in TESTS]

    assert replace(model, relations=None).annotate([text])[0].entities
    assert not model.annotate([text])[0].entities
    assert train_span_model(SCHEME, GOLD + loose).relations.dependent == ["result"]


def test_a_faint_entity_is_suggested_where_a_link_needs_it(model):
    report = gold("Well, [test1 bilirubin] reached [result>of:1 7 mg].")

    assert report.spans[0] not in [
        it.span for it in replace(model, relations=None).annotate([report.text])[0].entities
    ]
    assert model.annotate([report.text])[0].relations == report.relations


def test_links_cross_sentences_where_the_gold_does():
    reports = [gold(f"We drew [test1 {test}]. It came back [result>of:1 high].") for test in TESTS]

    assert (
        train_span_model(SCHEME, reports[1:]).relate(reports[0].text, reports[0].spans)
        == reports[0].relations
    )


@pytest.mark.parametrize(
    "unread", [{"relations": None}, {"relations": (), "relation_types": frozenset(["old"])}]
)
def test_gold_that_was_not_read_for_a_type_leaves_it_to_the_rule(unread):
    model = train_span_model(SCHEME, [replace(it, **unread) for it in GOLD[:3]])

    assert model.relate(NEW.text, NEW.spans) == train_span_model(SCHEME).relate(NEW.text, NEW.spans) != ()


def test_doubt_about_a_link_adds_to_a_reports_doubt(model):
    text = "We had urea, sodium at a level of 4 mg, albumin."
    sure_of_links = replace(model, relations=None)

    assert model.annotate([text])[0].doubt > sure_of_links.annotate([text])[0].doubt


def test_an_entity_is_paired_with_few_of_hundreds(model):
    crowded = gold(", ".join(f"[test{n} urea] at a level of [result>of:{n} 4 mg]" for n in range(1, 101)))
    ((_, excerpt),) = model.relations._excerpts(Report.read(crowded.text, model._rules), crowded.spans)

    assert sum(1 for _ in model.relations._pairs(excerpt, ())) <= 100 * 17
    assert set(crowded.relations) <= set(model.relate(crowded.text, crowded.spans))


def test_a_pinned_model_leaves_new_types_of_link_to_the_rule_and_drops_old_ones():
    pinned = train(SCHEME, GOLD, RoundSettings())
    grown = f"{SPANS}, {{key: day, terms: [Monday]}}]"
    dated = "\n- {key: dates, from: [day], to: [result]}"
    report = Record("new", "We had urea at a level of 5 mg, sodium at a level of 21 mg on Monday.")

    def suggested(scheme):
        result = run_round(parse_scheme(scheme), [report], RoundSettings(), previous=pinned, pinned=True)
        return links(result.poll.relations[0], report.text)

    learned, ruled = [("5 mg", "of", "urea"), ("21 mg", "of", "sodium")], [("Monday", "dates", "21 mg")]
    assert suggested(grown + OF + dated) == learned + ruled
    assert suggested(f"{grown}\nrelations:{dated}") == ruled
