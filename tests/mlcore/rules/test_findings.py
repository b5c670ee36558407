"""The findings that the rules propose. The cases in `findings/` are invented and model-labelled."""

import functools
import random
import re
from pathlib import Path

import pytest
import yaml

from mlcore.annotation import agreeing
from mlcore.rules import RuleLabeler
from mlcore.scheme import build_scheme, number_text
from mlcore.text import language_codes

FOLDER = Path(__file__).with_name("findings")
JUMBLES = 2
LESION = ["side", "zone", "size", "prior_size", "change"]
DETAILS = {
    "nodule": [*LESION, "density", "attenuation"],
    "effusion": ["side", "degree", "change"],
    "atelectasis": ["side", "zone"],
    "follow_up": ["test", "interval"],
}


@functools.cache
def cases(code):
    return yaml.safe_load((FOLDER / f"{code}.yaml").read_text("utf-8"))


@functools.cache
def labeler(code):
    words = cases(code)
    labels = [
        {"key": key, "terms": terms, "details": DETAILS.get(key, LESION), "planned": key == "follow_up"}
        for key, terms in words["labels"].items()
    ]
    details = [{"key": key, "options": words[key]} for key in ("density", "test")]
    details.append({"key": "attenuation", "unit": "HU"})
    return RuleLabeler(build_scheme({"name": "x", "language": code, "details": details, "labels": labels}))


def rows(result):
    """Each finding in brief: "nodule right 9x6 was=7 larger"."""
    prefixes = {"prior_size": "was=", "attenuation": "hu="}

    def brief(key, value):
        numbers = value if isinstance(value, tuple) else [value]
        return (
            value if isinstance(value, str) else prefixes.get(key, "") + "x".join(map(number_text, numbers))
        )

    return "; ".join(
        " ".join([it.label, *(brief(key, value) for key, value in it.details.items() if key != "size")])
        for it in result.findings
    )


def unordered(listed):
    return sorted(sorted(row.split()) for row in listed.split(";") if row)


def faults(code):
    for text, expected in cases(code)["cases"]:
        if unordered(found := rows(labeler(code).label(text))) != unordered(expected):
            yield f"{text!r}\n  expected {expected}\n  found    {found}"


@pytest.mark.parametrize("code", language_codes())
def test_findings_are_tabulated_as_a_radiologist_would(code):
    assert not "\n".join(faults(code))


def rules(labels, details=(), language="en"):
    return RuleLabeler(
        build_scheme({"name": "x", "language": language, "details": details, "labels": labels})
    )


def nodules(*keys, details=()):
    return rules([{"key": "nodule", "terms": ["nodule"], "details": keys}], details)


def words(text, ranges):
    return [text[start:end] for start, end in ranges]


def test_a_finding_told_twice_has_both_ranges_and_the_words_of_each_detail():
    text = "FINDINGS: Right upper lobe nodule, 0.9 x 0.6 cm, was 7 mm.\nIMPRESSION: Nodule in the RUL."
    (finding,) = labeler("en").label(text).findings
    assert words(text, finding.ranges) == ["nodule", "Nodule"]
    assert finding.details == {
        "side": "right", "zone": "upper", "size": 9, "axes": (9, 6), "prior_size": 7, "change": "larger",
    }  # fmt: skip
    assert words(text, finding.evidence["side"]) == ["Right upper", "RUL"]
    assert words(text, finding.evidence["change"]) == ["0.9 x 0.6 cm", "7 mm"]


