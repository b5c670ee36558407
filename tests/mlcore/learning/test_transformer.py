import shutil
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, BertConfig, BertModel, BertTokenizer

from mlcore.classify.corpus import read_corpus
from mlcore.errors import Refusal
from mlcore.extract.tagger import TransformerTaggerConfig
from mlcore.learners.model import load_model, train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.nn.adaptation import adapt
from mlcore.nn.encoder import Encoder
from mlcore.progress import silent
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def tiny_encoder(archive, tmp_path_factory):
    """An untrained BERT that reads 30 tokens at a time."""
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word for record in archive.read for word in record.text.lower().replace(".", "").split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *words]
    BertTokenizer(vocab={word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=32, **sizes)).save_pretrained(
        folder
    )
    return folder


def test_minilm_is_fine_tuned_and_carries_a_label_without_terms_over_to_new_wording(tmp_path):
    scheme = parse_scheme("name: s\nlabels: [{key: hardware, kind: flag}]")
    said = {"Pacemaker in place.": "present", "Defibrillator leads.": "present", "Clear lungs.": "absent"}
    said |= {"Normal heart.": "absent", "No pacemaker.": "absent"}
    records = [
        Record(f"{n}{text}", text, labels={"hardware": state}) for text, state in said.items() for n in (0, 1)
    ]

    train(scheme, records, RoundSettings(learner="transformer", encoder=MINILM, recipe="gold")).save(
        tmp_path / "m"
    )

    texts = ["Lungs are clear. A pacemaker is seen.", "The heart is normal."]
    assert [load_model(tmp_path / "m").predict(texts).labels(row)["hardware"] for row in (0, 1)] == [
        "present",
        "absent",
    ]
    name = "encoder.layer.0.attention.self.query.weight"
    tuned = load_file(tmp_path / "m/member-0-0/encoder/model.safetensors")[name]
    assert not torch.equal(tuned, AutoModel.from_pretrained(MINILM).state_dict()[name])


@pytest.mark.parametrize("architecture", ["sentences", "report"])
def test_a_saved_model_needs_no_other_folder_and_reads_a_long_report_to_its_end(
    archive, tiny_encoder, tmp_path, architecture
):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    settings = RoundSettings(learner="transformer", encoder=str(encoder), architecture=architecture)
    model = train(archive.scheme, archive.read, settings)
    model.save(tmp_path / "model")
    shutil.rmtree(encoder)
    filler = "lungs are expanded "
    texts = [filler * 200 + "pacemaker in place", filler * 201, "HISTORY: none"]

    loaded = load_model(tmp_path / "model").predict(texts)

    assert np.array_equal(loaded.probabilities, model.predict(texts).probabilities)
    assert not np.array_equal(loaded.probabilities[0], loaded.probabilities[1])


@pytest.mark.parametrize("gold", [0, 3])
def test_the_same_seed_gives_the_same_round_with_little_or_no_gold(archive, tiny_encoder, gold):
    settings = RoundSettings(
        size=5, learner="transformer", encoder=str(tiny_encoder), recipe="gold-then-auto"
    )
    first, second = (run_round(archive.scheme, archive.with_gold(gold)[:40], settings) for _ in range(2))
    assert len(first.picks) == 5
    assert first.picks == second.picks
    assert np.array_equal(first.predictions.probabilities, second.predictions.probabilities)


def test_gan_learns_from_unread_reports_but_not_the_test_split_and_saves_a_plain_model(
    archive, tiny_encoder, tmp_path
):
    gold, texts = archive.read[:8], ["Pacemaker in place.", "No effusion."]
    settings = RoundSettings(learner="transformer", encoder=str(tiny_encoder), recipe="gan")

    def trained(*others, recipe="gan"):
        return train(archive.scheme, [*gold, *others], replace(settings, recipe=recipe))

    def logits(model):
        return model.newest.members[0].logits(read_corpus(archive.scheme, texts), np.arange(2))

    gan, unread = trained(), Record("u", "Lungs in place. New left film.")
    assert not np.array_equal(logits(trained(unread)), logits(gan))
    tested = run_round(archive.scheme, [*gold, replace(unread, split="test")], settings).model
    assert np.array_equal(logits(tested), logits(gan))

    gan.save(tmp_path / "gan")
    trained(recipe="gold").save(tmp_path / "gold")
    heads = [load_file(next((tmp_path / name).glob("*/heads.safetensors"))) for name in ("gan", "gold")]
    assert heads[0].keys() == heads[1].keys()
    assert np.array_equal(logits(load_model(tmp_path / "gan")), logits(gan))
    with pytest.raises(Refusal, match="Choose the learner transformer"):
        RoundSettings(recipe="gan")


