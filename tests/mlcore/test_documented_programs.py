"""Programs that release 1's manual taught, with its imports."""

from dataclasses import replace

from mlcore.formats import ReadOptions, read_records
from mlcore.learners.model import train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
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
