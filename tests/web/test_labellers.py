"""Another labeller's answers, from their file to the scores, and through every change to the project."""

import json
import re
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotator.models import LabellerAnswer
from annotator.selectors import labellers, round_sample
from annotator.selectors.evaluation import finding_scores, label_scores
from annotator.services import releases, scheme_edits
from annotator.services.archive import importing
from annotator.services.backup import restoring, writing
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.project import tokens
from annotator.services.reading import queue
from mlcore.annotation import Finding
from mlcore.errors import Refusal
from mlcore.records import TEST, Record
from mlcore.scheme import load_scheme, parse_scheme
from tests.support.lab import Lab
from tests.web.test_adding_a_voter import exported
from tests.web.test_evaluation import page, reports, run

CHEXPERT = (
    "No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Lesion,Lung Opacity,Edema,Consolidation,"
    "Pneumonia,Atelectasis,Pneumothorax,Pleural Effusion,Pleural Other,Fracture,Support Devices"
)


@pytest.fixture
def bring(tmp_path, capsys):
    def bring(content, *options, name="Bert", project="chest"):
        is_table = isinstance(content, str)
        path = tmp_path / ("said.csv" if is_table else "said.jsonl")
        path.write_text(content if is_table else "\n".join(map(json.dumps, content)))
        call_command("import_reports", project, path, "--suggestions", name, *options)
        return capsys.readouterr().err

    return bring


def says(lab, report_id, name="Bert"):
    report = lab.project.reports.current().get(external_id=report_id)
    said = labellers.about(report, lab.project.scheme).get(name)
    return said and dict(said.labels)


def state_of(lab):
    return list(lab.project.reports.order_by("pk").values()), lab.project.gold.count()


def test_a_table_of_ids_answers_known_reports_and_changes_nothing_else(lab, bring):
    lab.add(3)
    before = state_of(lab)

    outcome = bring("id;Pleural effusion;side;split;score\nR0;yes;;test;0.9\nR1;;left;x;\nR2;;;;\nR9;no;;;\n")

    assert "Already there: 3. Reports with suggestions from Bert: 3, of which new or changed: 2." in outcome
    assert "an id that the project lacks: 1, first said.csv, line 5. Rows read: 4." in outcome
    assert says(lab, "R0") == {"pleural": "present", "effusion": "present"}
    assert (says(lab, "R1"), says(lab, "R2")) == ({"surgery": "present", "side": "left"}, None)
    assert state_of(lab) == before


def test_chexberts_texts_answer_every_copy_and_add_the_reports_that_are_new(db, bring):
    lab = Lab(scheme=load_scheme("chest-xray-en"))
    lab.add([Record("a", "Possible effusion.", patient="1"), Record("b", "Possible\neffusion.", patient="2")])
    table = f"Report Impression,{CHEXPERT}\n"
    table += "Possible effusion.,,,0.0,,,,,,,,-1.0,,,\nBig heart.,,,1.0,,,,,,,,,,,\n"

    assert "Reports added: 1. Already there: 1." in bring(table)

    said = says(lab, "a")
    assert [said[key] for key in ("effusion", "cardiomegaly", "edema")] == [
        "uncertain",
        "absent",
        "unmentioned",
    ]
    assert says(lab, "b") == said and not lab.project.gold.exists()
    assert "new or changed: 0" in bring(table) and lab.project.batches.count() == 2


def test_an_old_projects_export_is_taken_with_its_machine_marks_and_other_labels(lab, bring):
    lab.add(1)
    rows = [
        {"id": "R0", "labels": {"effusion": "absent", "gout": "present"}, "source": "automatic"},
        {"id": "N", "text": "New.", "labels": {"surgery": "present"}, "split": "test", "probabilities": {}},
    ]

    assert "The scheme has no label 'gout'" in bring(rows)

    assert (says(lab, "R0"), says(lab, "N")) == ({"effusion": "absent"}, {"surgery": "present"})
    assert not lab.project.gold.exists() and not lab.project.reports.filter(split=TEST).exists()


def test_a_later_import_replaces_the_labels_that_it_has_and_can_be_taken_back(lab, bring):
    lab.add(2)
    bring("id,effusion,cardiomegaly\nR0,absent,present\nR1,absent,absent\n")
    bring("id,cardiomegaly\nR0,\nR1,uncertain\n")
    stored, first, second = lab.project.batches.order_by("pk")

    assert (says(lab, "R0"), says(lab, "R1")["cardiomegaly"]) == ({"effusion": "absent"}, "uncertain")
    assert "Suggestions from Bert: 2" in lab.client(lab.ada).get(lab.url("reports/imports/")).text
    with pytest.raises(Refusal, match="brought suggestions"):
        importing.take_back(stored)
    importing.take_back(second)
    assert says(lab, "R0") == {"effusion": "absent", "cardiomegaly": "present"}
    importing.take_back(first)
    assert labellers.of_project(lab.project.pk) == [] and lab.project.reports.count() == 2


