"""What the pages say of a project is what its exports hold."""

import csv
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from annotator.selectors.evaluation import entity_scores, label_scores
from annotator.services import scheme_edits
from annotator.services.archive import exclusions
from annotator.services.learning import enlargement, rounds
from annotator.services.project import tokens
from annotator.services.reading import queue, seats
from mlcore.formats.writers import WRITERS
from mlcore.records import TEST, Record
from mlcore.scheme import build_scheme, dump_scheme
from tests.support.lab import SCHEME, Lab
from tests.support.marking import BOTH, span
from tests.web.test_evaluation import CASES, reports, run

pytestmark = pytest.mark.django_db


@pytest.fixture
def export(tmp_path):
    def to_file(what, suffix="jsonl"):
        path = tmp_path / f"{what}.{suffix}"
        call_command("export", "chest", "--what", what, "-o", str(path))
        return path

    return to_file


@pytest.fixture
def evaluate(export, tmp_path, capsys):
    def on_exports(lab, *options, suffix="jsonl"):
        (tmp_path / "scheme.yaml").write_text(dump_scheme(lab.project.scheme))
        files = [str(export(what, suffix)) for what in ("gold", "predictions")]
        capsys.readouterr()
        call_command("evaluate", *files, "--scheme", str(tmp_path / "scheme.yaml"), "--json", *options)
        out, said = capsys.readouterr()
        return json.loads(out) | {"said": said}

    return on_exports


def rows(path):
    return {row["id"]: row for row in map(json.loads, path.read_text().splitlines())}


def text_of(lab, path):
    return lab.client(lab.ada).get(lab.url(path)).text


def figure(page, title):
    return int(re.search(rf"<dt>{title}</dt><dd>(\d+)", page)[1])


def edit(lab, change):
    fields = lab.project.scheme.model_dump(mode="json", by_alias=True)
    change(fields)
    scheme_edits.add_version(lab.project, build_scheme(fields))


def read_evaluation_reports(lab, count):
    for _ in range(count):
        item = seats.take_next(lab.rosa).item
        lab.answer(item, lab.rosa, **next(it for text, it in CASES if item.report.text.startswith(text)))


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_evaluating_the_exports_gives_the_dashboards_figure_after_an_enlargement(evaluate, export, suffix):
    lab = Lab(evaluation_size=16)
    lab.add(reports("pool", 160, read=False) + reports("gold", 8))
    round_ = run(lab, recipe="rules")
    enlargement.enlarge(lab.project, 24, from_size=16, stratified=True)
    read_evaluation_reports(lab, 34)
    # The round has not labelled these, so the dashboard leaves them out.
    lab.add(reports("later", 4, split=TEST))

    shown, measured = label_scores.of_round(round_), evaluate(lab, "--held-out", suffix=suffix)

    assert shown.weighted and (measured["reports"], shown.left_out) == (34, 4)
    assert measured["overall"]["micro_f1"]["model"] == pytest.approx(
        vars(shown.evaluation.overall.micro_f1.model)
    )
    assert all(("weight" in row) == (row["split"] == TEST) for row in rows(export("gold")).values())
    everything = evaluate(lab, suffix=suffix)
    assert everything["reports"] == 46 and "Add --held-out to score the 38" in everything["said"]


def test_a_label_that_was_moved_does_not_change_the_gold_that_the_exports_are_scored_on(lab, evaluate):
    gold = {"cardiomegaly": "present", "pleural": "unmentioned"}
    lab.add([Record(str(n), f"Cardiomegaly {n}.", labels=gold, split=TEST) for n in range(12)])
    edit(lab, lambda it: it["labels"][3].update(parent="pleural"))

    shown = label_scores.of_round(run(lab, recipe="rules")).evaluation.overall.micro_f1.model.value

    assert evaluate(lab)["overall"]["micro_f1"]["model"]["value"] == pytest.approx(shown)
    assert shown < 1


def test_gold_without_weights_has_no_evaluation_set_to_score(lab, evaluate):
    lab.add(reports("gold", 8))

    assert "--held-out" not in evaluate(lab)["said"]
    with pytest.raises(CommandError, match="has a weight"):
        evaluate(lab, "--held-out")


def test_entities_are_weighted_too(evaluate):
    lab = Lab(scheme=BOTH)
    texts = [f"Small {word} {n}." for n, word in enumerate(["effusion", "hydrothorax"] * 6)]
    lab.add([Record(it, it, split=TEST, spans=(span(it, "finding", it.split()[1]),)) for it in texts])
    lab.project.reports.filter(text__contains="hydro").update(evaluation_chance=0.1)

    shown = entity_scores.of_round(run(lab)).evaluation.overall.exact.recall.model.value

    assert evaluate(lab)["entities"]["overall"]["exact"]["recall"]["model"]["value"] == pytest.approx(shown)
    assert shown == pytest.approx(1 / 11)


