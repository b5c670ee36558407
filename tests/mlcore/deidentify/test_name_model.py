"""With a real model, which is downloaded once."""

import pytest

from mlcore.deidentify import Deidentifier
from mlcore.errors import Refusal
from mlcore.records import Record


@pytest.fixture(scope="module")
def hide():
    return Deidentifier(b"a secret").with_name_model("dslim/bert-base-NER")


@pytest.mark.parametrize("filler", ["", "The lungs are clear. " * 150], ids=["short", "longer than a window"])
def test_a_name_with_no_cue_goes_and_an_eponym_stays(hide, filler):
    record = Record("R1", f"{filler}Baker cyst. The scan was repeated because Kowalski moved.")

    assert "Kowalski" in Deidentifier(b"a secret").record(record).text
    assert hide.record(record).text == f"{filler}Baker cyst. The scan was repeated because [NAME] moved."


@pytest.mark.parametrize("text", ["", "Name: [NAME]\nAtelectasis."])
def test_a_text_with_no_name_is_unchanged(hide, text):
    assert hide.record(Record("R1", text)).text == text


def test_a_name_ends_with_its_line(hide):
    assert hide.record(Record("R1", "Reported by: Can Yilmaz\nAtelectasis.")).text.endswith("\nAtelectasis.")


def test_a_model_that_marks_no_people_is_refused():
    with pytest.raises(Refusal, match=r"Cannot load the name model .* no label for a person"):
        Deidentifier(b"a secret").with_name_model("sentence-transformers/all-MiniLM-L6-v2")