def test_a_screen_is_saved_and_changes_no_answer(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("mlcore.classify.transformer.classifier.FEWEST_PIECES", 10)
    scheme = parse_scheme("name: x\nlabels: [{key: effusion, terms: [effusion]}]")
    texts = [f"The heart is {n} wide. {'No' if n % 3 else 'Small'} effusion." for n in range(24)]
    settings = RoundSettings(learner="transformer", encoder=str(tiny_encoder))
    train(scheme, [Record(text, text) for text in texts], settings).save(tmp_path / "model")

    (screened,) = load_model(tmp_path / "model").newest.members

    corpus, rows = read_corpus(scheme, texts), np.arange(len(texts))
    quick, full = (it.logits(corpus, rows) for it in (screened, replace(screened, screen=None)))
    assert screened.screen.is_dull.any()
    assert not np.array_equal(quick, full)
    assert np.array_equal(quick.argmax(axis=1), full.argmax(axis=1))


def test_pieces_of_a_long_text_fit_the_encoder_and_hold_all_of_it(tiny_encoder):
    encoder = Encoder.load(tiny_encoder)
    text = " ".join(map(str, range(300)))
    (pieces,) = encoder.pieces([text])
    assert max(map(len, pieces)) <= 32
    assert {token for piece in pieces for token in piece} == set(encoder.tokenizer(text)["input_ids"])


@pytest.mark.parametrize("missing", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_encoder_that_cannot_be_loaded_is_refused_with_the_remedy(
    archive, tiny_encoder, tmp_path, missing
):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder", ignore=shutil.ignore_patterns(missing))
    with pytest.raises(Refusal, match=r"Cannot load the encoder.*give its folder"):
        run_round(archive.scheme, archive.read, RoundSettings(learner="transformer", encoder=str(encoder)))


def test_the_classifier_is_adapted_once_for_all_its_folds(archive, tiny_encoder):
    settings, steps = (
        RoundSettings(learner="transformer", encoder=str(tiny_encoder), recipe="rules", adapt=True),
        [],
    )
    train(archive.scheme, archive.with_gold(3)[:20], settings, lambda step, _: steps.append(step))
    assert [step for step, _ in groupby(steps)].count("Adapting the encoder to the reports") == 1


def test_an_encoder_without_a_mask_token_is_not_adapted(tiny_encoder):
    encoder = Encoder.load(tiny_encoder)
    encoder.tokenizer.mask_token = None
    with pytest.raises(Refusal, match="no mask token"):
        adapt(encoder, ["Lungs are clear."], 0, silent)


def tag_with(encoder, progress=silent, **settings):
    """Train on an entity that lies beyond the encoder's first piece, and tag its reports."""
    texts = ["lungs are expanded " * 12 + "pacemaker", "pacemaker in place.\nLungs are expanded."]
    gold = [
        Record(text, text, spans=(Span(((at := text.index("pace"), at + 9),), "device"),)) for text in texts
    ]
    scheme = parse_scheme("name: s\nspans: [{key: device}]")
    config = TransformerTaggerConfig(encoder=str(encoder), **settings)
    tagged = config.train(scheme, gold, ["Lungs are clear."], progress).tag(texts)
    assert [tuple(one.spans) for one in tagged] == [record.spans for record in gold]
    return tagged


@pytest.fixture(scope="module")
def plainly_tagged(tiny_encoder):
    return tag_with(tiny_encoder)


def test_the_same_seed_gives_the_same_tagger(tiny_encoder, plainly_tagged):
    assert tag_with(tiny_encoder) == plainly_tagged


@pytest.mark.parametrize("option", ["seed", "adapt", "focal_loss", "whole_documents"])
def test_each_option_changes_the_tagger_that_is_learnt(tiny_encoder, plainly_tagged, option):
    assert tag_with(tiny_encoder, **{option: 1}) != plainly_tagged


def test_a_search_trains_once_a_trial_and_once_more_with_progress_that_only_rises(tiny_encoder):
    shares = []
    tag_with(tiny_encoder, lambda _, share: shares.append(share), trials=2)
    assert shares == sorted(shares)
    assert {int(3 * share) for share in shares} == {0, 1, 2}
