"""Entities and codes through a project's rounds."""

import pytest
from django.core.management import call_command

from annotator.selectors.reading import backlog
from annotator.services import scheme_edits
from annotator.services.learning import rounds
from mlcore.learners.model import load_model
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import load_scheme, parse_scheme
from tests.support.lab import Lab
from tests.support.marking import span


@pytest.fixture
def lab(db, tmp_path):
    (tmp_path / "icd.csv").write_text(
        "code,title\nJ90,Pleural effusion\nJ93,Pneumothorax\nI51.7,Cardiomegaly\n"
    )
    (tmp_path / "coded.yaml").write_text("name: coded\nspans: [{key: diagnosis, codes: icd.csv}]")
    return Lab(scheme=load_scheme(tmp_path / "coded.yaml"))


def coded(id_, words, code, **fields):
    text = f"There is {words} in study {id_}."
    return Record(id_, text, spans=(span(text, "diagnosis", words, code=code),), **fields)


def run(lab):
    rounds.launch(lab.project, RoundSettings(size=1))
    job = lab.work()
    assert job.state == "done", job.message
    stored = lab.project.current_round.predictions.values_list("report__external_id", "entities")
    return {id_: [(it.get("code"), it["state"]) for it in entities] for id_, entities in stored}


def test_a_round_links_from_the_terminology_and_then_from_what_readers_coded(lab, tmp_path):
    lab.add([Record("a", "No pneumothorax."), Record("b", "A big heart is seen.")])
    assert run(lab) == {"a": [("J93", "absent")], "b": []}
    lab.add([coded(f"g{n}", "big heart", "I51.7") for n in range(3)])

    assert run(lab)["b"] == [("I51.7", "present")]

    assert lab.project.current_round.summary["gold"] == 3
    assert backlog.waiting(lab.project).count() == 1
    call_command("export", lab.project.name, what="model", output=tmp_path / "model")
    lab.project.code_lists.get().path.unlink()
    ((entity,),) = load_model(tmp_path / "model").find_entities(["Small pneumothorax."])
    assert entity.span.code == "J93"


def test_the_evaluation_sets_entities_are_scored_and_never_learned(lab):
    lab.add([Record("a", "The hydrops is large.")])
    lab.add([coded(f"t{n}", "hydrops", "Q99", split=TEST) for n in range(3)])
    lab.add([coded("t9", "pneumothorax", "J93", split=TEST)])

    assert run(lab)["a"] == []

    assert lab.project.current_round.training.link_ranks == [None, None, None, 1]


def test_gold_that_is_older_than_a_type_does_not_silence_its_terms(lab):
    lab.add([Record("a", "No study."), *(coded(f"g{n}", "big heart", "I51.7") for n in range(5))])
    grown = "name: coded\nspans: [{key: diagnosis, codes: icd.csv}, {key: exam, terms: [study]}]"
    scheme_edits.add_version(lab.project, parse_scheme(grown))

    assert run(lab)["a"] == [(None, "absent")]