def test_values_include_those_given_to_nothing_but_not_those_of_ignored_sections():
    text = "HISTORY: Left pain.\nFINDINGS: The right tube ends 3 cm above the carina."
    values = nodules("side", "size", "prior_size").label(text).values
    assert [(it.key, it.value, text[slice(*it.range)]) for it in values] == [
        ("side", "right", "right"), ("size", (30,), "3 cm"), ("prior_size", (30,), "3 cm"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("detail", "text", "expected"),
    [
        ({"key": "size", "unit": "cm"}, "A 12 x 8 mm nodule.", "nodule 1.2x0.8"),
        ({"key": "size", "unit": "mm", "maximum": 30}, "A 12 cm nodule.", "nodule"),
        ({"key": "side", "options": ["left", "right"]}, "Bilateral nodules.", "nodule left; nodule right"),
        (
            {"key": "side", "options": {"left": ["port"], "right": []}},
            "Port nodule. RUL nodule.",
            "nodule left; nodule right",
        ),
        (
            {"key": "zone", "options": ["upper", "hilar"]},
            "A hilar nodule. A RUL nodule.",
            "nodule hilar; nodule upper",
        ),
        ({"key": "zone", "options": ["upper", "hilar"]}, "A lingular nodule.", "nodule"),
        ({"key": "change", "options": ["new", "stable"]}, "Nodule, 6 mm, was 4 mm.", "nodule"),
        (
            {"key": "edge", "options": ["smooth", "ill_defined"], "except": ["smooth muscle"]},
            "An ill-defined smooth muscle nodule.",
            "nodule ill_defined",
        ),
        (
            {"key": "suv", "terms": ["suv", "suvmax"]},
            "An 8 mm nodule (image 31) with SUVmax of 4,5, previously 3.",
            "nodule 4.5",
        ),
        (
            {"key": "core", "unit": "mm", "terms": ["solid component"]},
            "A 14 mm nodule with a 0.5 cm solid component.",
            "nodule 5",
        ),
        (
            {"key": "core", "unit": "mm", "terms": ["solid component"]},
            "A 14 mm nodule. Its solid component measures 5 mm.",
            "nodule 5",
        ),
        (
            {"key": "depth", "unit": "cm", "terms": ["from the nipple"]},
            "An 8 mm nodule, 30 mm from the nipple.",
            "nodule 3",
        ),
        ({"key": "volume", "unit": "mm3"}, "An 8 mm nodule of 0.25 ml.", "nodule 250"),
    ],
)
def test_a_scheme_adds_details_and_changes_the_built_in_ones(detail, text, expected):
    assert rows(nodules(detail["key"], details=[detail]).label(text)) == expected


def test_a_label_without_details_is_a_finding_of_the_parent_that_has_them():
    labels = [
        {"key": "lesion", "details": ["side", "size"]},
        {"key": "mass", "parent": "lesion", "terms": ["mass"]},
        {"key": "scar", "parent": "lesion", "terms": ["scar"], "propagate": []},
    ]
    result = rules(labels).label("A 4 cm left mass and a 9 mm right scar. Possible right mass.")
    assert rows(result) == "lesion left 40; lesion right"
    assert [it.state for it in result.findings] == ["present", "uncertain"]


EJECTION = {
    "key": "ef",
    "kind": "number",
    "unit": "%",
    "maximum": 100,
    "terms": ["ejection fraction", "lvef", "fevg", "fevi"],
}
AORTA = {"key": "aorta", "kind": "number", "unit": "mm", "terms": ["aorta"]}
SCORE = {"key": "calcium", "kind": "number", "terms": ["calcium score", "agatston"]}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "LVEF 55%. The aorta measures 4.1 x 3.9 cm.", {"ef": "55", "aorta": "41"}),
        ("en", "The ejection fraction is estimated at 55-60%.", {"ef": "57.5"}),
        ("en", "The ejection fraction is 55 to 60 percent.", {"ef": "57.5"}),
        ("en", "The ejection fraction was 55%.", {"ef": "55"}),
        ("en", "LVEF: 48", {"ef": "48"}),
        ("en", "LVEF >55%.", {"ef": "55"}),
        ("en", "A 45% ejection fraction, with 70% stenosis.", {"ef": "45"}),
        ("en", "LVEF (normal >55%): 40%.", {"ef": "40"}),
        ("en", "LVEF 40% (normal range 55-70%).", {"ef": "40"}),
        ("en", "LVEF has improved from 35% to 50%.", {"ef": "50"}),
        ("en", "LVEF improved to 50% from 35%.", {"ef": "50"}),
        ("en", "On the prior study, the LVEF was 35%. The LVEF is 50%.", {"ef": "50"}),
        ("en", "Compared with the prior study, the LVEF is 50%.", {"ef": "50"}),
        ("en", "Previous LVEF 35%.", {}),
        ("en", "LVEF was 35% in 2019.", {}),
        ("en", "Normal LVEF of 60%.", {"ef": "60"}),
        ("en", "HISTORY: LVEF 20%.\nFINDINGS: LVEF not measured, heart rate 70 bpm.", {}),
        ("en", "LVEF is normal and there is a 50% stenosis.", {}),
        ("en", "LVEF 550%.", {}),
        ("en", "LVEF 55%.\nADDENDUM: The LVEF should read 45%, not 55%.", {"ef": "45"}),
        ("en", "ADDENDUM: LVEF is 45%.\n\nFINDINGS: LVEF 55%.", {"ef": "45"}),
        ("en", "A 6 mm nodule lies 2 cm from the aorta.", {}),
        ("en", "The aorta is normal, with a 12 mm node beside it.", {}),
        ("en", "Calcium score: 1,204 (75th percentile).", {"calcium": "1204"}),
        ("en", "The total Agatston score on 3 mm slices is 0.", {"calcium": "0"}),
        ("fr", "FEVG estimée à 47,5 % contre 60 % en 2020.", {"ef": "47.5"}),
        ("es", "FEVI previa del 30%. FEVI actual del 45 %.", {"ef": "45"}),
    ],
)  # fmt: skip
def test_a_number_is_the_current_value_beside_its_terms(language, text, expected):
    result = rules([EJECTION, AORTA, SCORE], language=language).label(text)
    assert result.labels == expected
    assert {it.label: it.state for it in result.mentions} == expected
    assert result.findings is None


