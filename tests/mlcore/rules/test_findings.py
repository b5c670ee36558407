"""The findings that the rules propose. The cases in `findings/` are invented and model-labelled."""

import functools
from pathlib import Path

import pytest
import yaml

from mlcore.rules import RuleLabeler
from mlcore.scheme import build_scheme, number_text
from mlcore.text import language_codes

FOLDER = Path(__file__).with_name("findings")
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
