"""What the model learns from further voters, and from the words that readers mark."""

import random
from dataclasses import dataclass, replace

import pytest

from mlcore.annotation import Annotation
from mlcore.classify.linear import learner
from mlcore.loop import RoundSettings, run_round, train
from mlcore.records import TEST, Record
from mlcore.scheme import build_scheme
from mlcore.voters import load_model
from mlcore.voters.voter import Vote

SIGNS = {"a": ["quartz", "basalt", "marble"], "b": ["willow", "spruce", "cedar"]}
FILLER = "north south east west near far above below inner outer first last".split()  # noqa: SIM905
SCHEME = build_scheme({"name": "signs", "labels": [{"key": key, "kind": "flag"} for key in SIGNS]})


def archive(count, seed=0):
    draw, records = random.Random(seed), []
    for n in range(count):
        shown = [key for key in SIGNS if draw.random() < 0.2]
        words = [*(draw.choice(SIGNS[key]) for key in shown), *draw.sample(FILLER, 2)]
        text = " ".join(f"{word.capitalize()} {draw.choice(FILLER)}." for word in words)
        labels = {key: "present" if key in shown else "absent" for key in SIGNS}
        records.append(Record(str(n), text, labels=labels))
    return records


def unread(records):
    return [replace(record, labels=None) for record in records]


@dataclass
class Labeller:
    answers: dict
    name = "script"

    def vote(self, records, corpus, progress):
        return Vote.of(corpus, (Annotation(self.answers.get(record.id, {})) for record in records))


def noisy(records, share):
    draw, other = random.Random(1), {"present": "absent", "absent": "present"}
    return Labeller(
        {it.id: {k: other[s] if draw.random() < share else s for k, s in it.labels.items()} for it in records}
    )


def accuracy(predictions, records):
    return sum(predictions.labels(row) == it.labels for row, it in enumerate(records)) / len(records)


@pytest.mark.parametrize("most_joined", [0, 2000], ids=["by a student", "beside the gold"])
def test_the_model_evens_out_a_noisy_voter_and_then_needs_it_no_more(most_joined, monkeypatch, tmp_path):
    monkeypatch.setattr(learner, "_MOST_JOINED", most_joined)
    records, fresh = archive(400), archive(100, seed=1)
    known, texts = [*records[:8], *unread(records[8:])], [record.text for record in fresh]
    alone = run_round(SCHEME, known, RoundSettings(size=0)).model
    run_round(SCHEME, known, RoundSettings(size=0), voters=[noisy(records, 0.04)]).model.save(tmp_path / "m")
    assert accuracy(alone.predict(texts), fresh) < 0.85
    assert accuracy(load_model(tmp_path / "m").predict(texts), fresh) >= 0.97


def test_before_any_reading_it_follows_the_voter():
    records = archive(300)
    result = run_round(SCHEME, unread(records), RoundSettings(size=0), voters=[noisy(records, 0)])
    assert accuracy(result.predictions, records) >= 0.98


def test_a_useless_voter_is_muted_and_does_no_harm():
    records = archive(400)
    known = [*records[:150], *unread(records[150:])]
    alone, beside = (
        run_round(SCHEME, known, RoundSettings(size=0), voters=it) for it in ([], [noisy(records, 0.5)])
    )
    assert beside.muted == {"script": ["a", "b"]}
    assert accuracy(beside.predictions, records) >= accuracy(alone.predictions, records) - 0.01
    assert len(beside.agreed) >= 0.9 * len(alone.agreed) > 100


def test_votes_on_the_test_split_teach_nothing():
    held = [Record(f"t{n}", f"Granite {word}.", split=TEST) for n, word in enumerate(FILLER)]
    records = archive(100)
    voter = Labeller(noisy(records, 0).answers | {it.id: {"a": "present"} for it in held})
    result = run_round(SCHEME, [*held, *unread(records)], RoundSettings(size=0), voters=[voter])
    assert {result.predictions.labels(row)["a"] for row in range(len(held))} == {"absent"}


def test_marked_words_decide_what_one_example_teaches():
    normal = [Record(str(n), f"Plain {word}.", labels={"a": "absent"}) for n, word in enumerate(FILLER)]
    pool = [Record(word, f"{word} seen.") for word in ("Quartz", "Willow")]
    for word, other, marked in (("Quartz", "Willow", (0, 6)), ("Willow", "Quartz", (8, 14))):
        example = Record("x", "Quartz. Willow.", labels={"a": "present"}, rationales={"a": (marked,)})
        model = train(SCHEME, [example, *normal, *pool], RoundSettings())
        said = model.predict([f"{word} seen.", f"{other} seen."])
        shown, unmarked = (said.state_probabilities(row)["a"]["present"] for row in range(2))
        assert shown > 0.5 > 2 * unmarked