def test_bad_input_is_refused_and_stores_nothing(lab, bring):
    lab.add(1)
    good = "id,effusion\nR0,present\n"
    bring(good)
    before = state_of(lab), lab.project.batches.count(), LabellerAnswer.objects.count()

    for content, options, name, cause in [
        (good, [], "Rules", "Goldread's own"),
        (good, [], "BERT", "There is a labeller 'Bert'"),
        (good, [], "", "has a word in it"),
        (good, ["--gold"], "Bert", "either gold or"),
        ("id,text\nN,New.\n", [], "Bert", "no answer to a label"),
        ("id,effusion\nR7,present\n", [], "Bert", "No row is of a report"),
        ("id,effusion\nR0,-1\n", [], "Bert", "choose the format CheXpert"),
        (
            "id,text,effusion\nN,New.,no\nR0,Other words.,no\n",
            [],
            "Bert",
            "another text. If the labeller saw a part",
        ),
    ]:
        with pytest.raises(CommandError, match=cause):
            bring(content, *options, name=name)

    assert (state_of(lab), lab.project.batches.count(), LabellerAnswer.objects.count()) == before
    assert "changed: 1" in bring("id,text,effusion\nR0,Other words.,no\n", "--text-column", "-")
    assert "all became new reports" in bring("text,effusion\nOther words.,no\n")


