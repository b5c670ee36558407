"""Folds of marked gold, and the simulation's scores for entities and relations."""

from dataclasses import replace

import pytest

from mlcore.extract.model import train_span_model
from mlcore.loop import RoundSettings, entity_validation, simulate
from mlcore.records import TEST
from tests.support import graphs


@pytest.fixture
def trainings(monkeypatch):
    """The gold that each fold was given. Its model learns none of it, which saves the time."""
    given = []

    def untaught(scheme, gold):
        given.append(gold)
        return train_span_model(scheme)

    monkeypatch.setattr(entity_validation, "train_span_model", untaught)
    return given


def test_no_fold_parts_a_patient_or_sees_the_evaluation_set(trainings):
    gold = [replace(it, patient=f"p{n // 3}") for n, it in enumerate(graphs.reports("gold", 33))]
    held_out = graphs.reports("HELD", 1, split=TEST, patient="p10")

    folds = entity_validation.cross_validate_entities(graphs.GRAPH, gold + held_out)

    assert (folds.folds, folds.marked, folds.found.keys()) == (5, 30, {it.id for it in gold[:30]})
    assert [(len(seen), len({it.patient for it in seen})) for seen in trainings] == [(24, 8)] * 5


@pytest.mark.parametrize(("count", "run"), [(150, 2), (1000, 1)])
def test_much_gold_gets_fewer_folds_and_then_a_sample(trainings, count, run):
    gold = [replace(it, text=it.text.ljust(1000)) for it in graphs.reports("gold", count)]

    folds = entity_validation.cross_validate_entities(graphs.GRAPH, gold)

    assert folds.folds == run and sum(map(len, trainings)) <= 300
    assert folds.trained_on == min(map(len, trainings)) and 0 < len(folds.found) <= 150


def test_a_simulation_scores_entities_and_relations_beside_the_labels():
    records = graphs.reports("pool", 15) + graphs.reports("HELD", 10, split=TEST)
    records = [replace(it, labels={"effusion": "absent"}) for it in records]

    result = simulate(graphs.WITH_LABELS, records, 15, ["random"], 1, settings=RoundSettings(), ablation=())

    first, last = result["curves"]["random"]
    assert (result["scored"], result["rules"]["relation_f1"], first["relation_f1"]) == ("labels", 0.4, 0.4)
    assert first["entity_f1"] == 28 / 30 < last["entity_f1"] and last["relation_f1"] > 0.4
