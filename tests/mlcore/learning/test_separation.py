"""No evaluation report, nor its patient or its text, reaches training, tuning or sampling."""

from dataclasses import replace

import numpy as np
import pytest

from mlcore.classify.corpus import read_corpus
from mlcore.classify.linear.learner import LinearLearner
from mlcore.classify.splits import stratified_folds
from mlcore.learners.model import train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RECIPES, RoundSettings
from mlcore.records import TEST, Record, Span
from mlcore.scheme import build_scheme
from mlcore.voters import training
from mlcore.voters.training import gold_dataset

MARK = "Held apart."


class Sealed(dict):
    """Labels that fail the test when anything reads them."""

    def _opened(self, *_):
        raise AssertionError("Held-out labels were read.")

    get = items = keys = values = __getitem__ = __iter__ = __len__ = __contains__ = _opened


@pytest.fixture
def records(archive):
    records = archive.with_gold(60)[:150]
    for number, source in enumerate(archive.read[150:170]):
        held = replace(source, text=f"{source.text} {MARK}", split=TEST, labels=Sealed())
        labels = Sealed() if number % 2 else None
        same_patient = Record(
            f"patient-{number}", f"Follow-up {number}. {MARK}", patient=held.patient, labels=labels
        )
        records += [held, same_patient, Record(f"text-{number}", held.text, labels=labels)]
    return records


@pytest.fixture
def taught(monkeypatch):
    """The texts of each fit of the real learner, with the sentences that it may adapt to."""
    fits, fit = [], LinearLearner.fit

    def watched(self, datasets, progress):
        fits.append(
            [(dataset.corpus.texts[row], dataset.is_gold) for dataset in datasets for row in dataset.rows]
        )
        fits[-1] += [(sentence, False) for sentence in datasets[0].pool_sentences()]
        return fit(self, datasets, progress)

    monkeypatch.setattr(LinearLearner, "fit", watched)
    return fits


@pytest.mark.parametrize("recipe", [it for it in RECIPES if it != "gan"])
def test_a_round_only_scores_what_is_held_apart(archive, records, taught, recipe):
    result = run_round(archive.scheme, records, RoundSettings(size=500, recipe=recipe))

    assert ("Film 149.", False) in taught[-1]
    assert not any(MARK in text for fit in taught for text, _ in fit)
    assert {pick.row for pick in result.picks} == set(range(60, 150))
    assert all(row < 150 for row in [*result.automatic, *(review.row for review in result.reviews)])
    assert set(result.training_ids) == set(result.out_of_fold) == {record.id for record in records[:60]}
    assert len(result.predictions) == len(records)


@pytest.mark.parametrize("has_labels", [True, False])
def test_what_is_held_apart_is_neither_span_gold_nor_in_the_pool(archive, records, monkeypatch, has_labels):
    labels = archive.scheme.labels if has_labels else ()
    scheme = build_scheme({"name": "marked", "labels": labels, "spans": [{"key": "finding"}]})
    for row, record in enumerate(records):
        if record.labels is not None:
            at = record.text.find(MARK)
            records[row] = replace(record, spans=(Span(((at, at + 4),), "finding"),) if at >= 0 else ())
    given, train_span_model = [], training.train_span_model

    def watched(scheme, gold, pool, *rest):
        given.append(([record.text for record in gold], list(pool)))
        return train_span_model(scheme, gold, pool, *rest)

    monkeypatch.setattr(training, "train_span_model", watched)
    train(scheme, records, RoundSettings())
    result = run_round(scheme, records, RoundSettings(size=500))

    texts = [record.text for record in records]
    assert given == [(texts[:60], texts[60:150])] * 2
    assert {pick.row for pick in result.picks} == set(range(60, 150))
    assert result.entities == [[]] * len(records)


def test_training_gives_the_same_model_with_and_without_what_is_held_apart(archive, records):
    texts = [record.text for record in archive.read]
    with_it, without = (train(archive.scheme, some, RoundSettings()) for some in (records, records[:150]))
    assert np.array_equal(with_it.predict(texts).probabilities, without.predict(texts).probabilities)


def test_a_last_model_that_learned_from_what_is_now_evaluation_keeps_no_label(archive):
    records = archive.with_gold(120)
    last = train(archive.scheme, records, RoundSettings())
    records[0] = replace(records[0], split=TEST)

    result = run_round(archive.scheme, records, RoundSettings(recipe="rules"), previous=last)

    assert "last" not in result.model.sources.values()


def test_sentences_about_relatives_are_added_only_to_reports_of_the_training_folds(archive, taught):
    originals = {record.text for record in archive.read}
    train(archive.scheme, archive.with_gold(100), RoundSettings())

    for fit in taught:
        gold = {text for text, is_gold in fit if is_gold}
        made_from = {text.partition("\n")[2] for text in gold - originals}
        assert made_from
        assert made_from <= gold


def test_folds_keep_a_patient_together_and_spread_a_rare_label(archive):
    records = [
        Record(
            f"{n}",
            f"Film {n}.",
            patient=f"p{n // 2}",
            labels={"never": "present" if n % 20 == 0 else "absent"},
        )
        for n in range(100)
    ]
    corpus = read_corpus(archive.scheme, [record.text for record in records])

    folds = stratified_folds(gold_dataset(corpus, records, np.ones(100, dtype=bool)), 5, seed=3)

    assert np.array_equal(folds[::2], folds[1::2])
    assert sorted(folds[::20]) == [0, 1, 2, 3, 4]
