"""A third voter is one file, and is shown by name wherever the rules and the model are."""

import csv
import json
import sys
from io import BytesIO, StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from annotator.models import Reason
from annotator.selectors import round_sample
from annotator.selectors.evaluation import label_scores
from annotator.selectors.export.export_file import Export
from annotator.services import releases
from annotator.services.backup import restoring, writing
from mlcore import voters
from mlcore.records import TEST
from mlcore.scheme import dump_scheme
from tests.support.http import TaskForm
from tests.support.lab import SCHEME
from tests.web.test_api import Caller
from tests.web.test_evaluation import page, reports, run

NAME, SHOWN = "wet <lung>", "wet &lt;lung&gt;"


@pytest.fixture
def polled(lab, monkeypatch):
    """Without training gold the model follows the rules, and only the third voter sees water on the lung."""
    added = Path(__file__).parents[1] / "support/added/voters"
    monkeypatch.setattr(voters, "__path__", [*voters.__path__, str(added)])
    monkeypatch.setattr("mlcore.voters.voter.FURTHER_VOTERS", [])
    lab.add(reports("HELD", 40, split=TEST) + reports("pool", 40, read=False))
    lab.project.hidden_percent = 0
    lab.project.save()
    run(lab, size=10)
    yield lab
    del sys.modules["mlcore.voters.wet_lung"], voters.wet_lung


def exported(lab, *export):
    Export(*export).write(lab.project, lab.project.reports.included(), out := BytesIO())
    return out.getvalue().decode("utf-8-sig")


def test_its_dissent_queues_a_report_and_is_shown_unless_the_reading_is_blind(polled):
    disputed = polled.project.items.filter(reason=Reason.DISAGREEMENT)
    assert {"water" in item.report.text for item in disputed} == {True}
    polled.project.items.exclude(pk=disputed[0].pk).delete()
    rosa, report = polled.client(polled.rosa), disputed[0].report

    sheet = rosa.get(polled.url("read/"))
    assert sheet.context["task"].opinions == {
        "effusion": [("Rules", "unmentioned"), ("Model", "unmentioned"), (NAME, "present")]
    }
    assert f"Model, rules and {SHOWN} do not all agree:</strong> Pleural effusion" in sheet.text
    assert f"{SHOWN} do not all agree" in polled.client(polled.ada).get(polled.url("rounds/1/")).text
    disputed.update(blind=True)
    assert "wet" not in rosa.get(polled.url("read/")).text
    assert "wet" not in Caller(polled.rosa).post("projects/chest/next").text

    form = TaskForm(sheet.text, effusion="present")
    rosa.post(form.action, form.fields)
    shown = polled.client(polled.ada).get(polled.url(f"reports/{report.pk}/"))
    votes = {row.key: row.further for row in shown.context["telling"]}
    assert votes == {key: [(NAME, False, "present")] for key in ("pleural", "effusion")}
    assert shown.context["quiet"][0].further == [(NAME, True, None)]
    assert f"<th>{SHOWN}</th>" in shown.text


def test_the_overview_and_the_data_sheet_name_it_in_the_reason_for_a_reading(polled):
    disputed = polled.project.items.filter(reason=Reason.DISAGREEMENT)
    polled.project.items.exclude(pk=disputed[0].pk).delete()

    assert f"{SHOWN} do not all agree" in polled.client(polled.ada).get(polled.url("")).text
    polled.read(polled.rosa)

    sheet = releases.freeze(polled.project, "v1").data_sheet
    assert r"| Model, rules and wet \<lung\> do not all agree | 1 | 0 |" in sheet
    assert "| Imported as gold | 40 | unknown |" in sheet


def test_it_is_scored_beside_the_rules_on_the_pages_and_from_the_exports(polled, tmp_path, capsys):
    evaluation = label_scores.of_round(polled.project.current_round).evaluation

    effusion = next(row.f1 for row in evaluation.states if (row.label, row.state) == ("effusion", "present"))
    (third,) = effusion.further
    assert (effusion.rules.value, third.voter, third.estimate.value) == (20 / 30, NAME, 1)
    assert third.difference.value == pytest.approx(-1 / 3)
    # Of the 20 answers in four reports, it states three and implies two.
    assert evaluation.abstentions == [(NAME, pytest.approx(1 - 5 / 20))]
    for path in ("", "states/", "curve/"):
        assert SHOWN in page(polled, path)
    assert r"| wet \<lung\> |" in page(polled, "model-card/1/")

    files = {"gold.jsonl": exported(polled, "gold"), "said.jsonl": exported(polled, "predictions")}
    for name, content in (files | {"scheme.yaml": dump_scheme(SCHEME)}).items():
        (tmp_path / name).write_text(content)
    command = "evaluate", *(tmp_path / name for name in files), "--scheme", tmp_path / "scheme.yaml"
    call_command(*command, "--json")
    (from_files,) = json.loads(capsys.readouterr().out)["overall"]["micro_f1"]["further"]
    assert from_files["estimate"]["value"] == pytest.approx(
        evaluation.overall.micro_f1.further[0].estimate.value
    )
    call_command(*command)
    assert NAME in capsys.readouterr().out

    polled.add(reports("gold", 24))
    run(polled)
    assert SHOWN in page(polled, "folds/")


def test_shards_poll_it_too_and_a_worker_that_lacks_it_only_abstains(polled, monkeypatch):
    whole = [json.loads(line)["voters"] for line in exported(polled, "predictions").splitlines()]
    monkeypatch.setattr(round_sample, "SAMPLE", 10)

    round_ = run(polled)

    assert [json.loads(line)["voters"] for line in exported(polled, "predictions").splitlines()] == whole
    round_.predictions.filter(report__external_id="HELD-0").update(further_states=None)
    assert label_scores.of_round(round_).evaluation.abstentions == [(NAME, pytest.approx(1 - 48 / 200))]


@pytest.mark.django_db(transaction=True)
def test_its_votes_are_exported_and_outlast_a_backup(settings, tmp_path, request):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    polled = request.getfixturevalue("polled")
    writing.write(tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    restoring.restore(tmp_path / "backup.zip")

    ada = Caller(polled.ada)
    records = ada.records(ada.outcome(polled, ada.post("projects/chest/exports", {"what": "predictions"})))
    rows = list(csv.DictReader(StringIO(exported(polled, "predictions", "csv"))))

    assert [record["voters"] for record in records[1:4]] == [
        {NAME: {"pleural": "present", "effusion": "present"}},
        {NAME: {}},
        {NAME: {"effusion": "absent"}},
    ]
    assert [row[f"voters.{NAME}.effusion"] for row in rows[1:4]] == ["present", "", "absent"]
