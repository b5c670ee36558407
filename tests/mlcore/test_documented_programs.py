"""Programs that release 1's manual taught, with its imports."""

from dataclasses import replace

from mlcore.evaluation import Sample, evaluate
from mlcore.evaluation.entities import entity_counts
from mlcore.formats import ReadOptions, preview, read_labels, read_records, record_json, write_jsonl
from mlcore.learners.model import load_model, train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record, Span
from mlcore.rules import RuleLabeler
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_xray_reports, ultrasound_reports


def test_labelling_with_the_rules():
    result = RuleLabeler(load_scheme("chest-xray-en")).label("No pneumothorax. Small left effusion.")

    assert result.labels["pneumothorax"] == "absent"
    assert result.evidence["effusion"] == [(28, 36)]
    assert result.mentions[1].side == "left"


def test_reading_a_file(tmp_path):
    (tmp_path / "reports.csv").write_text("id;date;text\n007;03/04/2024;No effusion.\n")

    (record,) = read_records([tmp_path / "reports.csv"], ReadOptions(date_order="dmy"))

    assert (record.id, record.date.month) == ("007", 4)


def test_running_a_round():
    read = chest_xray_reports(300)
    records = read[:50] + [replace(record, labels=None) for record in read[50:]]

    result = run_round(load_scheme("chest-xray-en"), records, RoundSettings(size=20))

    assert "effusion" in result.predictions.labels(60)
    assert len([pick for pick in result.picks if pick.reason != "review"]) == 20


def test_finding_entities():
    model = train(load_scheme("radiology-entities-es"), ultrasound_reports(100), RoundSettings())
    text = "Sin litiasis. Quiste de 12 x 8 mm."

    found = {entity.span.words(text): entity for entity in model.find_entities([text])[0]}

    assert found["litiasis"].state == "absent"
    assert found["12 x 8 mm"].span.label == "measure"


def test_training_saving_and_loading(tmp_path):
    (tmp_path / "reports.csv").write_text("id,text,effusion\n1,Small effusion.,present\n2,No effusion.,\n")
    scheme = load_scheme("chest-xray-en")
    records = read_records([tmp_path / "reports.csv"], ReadOptions(gold=True), scheme)

    train(scheme, records, RoundSettings(learner="linear")).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    predictions = model.predict(["Large left effusion."])

    assert (model.scheme, model.sources["pneumothorax"]) == (scheme, "rules")
    assert predictions.labels(0)["effusion"] == predictions.rule_labels(0)["effusion"] == "present"
    assert predictions.state_probabilities(0)["effusion"]["present"] > 0.5


def test_scoring_labels_and_entities():
    gold = [{"effusion": "present"}] * 8 + [{"effusion": "absent"}] * 2
    predicted = [{"effusion": "present"}] * 10
    spans = [[Span(((0, 8),), "finding")]]

    figure = evaluate(Sample.of(load_scheme("chest-xray-en"), gold, predicted)).overall.micro_precision

    assert (figure.model.value, figure.rules, figure.difference) == (0.8, None, None)
    assert entity_counts(spans, spans)["finding"].f1 == 1


def test_writing_records_and_looking_at_the_file(tmp_path):
    path, records = tmp_path / "reports.jsonl", [Record("7", "No effusion.", labels={"effusion": "absent"})]

    with path.open("wb") as out:
        write_jsonl(map(record_json, records), out)

    assert preview(path, ReadOptions()).roles == {"id": "id", "text": "text"}
    assert read_labels(path, load_scheme("chest-xray-en")) == {"7": {"effusion": "absent"}}