def test_every_count_follows_its_export_through_an_exclusion_and_readings(lab, export, capsys):
    lab.add(reports("pool", 60, read=False) + reports("gold", 64))
    round_ = run(lab, size=6)
    automatic = list(round_.predictions.filter(automatic=True).values_list("report", flat=True))
    queue.request(lab.project, automatic[:2])
    lab.read(lab.rosa)
    exclusions.exclude(lab.project, [*automatic[2:5], lab.project.gold.last().pk], "Not a chest")

    held = {what: len(rows(export(what))) for what in ("reports", "gold", "auto", "queue", "labels")}

    assert held["auto"] == round_.summary["automatic"] - 4
    titles = {"reports": "Reports", "gold": "Gold", "auto": "Automatic labels", "queue": "In the queue"}
    overview = text_of(lab, "")
    assert all(figure(overview, title) == held[what] for what, title in titles.items())
    assert figure(text_of(lab, "rounds/1/"), "Automatic labels") == held["auto"]
    assert figure(text_of(lab, "evaluation/audit/"), "Labelled automatically") == held["auto"]
    offered = {
        what: count for what, *_, count in lab.client(lab.ada).get(lab.url("export/")).context["offers"]
    }
    assert held.items() <= offered.items()
    call_command("status", "chest")
    assert f"Automatic labels: {held['auto']}\nQueue: {held['queue']}\n" in capsys.readouterr().out


def test_the_best_labels_are_gold_then_the_models_then_the_rules(lab, export):
    part = Record("part", "Left lobectomy. Small effusion.", labels={"surgery": "absent"})
    lab.add([part, Record("unread", "Mild cardiomegaly. A mass.")])
    assert set(rows(export("labels"))["unread"]["sources"].values()) == {"rules"}
    run(lab)
    edit(lab, lambda fields: fields["labels"].append({"key": "mass", "terms": ["mass"]}))

    best = rows(export("labels"))

    answers = {
        name: {key: (state, row["sources"][key]) for key, state in row["labels"].items()}
        for name, row in best.items()
    }
    assert answers["part"]["surgery"] == ("absent", "gold")
    assert answers["part"]["effusion"] == ("present", "model")
    assert "side" not in answers["part"]
    assert answers["unread"]["mass"] == ("present", "rules")
    table = {row["id"]: row for row in csv.DictReader(export("labels", "csv").read_text().splitlines())}
    assert (table["part"]["surgery"], table["part"]["sources.surgery"]) == ("absent", "gold")
    for suffix in ("jsonl", "csv"):
        with pytest.raises(CommandError, match="gold comes from people"):
            call_command("import_reports", "chest", str(export("labels", suffix)), "--gold")


def test_the_best_entities_are_golds_where_somebody_looked(export):
    lab = Lab(scheme=BOTH)
    lab.add([Record("marked", "No effusion.", spans=()), Record("unread", "Small effusion.")])

    best = rows(export("labels"))

    assert [(len(row["spans"]), row["spans_source"]) for row in best.values()] == [(0, "gold"), (1, "rules")]


def test_a_pinned_rounds_page_and_card_describe_the_model_that_it_used(lab):
    lab.add(reports("gold", 16))
    first = run(lab)
    lab.add(reports("more", 8))
    edit(lab, lambda fields: fields["labels"].append({"key": "mass"}))
    rounds.pin(lab.project, first)
    lab.work()

    page, card, form = (text_of(lab, path) for path in ("rounds/2/", "evaluation/model-card/2/", "rounds/"))

    assert figure(page, "Training gold") == 16 and "| Training gold | 16 reports |" in card
    assert "<td>Version 1<" in page and "small, version 1 |" in card
    assert "labels every report with the model of round 1" in form and "Train on" not in form


def test_a_new_title_shows_without_a_new_round(lab):
    lab.add(reports("HELD", 20, split=TEST) + reports("gold", 40))
    run(lab)

    edit(lab, lambda fields: fields["labels"][1].update(title="Fluid"))

    for path in ["", "states/", "folds/", "folds/errors/", "sites/", "model-card/1/"]:
        page = text_of(lab, f"evaluation/{path}")
        assert "Fluid" in page and SCHEME.by_key["effusion"].title not in page, path


@pytest.mark.parametrize(("format", "by"), [*((it, "report") for it in WRITERS), ("csv", "patient")])
def test_the_api_exports_the_best_labels_in_every_format(db, format, by):
    lab = Lab(scheme=BOTH)
    lab.add(
        [
            Record("a", "No effusion.", patient="p", labels={"mass": "absent"}),
            Record("b", "Effusion.", patient="q"),
        ]
    )
    api = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})

    api.post(
        "/api/v1/projects/chest/exports", {"what": "labels", "format": format, "by": by}, "application/json"
    )

    assert lab.work().result["count"] == 2
