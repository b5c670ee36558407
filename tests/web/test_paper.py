"""The draft of a paper tells what happened, and nothing that identifies anybody."""

import re
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.test import Client

from annotator.selectors.export import conduct
from annotator.selectors.paper import draft, flow
from annotator.selectors.paper.study import Study
from annotator.services import scheme_edits
from annotator.services.archive import exclusions
from annotator.services.privacy import withdrawing
from annotator.services.project import tokens
from mlcore.evaluation import Sample, diagnostic_accuracy, evaluate
from mlcore.records import TEST
from mlcore.scheme import build_scheme
from tests.support.lab import Lab, records
from tests.web.test_prevalence import LABELS, SCHEME, study


def adds_up(box):
    return not box.parts or (box.count == sum(it.count for it in box.parts) and all(map(adds_up, box.parts)))


def test_accuracy_is_weighted_and_resampled_as_the_scores_are():
    pairs = [("present", "present")] * 8 + [("present", "absent")] * 2
    pairs += [("uncertain", "present")] * 5 + [("absent", "absent")] * 10 + [(None, "present")] * 3
    gold, said = ([{"effusion": it} if it else {} for it in side] for side in zip(*pairs, strict=True))
    weights, patients = [1] * 15 + [4] * 13, [str(n // 2) for n in range(28)]
    sample = Sample.of(SCHEME, gold, said, weights=weights, patients=patients)

    it, scored = diagnostic_accuracy(sample)[0], evaluate(sample).states[0]

    assert (it.true_positives, it.false_positives, it.false_negatives, it.true_negatives) == (8, 5, 2, 10)
    assert (it.specificity.value, it.npv.value) == pytest.approx((40 / 45, 40 / 42))
    assert it.specificity.low < 40 / 45 < it.specificity.high
    assert (it.sensitivity, it.ppv, it.f1) == (scored.recall.model, scored.precision.model, scored.f1.model)


def test_an_empty_project_claims_nothing(lab, capsys):
    call_command("methods", "chest")
    text = capsys.readouterr().out

    assert "The project includes no report" in text
    assert "No evaluation set was drawn." in text
    assert "### CLAIM (2024): answered\n\nNone." in text
    assert "![" not in text


def test_a_study_is_told_without_its_reports_or_people(transactional_db, tmp_path):
    lab = study()
    unread = lab.project.reports.exclude(split=TEST).order_by("-pk")
    exclusions.exclude(lab.project, [unread[0].pk], f"Wrong side in {unread[0].patient}, <b>under 18</b>")
    withdrawing.withdraw(lab.project, unread[9].patient)
    added = [LABELS[0] | {"terms": ["effusion", "fluid at the right"]}, *LABELS[1:], {"key": "mass"}]
    scheme_edits.add_version(lab.project, build_scheme({"name": "chest", "labels": added}))

    call_command("methods", "chest", "-o", tmp_path / "my paper.md")
    text, boxes = (tmp_path / "my paper.md").read_text(), flow.of_study(Study(lab.project))

    assert adds_up(boxes)
    assert [it.count for it in (boxes, *boxes.parts)] == [600, 2, 1, 597]
    assert "597 reports of 299 patients from 3 sites dated 2020-01-01 to 2022-11-01." in text
    for told in (
        "Nobody read a report in Goldread",
        "1 patient withdrew",
        "For 150, some or all of it was imported",
    ):
        assert told in text
    assert re.search(r"\| Effusion( \| \d+){4}( \| [\d.]+ \([\d.]+ to [\d.]+\)){5} \|", text)
    assert "Not scored, as newer than the round or the evaluation gold: Mass." in text
    assert not re.search(r"\bS\d|fluid at|<b>|rosa", text, re.IGNORECASE)
    assert "![Flow of reports](my%20paper-flow.svg)" in text
    assert "n = 597" in ElementTree.parse(tmp_path / "my paper-flow.svg").getroot().itertext()
    client = lab.client(lab.ada)
    assert "&lt;b&gt;under 18" in client.get(lab.url("methods/")).text
    names = ZipFile(BytesIO(client.get(lab.url("methods/zip/")).content)).namelist()
    assert sorted(names) == ["methods-flow.svg", "methods-prevalence.svg", "methods.md"]
    api = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})
    assert api.get("/api/v1/projects/chest/methods").json()["markdown"] == draft.of_project(lab.project).text


def test_readers_are_counted_and_a_files_test_reports_are_not_called_random(db):
    lab = Lab(readers=2)
    lab.queue(2)
    for state in "present", "absent":
        lab.read(lab.rosa, effusion="present")
        lab.read(lab.ben, effusion=state)
    lab.read(lab.judy, effusion="absent")
    lab.add([replace(it, split=TEST, site="") for it in records(3, start=2)])

    text = draft.of_project(lab.project).text

    assert conduct.evaluation_sample(lab.project)[:2] == (0, 3)
    assert "2 readers made 4 readings of 2 reports. Of these readings, 0 were blind" in text
    assert "1 adjudicator decided the differences in 1 report" in text
    assert "An imported file marked 3." in text
    assert "at random" not in text
    assert "for reports in English." in text
    assert "| Reports without a site | 3 | 3 | 0 |" in text
    assert not re.search("rosa|judy", text)