def test_a_number_needs_its_parent():
    labeler = rules([{"key": "aneurysm", "terms": ["aneurysm"]}, AORTA | {"parent": "aneurysm"}])
    assert labeler.label("Aneurysm of the aorta, 5.2 cm.").labels == {"aneurysm": "present", "aorta": "52"}
    assert labeler.label("No aneurysm. Aorta 2.2 cm.").labels == {"aneurysm": "absent"}


@pytest.mark.parametrize("code", language_codes())
def test_any_jumble_of_words_gives_findings_that_an_import_would_accept(code):
    chance, scheme = random.Random(0), labeler(code).scheme
    pieces = re.findall(r"\S+\s*", " ".join(text for text, _ in cases(code)["cases"]))
    for length in [*range(1, 60)] * JUMBLES + [3000]:
        text = "".join(chance.choices(pieces, k=length))
        result = labeler(code).label(text)
        assert agreeing(scheme, result.labels, result.findings) == result.findings, text
        for finding in result.findings:
            assert finding.evidence.keys() == finding.details.keys() - {"axes"}, text
            assert all(words(text, sum(finding.evidence.values(), finding.ranges))), text
            for key in finding.evidence:
                detail = scheme.detail_types[key]
                assert detail.read(detail.shown(finding.details))[key] == finding.details[key], text
        assert all(it.sentence[0] <= it.range[0] < it.range[1] <= it.sentence[1] for it in result.values), (
            text
        )


@pytest.mark.parametrize(
    ("code", "text", "state"),
    [
        ("en", "The mass measures 18 vs 25 mm.", "present"),
        ("fr", "Masse de 12 mm versus 8 mm.", "present"),
        ("en", "Mass vs 2 cm cyst.", "uncertain"),
    ],
)
def test_a_comparison_of_sizes_is_no_hedge(code, text, state):
    assert labeler(code).label(text).labels["mass"] == state
