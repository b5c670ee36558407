"""What the server gives a page about entities, and what it takes from one."""

import json

import pytest

from annotator.models import Gold, Prediction, QueueItem, Reading
from annotator.selectors.scheme import terminologies
from annotator.services import scheme_edits
from annotator.services.learning import rounds
from annotator.services.reading import queue
from mlcore.annotation import Span
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from tests.support.http import TaskForm
from tests.support.lab import Lab
from tests.support.marking import BOTH, ENTITIES_ONLY, coded, mark, span

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}
TEXT = "Small <pleural> effusion. Possible pneumothorax."
EFFUSION = span(TEXT, "finding", "effusion", code="LOCAL-1")


class Room:
    def __init__(self, lab, member, path="read/"):
        self.client = lab.client(member)
        self.form = TaskForm(self.client.get(lab.url(path), headers=HTMX).text)
        self.entities = json.loads(self.form.fields.get("spans", "null"))

    def save(self, **fields):
        return self.client.post(self.form.action, self.form.fields | fields, headers=HTMX)

    def codes(self, **fields):
        fields = {"version": self.form.fields["version"], "label": "finding"} | fields
        response = self.client.post(self.form.action.replace("save", "codes"), fields, headers=HTMX)
        return [(it["code"], it["title"]) for it in response.json()["codes"]]


def lab_with(scheme=ENTITIES_ONLY):
    lab = Lab(scheme=scheme)
    lab.queue([Record("R", TEXT)])
    return lab


def test_rules_suggest_entities_with_their_states():
    lab = lab_with()

    found = [(it["label"], it["state"]) for it in Room(lab, lab.rosa).entities]

    assert found == [("anatomy", "present"), ("finding", "present"), ("finding", "uncertain")]


def test_a_blind_report_has_no_suggestion_and_is_saved_empty_only_on_purpose():
    lab = lab_with()
    QueueItem.objects.update(blind=True)
    room = Room(lab, lab.rosa)

    assert room.entities == []
    assert "Mark an entity" in room.save().text
    room.save(nothing_mentioned="true")

    reading = Reading.objects.get()
    assert (reading.annotation.spans, len(reading.suggested.spans), Gold.objects.get().annotation.spans) == (
        (),
        3,
        (),
    )


@pytest.mark.parametrize(
    "spans", ["", "{}", "null", '[{"label": "size"}]', '[{"label": "size", "ranges": [[0.5, true]]}]']
)
def test_spoilt_entities_are_refused(spans):
    lab = lab_with()

    assert Room(lab, lab.rosa).save(spans=spans).status_code == 422
    assert not Reading.objects.exists()


def test_an_imported_code_outside_the_terminology_survives_a_reading_and_its_revision(tmp_path):
    lab = Lab(scheme=coded(ENTITIES_ONLY, tmp_path))
    lab.queue([Record("R", TEXT, spans=(EFFUSION,))])

    Room(lab, lab.rosa).save()
    again = Room(lab, lab.rosa, f"read/{QueueItem.objects.get().pk}/")
    again.save(spans=json.dumps([*again.entities, span(TEXT, "size", "Small").as_json()]))

    assert Reading.objects.count() == 2
    assert EFFUSION in Gold.objects.get().annotation.spans
    assert again.codes(words="effusion", own="LOCAL-1")[:2] == [("LOCAL-1", ""), ("J90", "Pleural effusion")]


def test_a_new_type_is_asked_on_top_of_the_gold_but_not_in_a_revision():
    lab = lab_with(BOTH.model_copy(update={"spans": BOTH.spans[:1]}))
    item = mark(lab, lab.rosa, [EFFUSION]).item
    scheme_edits.add_version(lab.project, BOTH)
    queue.request(lab.project, [item.report_id])

    assert tuple(sorted(map(Span.from_json, Room(lab, lab.ben).entities))) == (
        span(TEXT, "anatomy", "pleural"),
        EFFUSION,
    )
    assert Room(lab, lab.rosa, f"read/{item.pk}/").form.fields["version"] == str(
        item.readings.get().version_id
    )


def test_a_report_queued_for_one_label_is_not_read_for_entities():
    lab = lab_with(BOTH)
    QueueItem.objects.update(only_labels=["mass"])
    room = Room(lab, lab.rosa)

    room.save()

    assert (room.entities, Reading.objects.get().annotation.spans) == (None, None)


def test_a_rounds_model_suggests_entities_and_codes_and_rules_add_a_newer_type(tmp_path):
    scheme = coded(ENTITIES_ONLY, tmp_path)
    lab = Lab(scheme=scheme.model_copy(update={"spans": scheme.spans[:1]}))
    texts = [f"Wet base, day {n}." for n in range(12)]
    taught = [Record(text, text, spans=(span(text, "finding", "Wet base", code="J90"),)) for text in texts]
    text = "Wet base and pleural plaque."
    lab.add([*taught, Record("R", text)])
    rounds.launch(lab.project, RoundSettings(size=1))
    lab.work()
    assert Prediction.objects.exists()
    QueueItem.objects.update(blind=False)
    scheme_edits.add_version(
        lab.project, scheme.model_copy(update={"spans": (*lab.project.scheme.spans, scheme.spans[1])})
    )

    room = Room(lab, lab.rosa)

    assert tuple(sorted(map(Span.from_json, room.entities))) == (
        span(text, "finding", "Wet base", code="J90"),
        span(text, "anatomy", "pleural"),
    )
    assert room.entities[0]["title"] == "Pleural effusion"
    assert room.codes(words="wet base")[0] == ("J90", "Pleural effusion")
    QueueItem.objects.update(blind=True)
    assert room.codes(words="wet base") == []


def test_codes_are_offered_under_a_pinned_model_that_knows_no_entities(tmp_path):
    lab = lab_with(BOTH.model_copy(update={"spans": ()}))
    rounds.launch(lab.project, RoundSettings(size=0))
    lab.work()
    scheme_edits.add_version(lab.project, terminologies.with_names(coded(BOTH, tmp_path)))
    scheme_edits.store_terminology(lab.project, tmp_path / "codes.csv")
    rounds.pin(lab.project, lab.project.current_round)
    assert lab.work().state == "done"

    assert Room(lab, lab.rosa).codes(words="effusion")[0] == ("J90", "Pleural effusion")


def test_the_archive_and_my_readings_show_entities_as_text_but_not_the_evaluation_sets(tmp_path):
    lab = lab_with(coded(BOTH, tmp_path))
    item = mark(lab, lab.rosa, [span(TEXT, "anatomy", "<pleural>")]).item
    mark(lab, lab.rosa, [span(TEXT, "finding", "Small", "effusion", code="J90")], item)
    archive = lambda: lab.client(lab.ada).get(lab.url(f"reports/{item.report_id}/")).text  # noqa: E731

    assert "Small … effusion <code>J90</code>" in lab.client(lab.rosa).get(lab.url("readings/")).text
    assert "Pleural effusion" in archive()
    assert 'Removed: <span class="hint">Anatomy:</span> &lt;pleural&gt;' in archive()
    lab.project.reports.update(split="test")
    assert "J90" not in archive()
