"""Which labels have settled, as the page, the command and the API tell it."""

from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command

from annotator.selectors import label_standing
from annotator.services import scheme_edits
from annotator.services.learning import rounds
from annotator.services.project import tokens
from mlcore.loop import RoundSettings, standing, with_unseen
from mlcore.scheme import parse_scheme
from tests.support.lab import Lab, records

LABELS = """
name: s
labels:
  - {key: cardiomegaly, kind: flag, terms: [cardiomegaly]}
  - {key: sarcoid, kind: flag, terms: [sarcoidosis]}
  - {key: mystery, kind: flag}
"""
STEADY = {
    "examples": 40,
    "f1": 0.95,
    "unread": 900,
    "found": 90,
    "doubted": 2,
    "changed": 0.01,
    "has_terms": True,
}


@pytest.mark.parametrize(
    ("rounds", "status"),
    [
        ([{"read": 200}, {"read": 250}, {"read": 300}], "settled"),
        ([{"read": 250}, {"read": 300}], "read_more"),
        ([{"read": 200}, {"read": 250, "changed": 0.3}, {"read": 300}, {"read": 300}], "read_more"),
        ([{"read": 200}, {"read": 300}, {"read": 310, "changed": None}], "settled"),
        ([{"read": 200}, {"read": 300, "doubted": 60}], "read_more"),
        ([{"read": 200}, {"read": 300, "f1": 0.6}], "add_terms"),
        ([{"read": 300, "examples": 3}], "read_more"),
        ([{"read": 300, "unread": 0, "found": 0, "doubted": 0, "changed": None}], "settled"),
    ],
)
def test_a_label_settles_once_readings_no_longer_move_it(rounds, status):
    assert standing([STEADY | it for it in rounds]).status == status


def test_a_few_finds_in_a_sample_are_many_in_a_large_archive():
    rare = STEADY | {"read": 300, "examples": 3, "found": 2}
    assert standing([rare]).status == "too_rare"
    assert standing([with_unseen(rare, 90_000)]).status == "read_more"


def test_the_page_the_command_and_the_api_give_each_label_a_status(db):
    lab = Lab(scheme=(scheme := parse_scheme(LABELS)))

    def read(count, **fields):
        for it in records(count, start=lab.project.reports.count()):
            found = {"cardiomegaly": "present"} if "cardiomegaly" in it.text else {}
            yield replace(it, labels=scheme.defaults() | found, **fields)

    lab.add(30)
    # What the evaluation set says must not count.
    lab.add([replace(it, labels={"sarcoid": "present"}) for it in read(20, split="test")])
    for _ in range(2):
        lab.add(list(read(100)))
        rounds.launch(lab.project, RoundSettings(size=0))
        lab.work()
    scheme_edits.add_version(lab.project, parse_scheme(LABELS + "  - {key: added}"))

    ada, out = lab.client(lab.ada), StringIO()
    headers = {"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"}
    told = ada.get("/api/v1/projects/chest/standing", headers=headers).json()
    assert [(it["key"], it["status"], it["examples"]) for it in told["labels"]] == [
        ("mystery", "add_terms", 0),
        ("added", "read_more", None),
        ("sarcoid", "too_rare", 0),
        ("cardiomegaly", "settled", 40),
    ]
    assert "have settled: 1 of 4" in ada.get(lab.url("rounds/")).text
    call_command("status", "chest", stdout=out)
    assert "  Too rare to find: Sarcoid\n  Settled: Cardiomegaly\n" in out.getvalue()

    # As a round of an earlier release.
    del lab.project.current_round.summary["labels"]
    lab.project.current_round.save()
    assert not label_standing.of_project(lab.project).labels
    assert "have settled" not in ada.get(lab.url("rounds/")).text
