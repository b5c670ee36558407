from pathlib import Path

import pytest
import yaml

from mlcore.rules import RuleLabeler
from mlcore.scheme import builtin_names, dump_scheme, load_scheme, parse_scheme

REPORTS = yaml.safe_load(Path(__file__).with_name("builtin-reports.yaml").read_bytes())


@pytest.mark.parametrize("name", builtin_names())
def test_a_builtin_scheme_defines_its_labels_and_says_that_it_awaits_review(name):
    scheme = load_scheme(name)
    assert "await a radiologist's review" in scheme.description
    assert [label.key for label in scheme.labels if not label.definition] == []
    assert parse_scheme(dump_scheme(scheme)) == scheme


def test_the_danish_scheme_has_49_labels_each_with_terms():
    assert sum(bool(label.terms) for label in load_scheme("chest-xray-da").labels) == 49


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "chest-xray-en",
            "The heart is not enlarged. Bibasilar atelectasis. Pericardial effusion. Subcutaneous emphysema.",
            {
                "cardiomegaly": "absent",
                "lung_opacity": "present",
                "effusion": "unmentioned",
                "emphysema": "unmentioned",
            },
        ),
        (
            "chest-xray-en",
            "Right PICC line. No focal consolidation, pleural effusion, or pneumothorax is seen.",
            {"abnormal": "absent", "support_devices": "present", "pneumothorax": "absent"},
        ),
        (
            "chest-xray-es",
            "Índice cardiotorácico aumentado. Condensación basal derecha. Sin derrame ni neumotórax.",
            {
                "cardiomegaly": "present",
                "consolidation": "present",
                "effusion": "absent",
                "pneumothorax": "absent",
            },
        ),
        (
            "chest-xray-da",
            "Diffuse infiltrater. Hjertet er ikke forstørret. Subkutant emfysem. Velplaceret CVK.",
            {
                "DiffuseInfiltrate": "present",
                "Infiltrate": "present",
                "Cardiomegaly": "absent",
                "SubcutaneousEmphysema": "present",
                "Emphysema": "unmentioned",
                "CorrectPlacement": "present",
            },
        ),
        (
            "chest-xray-da",
            "Ingen infiltrater. Intet abnormt.",
            {"DiffuseInfiltrate": "absent", "NotAbnormal": "present"},
        ),
        (
            "breast-surgery-en",
            "Bilateral screening mammogram. HISTORY: Left lumpectomy in 2015. Right knee surgery.",
            {"surgery": "present", "side": "left"},
        ),
        (
            "breast-surgery-en",
            "Her sister had a mastectomy. Core biopsy on the left. Lumpectomy is planned.",
            {"surgery": "absent"},
        ),
        (
            "breast-surgery-en",
            "Right breast cancer. Treated with lumpectomy. No recurrence at the lumpectomy site.",
            {"surgery": "present", "side": "right"},
        ),
    ],
)
def test_a_builtin_scheme_labels_a_report(name, text, expected):
    labels = RuleLabeler(load_scheme(name)).label(text).labels
    assert {key: labels.get(key) for key in expected} == expected


def test_the_mammography_schemes_ask_the_same_questions():
    def questions(scheme):
        labels = [(it.key, it.states, it.details, it.planned, it.ordered) for it in scheme.labels]
        return labels, [(it.key, list(it.options)) for it in scheme.details]

    english, *others = (questions(load_scheme(f"mammography-{code}")) for code in ("en", "fr", "es"))
    assert others == [english, english]


@pytest.mark.parametrize("name", REPORTS)
def test_a_builtin_scheme_reads_whole_reports(name):
    labeler = RuleLabeler(load_scheme(name))
    faults = []
    for number, report in enumerate(REPORTS[name], 1):
        result = labeler.label(report["text"])
        said = {key for key, state in result.labels.items() if state not in ("absent", "unmentioned")}
        for key in said | report["labels"].keys():
            if result.labels.get(key) != report["labels"].get(key):
                faults.append(f"{number}: {key} is {result.labels.get(key)}")
        for key, expected in report.get("findings", {}).items():
            found = [it.details for it in result.findings if it.label == key]
            if len(found) != len(expected) or any(
                a.items() - b.items() for a, b in zip(expected, found, strict=True)
            ):
                faults.append(f"{number}: {key} has {found}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("Thyroid gland: Enlarged. There is an 8 mm nodule.", []),
        ("Thyroid gland: Enlarged, irregular, and with an 8 mm nodule.", []),
        ("Thyroid gland:\nEnlarged.\n8 mm nodule.\n\n5 mm nodule.", [5]),
        ("Upper abdomen: 15 mm nodule. 9 mm nodule. 4 mm nodule in the left lower lobe.", [4]),
        ("Lower neck: Normal.\nThere is a 5 mm nodule.", [5]),
        ("Mediastinum: Normal. Lungs: Emphysema. 5 mm nodule.", [5]),
        ("Chest and abdomen: Normal heart. 5 mm nodule.", [5]),
        ("Thyroid: Normal. IMPRESSION: 5 mm nodule.", [5]),
    ],
)
def test_a_nodule_under_the_heading_of_another_organ_is_no_lung_nodule(text, sizes):
    findings = RuleLabeler(load_scheme("chest-ct-en")).label(text).findings
    assert [it.details["size"] for it in findings if it.label == "nodule"] == sizes
