import shutil
from dataclasses import replace

import numpy as np
import pytest

from mlcore.evaluation import exceeds, shifts
from mlcore.familiarity import Familiarity
from mlcore.loop import RoundSettings, train
from mlcore.predictions import label_with_model
from mlcore.records import Record
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_xray_reports
from mlcore.text.foreign import other_language
from mlcore.voters import load_model
from tests.support.lab import SCHEME, records
from tests.support.strays import SPANISH, knees

CHEST = load_scheme("chest-xray-en")
ARCHIVE = [it.text for it in chest_xray_reports(600)]
FRESH = [it.text for it in chest_xray_reports(100, seed=1)]


def marked(familiarity, texts):
    return [it.unfamiliar for it in familiarity.judge(texts)]


@pytest.mark.parametrize("size", [12, 600])
def test_other_languages_examinations_and_shorthand_are_unfamiliar_but_not_the_archives_kind(size):
    familiarity = Familiarity.learn(CHEST, [], ARCHIVE[:size])
    assert all(marked(familiarity, [SPANISH, *knees(3), "Lt eff, ?consol RLL. ETT ok, NGT ok", "", "1234"]))
    assert sum(marked(familiarity, FRESH)) <= 3
    assert marked(familiarity, ["No effusion."]) == [False]


def test_a_new_header_indication_or_signature_changes_nothing():
    body = "FINDINGS: The lungs are clear. No pleural effusion.\nIMPRESSION: Normal chest."
    texts = [
        f"RIVERSIDE TRUST\nOutpatient imaging suite, accession 12\n{body}",
        f"INDICATION: Retired welder awaiting bariatric surgery, allergic to penicillin, anxious.\n{body}",
        f"{body}\nElectronically signed by Dr. Ann Okoro.\nDictated with speech software, which errs.",
    ]
    assert marked(Familiarity.learn(CHEST, [], ARCHIVE), texts) == [False] * 3


def test_strays_in_the_archive_stay_unfamiliar_until_enough_are_read():
    strays = knees(40)
    assert all(marked(Familiarity.learn(CHEST, strays[:1], ARCHIVE + strays[1:]), strays))
    assert not any(marked(Familiarity.learn(CHEST, strays[:15], ARCHIVE + strays[15:]), strays))


def test_a_saved_model_has_one_identity_and_none_of_the_words(tmp_path):
    train(SCHEME, [replace(it, text=f"{it.text} Zebrawood.") for it in records(40)], RoundSettings()).save(
        tmp_path / "a"
    )
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    given = [*records(1), Record("es", SPANISH), Record("empty", "")]
    first, second = (list(label_with_model(load_model(tmp_path / it), given)) for it in "ab")
    assert first == second
    assert [it["unfamiliar"] for it in first] == [False, True, True]
    assert len(first[0]["model"]) == 16
    assert not any(b"ebrawood" in it.read_bytes() for it in tmp_path.rglob("*") if it.is_file())


def test_another_language_is_named():
    assert other_language(SPANISH, "en") == "Spanish"
    assert other_language("Легкие без очаговых теней.", "en") == ""
    assert other_language(SPANISH, "es") is None
    assert {other_language(text, "en") for text in [*FRESH, *knees(5), "NAD", ""]} == {None}


def test_steady_shares_seldom_shift_and_a_doubled_one_does():
    random, shares, sizes = np.random.default_rng(0), np.geomspace(0.002, 0.5, 30), np.full(24, 600.0)
    # Each patient has two reports that say the same.
    archives = [2.0 * random.binomial(300, shares, (24, 30)) for _ in range(50)]
    assert sum(len(shifts(it, sizes, 30)) for it in archives) <= 0.02 * 50 * 24
    archives[0][-1, 25] *= 2
    assert (23, 25) in [it[:2] for it in shifts(archives[0], sizes, 30)]
    assert exceeds(37, 50, 0.02, 100)
    assert not exceeds(5, 100, 0.02, 100)
