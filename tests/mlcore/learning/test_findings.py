"""The model of findings and numbers starts from the rules, and learns where they are wrong."""

import random
from dataclasses import replace

import pytest

from mlcore.annotation import Finding
from mlcore.loop import RoundSettings, run_round, train
from mlcore.records import TEST, Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import parse_scheme
from mlcore.voters import load_model

SCHEME = parse_scheme("""
name: ct
labels:
  - {key: nodule, terms: [nodule], details: [side, size]}
  - {key: lvef, kind: number, unit: "%", terms: [LVEF]}
  - {key: grade, kind: choice, options: {low: [grade low], high: [grade high], none: [grade none]}}
""")


def gold(number, text, *findings, **labels):
    labels = {"nodule": "present" if findings else "unmentioned"} | labels
    return Record(str(number), f"{text} Study {number}.", labels=labels, findings=findings)


def nodule(**details):
    return Finding("nodule", details=details)


def study(count, make):
    """That many reports by `make(size, side)`, among as many normal ones."""
    draw = random.Random(0)
    made = [make(draw.randint(3, 30), draw.choice(["left", "right"])) for _ in range(count)]
    return [gold(n, *it) for n, it in enumerate([*made, *[("The lungs are clear.",)] * count])]


def details(model, text):
    return [{**it.details} for it in model.annotate([text])[0].findings]


def test_without_gold_it_gives_what_the_rules_give():
    texts = ["A 9 x 6 mm left nodule and a right nodule of 4 mm. LVEF 55%.", "No nodule.", "Possible nodule."]
    model = train(SCHEME, [Record(str(n), text) for n, text in enumerate(texts)], RoundSettings())
    assert model.annotate(texts) == [RuleLabeler(SCHEME).label(text).annotation for text in texts]


def test_it_learns_from_gold_without_ranges_which_number_is_the_size(tmp_path):
    def make(size, side):
        return f"A {side} nodule of 2 mm (typing slip: read {size} mm).", nodule(side=side, size=size)

    text = "A left nodule of 2 mm (typing slip: read 41 mm)."
    assert RuleLabeler(SCHEME).label(text).findings[0].details["size"] == 2
    train(SCHEME, study(25, make), RoundSettings()).save(tmp_path / "model")
    (found,) = load_model(tmp_path / "model").annotate([text])[0].findings
    assert found.details == {"side": "left", "size": 41, "axes": (41,)}
    assert [text[slice(*it)] for it in found.evidence["size"]] == ["41 mm"]


def test_it_learns_wording_that_the_rules_lack_and_ties_the_finding_to_it():
    def make(size, side):
        word = {"left": "port", "right": "starboard"}[side]
        return f"There is a {word} blob of {size} mm.", nodule(side=side, size=size)

    text = "Clear bases. There is a starboard blob of 41 mm."
    (found,) = train(SCHEME, study(30, make), RoundSettings()).annotate([text])[0].findings
    assert (found.details["side"], found.details["size"]) == ("right", 41)
    assert found.ranges[0][0] >= text.index("There")


def test_a_detail_that_nobody_was_asked_for_teaches_nothing():
    def make(size, side):
        return f"A {size} mm {side} nodule.", replace(nodule(side=side), asked=frozenset(["side"]))

    assert details(train(SCHEME, study(30, make), RoundSettings()), "A 7 mm left nodule.")[0]["size"] == 7
    asked = study(30, lambda size, side: (f"A {size} mm {side} nodule.", nodule(side=side)))
    assert details(train(SCHEME, asked, RoundSettings()), "A 7 mm left nodule.") == [{"side": "left"}]


def test_the_test_split_teaches_nothing():
    wrong = study(30, lambda size, side: (f"A {size} mm {side} nodule.", nodule()))
    records = [*(replace(it, split=TEST) for it in wrong), Record("unread", "A 7 mm left nodule.")]
    (found,) = run_round(SCHEME, records, RoundSettings(size=0)).annotations[-1].findings
    assert found.details["size"] == 7


def test_it_learns_that_a_number_is_not_the_one_asked_for():
    records = [
        *(gold(n, f"LVEF {n}%.", lvef=str(n)) for n in range(30, 50)),
        *(
            replace(gold(n, f"LVEF {n}% in the donor."), left_empty=frozenset(["lvef"]))
            for n in range(50, 70)
        ),
    ]
    said = train(SCHEME, records, RoundSettings()).annotate(["LVEF 71%.", "LVEF 71% in the donor."])
    assert [it.labels.get("lvef") for it in said] == ["71", None]


def test_a_choice_that_most_reports_lack_is_not_given_to_them():
    # The rules are wrong about these, so the model takes the label over.
    graded = [gold(n, "Grade low, corrected upwards.", grade="high") for n in range(15)]
    model = train(
        SCHEME, [*graded, *(gold(n, "The lungs are clear.") for n in range(15, 45))], RoundSettings()
    )
    said = model.annotate(["Grade low, corrected upwards.", "The lungs are clear.", "Grade none."])
    assert [it.labels.get("grade") for it in said] == ["high", None, "none"]


@pytest.mark.parametrize(
    ("doubtful", "key"), [("A left nodule, 6 mm, cavity 3 mm.", "nodule"), ("LVEF 40% or 55%.", "lvef")]
)
def test_doubt_about_a_value_queues_a_report_and_withholds_its_automatic_label(doubtful, key):
    read = study(30, lambda size, side: (f"A {size} mm {side} nodule.", nodule(side=side, size=size)))
    plain = [Record(f"plain {n}", f"A {n} mm left nodule.") for n in range(3, 30)]
    records = [Record("doubtful", doubtful), *plain, *read]
    result = run_round(SCHEME, records, RoundSettings(size=1))
    assert [(pick.row, key in pick.labels) for pick in result.picks] == [(0, True)]
    assert result.agreed == list(range(1, len(plain) + 1))


def test_a_scheme_of_one_number_runs_a_round():
    scheme = parse_scheme("name: echo\nlabels: [{key: lvef, kind: number, unit: '%', terms: [LVEF]}]")
    records = [
        Record(str(n), f"LVEF {n}%.", labels={"lvef": str(n)} if n < 35 else None) for n in range(30, 50)
    ]
    result = run_round(scheme, records, RoundSettings(size=3))
    assert [it.labels for it in result.annotations] == [{"lvef": str(n)} for n in range(30, 50)]
    assert (len(result.picks), len(result.training_ids)) == (3, 5)
