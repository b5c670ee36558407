"""The words that readers mark as showing a label, from a reading to gold, files and the learner."""

import io
import json

import pytest

from annotator.models import Gold, Reading
from annotator.selectors import round_sample
from annotator.selectors.export import release_files
from annotator.selectors.export.export_file import Export
from annotator.services import releases
from annotator.services.project import tokens
from annotator.services.reading import queue, seats
from mlcore.deidentify import Deidentifier
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.records import Record
from tests.support.lab import SCHEME, Lab

pytestmark = pytest.mark.django_db
TEXT = "Small hydrothorax, blunted angle. Big heart. Left lobectomy."


def at(words):
    return [TEXT.index(words), TEXT.index(words) + len(words)]


def send(lab, member, labels, item=None, **more):
    item = item or seats.take_next(member).item
    body = {"labels": SCHEME.defaults() | labels, **more}
    headers = {"Authorization": f"Bearer {tokens.issue(member.user)}"}
    return lab.client(member).post(
        f"/api/v1/items/{item.pk}/reading", body, content_type="application/json", headers=headers
    )


def in_gold():
    said = Gold.objects.get().annotation
    return {key: said.key_words(key, TEXT) for key in said.rationales}


def lab_with(**options):
    lab = Lab(**options)
    lab.queue([Record("R", TEXT)])
    return lab


def test_readers_words_are_united_and_an_adjudicator_keeps_those_of_the_answer_that_stands():
    lab, present = lab_with(readers=2), {"effusion": "present", "side": "left"}
    send(lab, lab.rosa, present, rationales={"effusion": [at("Small hydrothorax")], "side": [at("Left")]})
    send(lab, lab.ben, present, rationales={"Effusion": [at("blunted"), at("hydrothorax")]})
    assert in_gold() == {"effusion": ["Small hydrothorax", "blunted"], "side": ["Left"]}

    item = lab.project.items.get()
    send(lab, lab.ben, present | {"side": "right"}, item, revision=1)
    send(lab, lab.judy, present | {"side": "right"})

    assert in_gold() == {"effusion": ["Small hydrothorax", "blunted"]}
    ((_, record),) = round_sample.learning_records(lab.project.reports.all())
    assert record.rationales == Gold.objects.get().annotation.rationales
    assert "blunted</q>" in lab.client(lab.ada).get(lab.url(f"reports/{item.report_id}/")).text
    assert "blunted</q>" in lab.client(lab.ben).get(lab.url("readings/")).text


def test_words_stay_with_their_answer_through_revisions_and_later_readings():
    lab, both = lab_with(), {"effusion": "present", "cardiomegaly": "present"}
    item, words = (
        lab.project.items.get(),
        {"effusion": [at("hydrothorax")], "cardiomegaly": [at("Big heart")]},
    )
    send(lab, lab.rosa, both, rationales=words)
    assert send(lab, lab.rosa, both, item, revision=1).json()["revision"] == 1
    assert "rationales" not in send(lab, lab.rosa, both, item, revision=1, rationales={}).json()
    assert send(lab, lab.rosa, both, item, revision=2, rationales=words).json()["rationales"] == words

    queue.request(lab.project, [item.report_id])
    send(lab, lab.ben, {"effusion": "present", "cardiomegaly": "absent"})
    assert in_gold() == {"effusion": ["hydrothorax"]}
    queue.request(lab.project, [item.report_id])
    send(lab, lab.rosa, both, rationales={"effusion": [at("blunted")]})
    assert in_gold() == {"effusion": ["blunted"]}


def test_words_that_cannot_be_are_refused_with_the_remedy():
    lab = lab_with()
    for words, cause in [
        ({"effusion": [[0, 999]]}, "not within the report"),
        ({"effusion": [[5, 5]]}, "not within the report"),
        ({"cardiomegaly": [[0, 5]]}, "Answer it so"),
        ({"lungs": [[0, 5]]}, "Use a label's key"),
        ({"effusion": [[0, 5]] * 201}, "at most 200"),
    ]:
        assert cause in send(lab, lab.rosa, {"effusion": "present"}, rationales=words).json()["detail"]
    assert not Reading.objects.exists()


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_and_a_release_hold_the_words_and_an_import_brings_them_back(form, tmp_path):
    lab, out, export = lab_with(), io.BytesIO(), Export("gold", form)
    assert "key words" not in Export("gold", "prodigy").losses(lab.project)
    send(lab, lab.rosa, {"effusion": "present"}, rationales={"pleural": [at("blunted angle")]})
    export.write(lab.project, lab.project.reports.included(), out)
    (path := tmp_path / f"gold.{form}").write_bytes(out.getvalue())

    (record,) = read_records([path], ReadOptions(gold=True), SCHEME)

    assert (record.annotation.key_words("pleural", record.text), record.meta) == (["blunted angle"], {})
    assert "key words" in Export("gold", "prodigy").losses(lab.project)
    with release_files.open_gold(releases.freeze(lab.project, "one")) as file:
        assert json.load(file)["rationales"] == {"pleural": [at("blunted angle")]}


def test_imported_words_follow_normalisation_and_deidentification(tmp_path):
    text = "  Patient: John Smith\r\n\r\nCafe\u0301 au lait. Small hydrothorax."
    row = {"id": "1", "text": text, "labels": {"effusion": "present"}}

    def imported(rationales):
        (path := tmp_path / "gold.jsonl").write_text(json.dumps(row | {"rationales": rationales}))
        return read_records([path], ReadOptions(gold=True), SCHEME)[0]

    words = {"effusion": [[text.index("hydro"), len(text) - 1]], "surgery": None}
    hidden = Deidentifier(b"secret").record(imported(words))

    assert "Smith" not in hidden.text
    assert hidden.annotation.key_words("effusion", hidden.text) == ["hydrothorax"]
    assert imported({"effusion": "It says so."}).meta == {"rationales": {"effusion": "It says so."}}
    with pytest.raises(Refusal, match=r"line 1.*'surgery' is not present"):
        imported({"surgery": [[2, 9]]})