def test_answers_follow_corrections_edits_of_the_scheme_and_a_withdrawal(
    transactional_db, bring, settings, tmp_path
):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    lab = Lab()
    lab.add(3)
    bring("id,effusion,side\nR0,absent,both\nR1,absent,left\nR2,absent,\n")

    importing.store(lab.project, [Record("R2", "Corrected.")], ["fix"], corrections=True)
    assert says(lab, "R2") is None
    importing.take_back(lab.project.batches.latest("pk"))
    assert says(lab, "R2") == {"effusion": "absent"}

    side = {"key": "side", "kind": "choice", "parent": "surgery", "options": ["left", "right"]}
    for edit in (
        partial(scheme_edits.with_label, label=side),
        partial(scheme_edits.without_label, key="effusion"),
    ):
        scheme_edits.save(lab.project, lab.project.version, edit, None)
    writing.write(tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    restoring.restore(tmp_path / "backup.zip")
    assert (says(lab, "R0"), says(lab, "R1")) == ({}, {"surgery": "present", "side": "left"})

    withdrawing.withdraw(lab.project, "p1")
    assert "an id that the project lacks: 1" in bring("id,surgery\nR0,no\nR1,no\n")
    assert {it.report.external_id for it in LabellerAnswer.objects.all()} == {"R0", "R2"}


def test_the_page_previews_the_answers_and_readers_see_them_at_once_unless_blind(lab):
    lab.queue(1)
    ada, rosa, name = lab.client(lab.ada), lab.client(lab.rosa), "Bert <2>"
    file = partial(SimpleUploadedFile, "said.csv", b"id,effusion,cardiomegaly\nR0,present,present\n")
    preview = ada.post(lab.url("import/"), {"files": file()}).url

    assert "own sources" in ada.post(preview, {"suggestions": "model", "import": ""}).text
    shown = ada.post(preview, {"suggestions": name})
    assert shown.context["suggested"]["labels"][0] == ("Pleural effusion", [("present", 1)])
    ada.post(preview, {"suggestions": name, "import": ""})
    assert lab.work().state == "done"

    assert rosa.get(lab.url("read/")).context["task"].opinions == {
        "cardiomegaly": [("Rules", "unmentioned"), (name, "present")],
        "effusion": [("Rules", "present"), (name, "present")],
    }
    report = lab.url(f"reports/{lab.project.reports.get().pk}/")
    assert "<th>Bert &lt;2&gt;</th>" in ada.get(report).text
    lab.project.items.update(blind=True)
    lab.enrol("ada", "admin", "reader")
    assert "Bert" not in rosa.get(lab.url("read/")).text + ada.get(report).text

    post = partial(
        ada.post,
        "/api/v1/projects/chest/imports",
        headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"},
    )
    assert post({"files": file(), "suggestions": "gold"}).status_code in (400, 422)
    assert post({"files": file(), "suggestions": "Script"}).status_code == 202
    assert "suggestions from Script: 1" in lab.work().message


def test_it_votes_on_every_shard_is_scored_and_leaves_when_removed(lab, bring, monkeypatch):
    lab.add(reports("HELD", 40, split=TEST) + reports("pool", 24, read=False))
    run(lab, size=0)
    bring([{"id": it.id, "labels": it.labels} for it in reports("HELD", 40) + reports("pool", 24)])
    monkeypatch.setattr(round_sample, "SAMPLE", 10)

    round_ = run(lab, size=2)

    rows = [json.loads(line) for line in exported(lab, "predictions").splitlines()]
    assert [it["voters"]["Bert"]["effusion"] == "present" for it in rows] == [True, True, False, False] * 16
    (score,) = label_scores.of_round(round_).evaluation.overall.micro_f1.further
    assert (score.voter, score.estimate.value, round_.summary["voters"]) == ("Bert", 1, ["Bert"])
    assert re.search(r'<g class="further">.*>Bert</text>', page(lab, "curve/"))
    assert "| Bert | Imported | 64 |" in page(lab, "model-card/2/")
    assert "| Bert | Imported | 64 |" in releases.freeze(lab.project, "v1").data_sheet
    assert "Bert" not in exported(lab, "gold") + exported(lab, "labels")

    ada, report = lab.client(lab.ada), lab.project.reports.get(external_id="pool-1")
    assert "is removed" in ada.post(lab.url("labellers/remove/"), {"labeller": "Bert"}, follow=True).text
    assert "Bert" not in ada.get(lab.url(f"reports/{report.pk}/")).text
    assert (LabellerAnswer.objects.count(), lab.project.batches.count()) == (0, 1)


def test_its_findings_and_numbers_are_scored_and_shown(db, bring):
    scheme = "{name: ct, labels: [{key: nodule, details: [size]}, {key: ef, kind: number, unit: '%'}]}"
    lab, gold = Lab(scheme=parse_scheme(scheme)), {"nodule": "present", "ef": "55"}
    found = (Finding("nodule", details={"size": 6}),)
    lab.add([Record(f"R{n}", f"Spot {n}.", labels=gold, findings=found, split=TEST) for n in range(10)])
    lab.add([Record("open", "A spot.")])
    said = {
        "labels": {"ef": 55},
        "findings": [{"label": "nodule", "ranges": [[0, 900]], "details": {"size": "0.6 cm"}}],
    }
    bring([{"id": name, **said} for name in ["open", *(f"R{n}" for n in range(5))]])
    bring("id,nodule\nR0,present\n", name="Labels only")

    scores = finding_scores.of_round(run(lab)).evaluation

    for figure in scores.numbers["ef"].f1, scores.overall.overall.by_finding.f1:
        assert [(it.voter, it.estimate.value) for it in figure.further] == [("Bert", pytest.approx(2 / 3))]
    shown = lab.client(lab.ada).get(lab.url(f"reports/{lab.project.reports.latest('pk').pk}/"))
    assert "55%" in shown.text and "6 mm" in shown.text
    assert "Bert, F1" in page(lab, "details/") and "rules | Bert |" in page(lab, "model-card/1/")


def test_its_few_answers_in_a_large_archive_are_all_learned_and_none_is_a_blind_pick(db, bring, monkeypatch):
    lab = Lab(scheme=parse_scheme("{name: s, labels: [{key: ascites, kind: flag}]}"))
    lab.add([Record(f"R{n}", f"Clear. Study {n}.") for n in range(150)])
    lab.add([Record(f"wet{n}", f"Free fluid. Study {n}.") for n in range(7)])
    bring("id,ascites\n" + "".join(f"wet{n},yes\nR{n},no\n" for n in range(6)))
    monkeypatch.setattr(round_sample, "SAMPLE", 2)
    monkeypatch.setattr(round_sample, "_SAMPLED_PER_PICK", 0)

    run(lab, size=2, strategy="random")

    rows = [json.loads(line) for line in exported(lab, "predictions").splitlines()]
    assert [it["labels"]["ascites"] for it in rows] == ["absent"] * 150 + ["present"] * 7
    assert lab.project.items.filter(report__labeller_answers=None).count() == 2


@pytest.mark.parametrize("pinned", [False, True])
def test_a_labeller_that_the_gold_shows_to_be_poor_costs_readers_nothing(lab, bring, monkeypatch, pinned):
    lab.add(reports("gold", 24) + reports("pool", 8, read=False))
    monkeypatch.setattr(round_sample, "SAMPLE", 4)
    alone = run(lab, size=0)
    if pinned:
        rounds.pin(lab.project, alone)
        lab.work()
    bring(
        "id,surgery\n"
        + "".join(f"{it},yes\n" for it in lab.project.reports.values_list("external_id", flat=True))
    )
    assert run(lab, size=0).summary["automatic"] == alone.summary["automatic"] > 4
    queue.request(lab.project, lab.project.reports.filter(gold=None).values_list("pk", flat=True))

    assert "surgery" not in lab.client(lab.rosa).get(lab.url("read/")).context["task"].doubts
    assert "to be poor: Surgery" in lab.client(lab.ada).get(lab.url("labellers/")).text
