"""Prevalence through the database, on an archive in which the rules miss a third of the effusions."""

import csv
import json
import random
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import CommandError, call_command
from django.test import Client

from annotator.models import AuditEvent, Reason
from annotator.selectors.prevalence import estimates
from annotator.selectors.reading import backlog
from annotator.services import scheme_edits
from annotator.services.learning import enlargement, rounds
from annotator.services.project import tokens
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import build_scheme
from tests.support.lab import Lab

LABELS = [
    {"key": "effusion", "terms": ["effusion"]},
    {
        "key": "side",
        "kind": "choice",
        "parent": "effusion",
        "options": {"left": ["left"], "right": ["right"]},
    },
    {"key": "ratio", "kind": "number", "terms": ["ratio"]},
]
SCHEME = build_scheme({"name": "chest", "labels": LABELS})
KINDS = [
    ("Left effusion.", {"effusion": "present", "side": "left"}),
    ("Fluid at the right base.", {"effusion": "present", "side": "right"}),
    ("Possible effusion.", {"effusion": "uncertain"}),
    ("No effusion.", {"effusion": "absent"}),
]


def archive(count, name="S", odds=(2, 1, 1, 6)):
    kinds = random.Random(name).choices(KINDS, odds, k=count)
    return [
        Record(
            f"{name}{n}",
            f"{text} Study {name}{n}.",
            site="=tiny <b>" if n < 6 else ["north", "south"][n // 2 % 2],
            patient=f"{name}{n // 2}",
            date=date(2020 + n // 2 % 3, 1 + n % 11, 1) if n else None,
            meta={"Ward": ["=A&E", 7][n // 4 % 2]},
            labels=labels,
        )
        for n, (text, labels) in enumerate(kinds)
    ]


RECORDS = archive(600)


def unread(records):
    return [replace(one, labels=None) for one in records]


def truth(records, key="effusion", state="present"):
    return sum(one.labels.get(key) == state for one in records) / len(records)


def read_evaluation_set(lab, records=RECORDS):
    held_out = set(lab.project.reports.filter(split=TEST, gold=None).values_list("external_id", flat=True))
    lab.add([one for one in records if one.id in held_out])


def run(lab):
    rounds.launch(lab.project, RoundSettings(size=0))
    lab.work()


def study():
    lab = Lab("chest", SCHEME, evaluation_size=150)
    lab.add(unread(RECORDS))
    read_evaluation_set(lab)
    run(lab)
    return lab


@pytest.fixture
def ask(db, capsys):
    def call(*options):
        call_command("prevalence", "chest", "--json", *options)
        return json.loads(capsys.readouterr().out)

    return call


def covers(row, share):
    return row["low"] <= share <= row["high"]


def test_the_figures_hold_the_truth_where_the_models_count_does_not(ask):
    lab = study()

    answer = ask()
    effusion, left, right = answer["rows"]

    assert [(it["label"], it["state"], it["group"], it["reports"]) for it in answer["rows"]] == [
        ("effusion", "present", None, 600),
        ("side", "left", None, 600),
        ("side", "right", None, 600),
    ]
    assert (
        covers(effusion, truth(RECORDS))
        and estimates.of_project(lab.project).rows[0].uncorrected < effusion["low"]
    )
    assert covers(left, truth(RECORDS, "side", "left")) and covers(right, truth(RECORDS, "side", "right"))
    assert any("Numbers have no prevalence" in note for note in answer["notes"])

    (patients,) = ask("--label", "effusion", "--per", "patient")["rows"]
    ill = {one.patient for one in RECORDS if one.labels["effusion"] == "present"}
    assert (patients["patients"], patients["read_blind"]) == (300, 75) and covers(patients, len(ill) / 300)

    tiny, *sites = ask("--label", "effusion", "--by", "Site")["rows"]
    assert (tiny["group"], tiny["reports"], tiny["estimate"], tiny["low"]) == ("=tiny <b>", 6, None, None)
    assert "too few read blind" in tiny["why_none"]
    assert all(covers(it, truth([one for one in RECORDS if one.site == it["group"]])) for it in sites)

    def groups(by):
        return [it["group"] for it in ask("--label", "effusion", "--by", by)["rows"]]

    assert groups("year") == ["2020", "2021", "2022", "(not given)"]
    assert groups("month")[:2] == ["2020-01", "2020-02"]
    assert groups("ward") == ["7", "=A&E"]
    for options, cause in [
        (["--by", "scanner"], "site, year, month, Ward"),
        (["--label", "ratio"], "is a number"),
        (["--label", "mass"], "effusion, side"),
        (["--margin", "0.02"], "percentage points"),
        (["--queue"], "--margin"),
    ]:
        with pytest.raises(CommandError, match=cause):
            ask(*options)
    assert not AuditEvent.objects.exists()


def test_from_an_empty_project_through_a_later_import_and_a_new_label(ask):
    lab = Lab("chest", SCHEME, evaluation_size=150)
    assert ask()["rows"][0]["estimate"] is None and ask("--by", "site")["rows"] == []
    assert "no reports yet" in lab.client(lab.ada).get(lab.url("prevalence/")).text
    lab.add(unread(RECORDS))
    assert "0 of the 20" in ask()["rows"][0]["why_none"]

    read_evaluation_set(lab)
    assert covers(ask()["rows"][0], truth(RECORDS)) and "No round has run" in ask()["notes"][0]

    run(lab)
    later = archive(600, "L", odds=(0, 9, 0, 1))
    lab.add(unread(later))
    assert "speaks for 600 of the 1,200" in ask()["rows"][0]["why_none"]

    read_evaluation_set(lab, later)
    assert covers(ask()["rows"][0], truth(RECORDS + later))

    grown = build_scheme({"name": "chest", "labels": [*LABELS, {"key": "mass", "terms": ["mass"]}]})
    scheme_edits.save(lab.project, lab.project.version, lambda _: grown, lab.ada.user)
    answer = ask("--label", "mass")
    assert answer["rows"][0]["estimate"] is None and "was not read for: Mass" in answer["notes"][0]


@pytest.mark.parametrize("in_one_file", [True, False])
def test_a_files_test_split_is_taken_as_random_and_says_so(ask, in_one_file):
    lab, shuffled = Lab("chest", SCHEME), random.Random(0).sample(RECORDS, 600)
    marked, rest = [replace(one, split=TEST) for one in shuffled[:150]], unread(shuffled[150:])
    for file in [marked + rest] if in_one_file else [marked, rest]:
        lab.add(file)
    run(lab)

    answer, ill = ask(), {one.patient for one in RECORDS if one.labels["effusion"] == "present"}
    assert covers(answer["rows"][0], truth(RECORDS)) and "picked at random" in answer["notes"][0]
    assert covers(ask("--per", "patient")["rows"][0], len(ill) / 300)

    ask("--label", "effusion", "--margin", "3", "--queue")
    read_evaluation_set(lab)
    narrower = ask()["rows"][0]
    assert covers(narrower, truth(RECORDS)) and narrower["high"] - narrower["low"] < 0.07

    lab.add(unread(archive(600, "L")))
    assert ask()["rows"][0]["estimate"] is None


def test_findings_sought_out_for_reading_are_not_counted_twice_even_while_more_readings_wait(ask):
    lab = study()
    before = ask()["rows"][0]["estimate"]
    free = set(lab.project.reports.exclude(split=TEST).values_list("external_id", flat=True))
    lab.add([one for one in RECORDS if one.id in free and one.text.startswith("Fluid")][:20])

    after_reading = ask()["rows"][0]["estimate"]
    assert ask("--margin", "2", "--queue")["queued"] > 100

    assert [after_reading, ask()["rows"][0]["estimate"]] == pytest.approx([before] * 2, abs=0.003)


def test_an_enlargement_that_takes_every_flagged_report_is_weighted_back(ask):
    lab = study()
    enlargement.enlarge(lab.project, 180, from_size=150)
    read_evaluation_set(lab)

    answer = ask()
    effusion, left, _ = answer["rows"]

    assert covers(effusion, truth(RECORDS)) and left["estimate"] == pytest.approx(
        truth(RECORDS, "side", "left")
    )
    assert not any("marked" in note for note in answer["notes"])


@pytest.mark.parametrize("options", [["--by", "site"], ["--per", "patient"]])
def test_the_readings_for_a_margin_are_queued_once_and_bring_it_about(ask, options):
    lab, options = study(), ["--label", "effusion", "--margin", "3", *options]
    needed = ask(*options)["more_readings"]

    queued = ask(*options, "--queue")["queued"]

    assert queued == pytest.approx(needed, abs=2) and needed > 20
    assert backlog.waiting(lab.project).filter(reason=Reason.EVALUATION, blind=True).count() == queued
    assert ask(*options, "--queue")["queued"] == 0
    assert AuditEvent.objects.exists()
    read_evaluation_set(lab)
    assert all(it["high"] - it["low"] < 0.075 for it in ask(*options)["rows"])


def test_downloads_and_the_api_give_the_commands_figures(ask):
    lab = study()
    client, query = lab.client(lab.ada), "?label=effusion&by=Ward"
    api = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})
    expected = ask("--label", "effusion", "--by", "Ward")

    rows = list(
        csv.DictReader(
            client.get(lab.url(f"prevalence/csv/{query}")).content.decode("utf-8-sig").splitlines()
        )
    )
    plot = ElementTree.fromstring(client.get(lab.url(f"prevalence/svg/{query}")).content)

    assert api.get(f"/api/v1/projects/chest/prevalence{query}").json() == expected
    assert [it["group"] for it in rows] == ["7", "'=A&E"]
    assert [float(it["high"]) for it in rows] == [round(it["high"], 6) for it in expected["rows"]]
    assert len(plot.findall(".//{*}circle")) == 2 and "=A&E" in plot.itertext()
    for query, said in [
        ("by=nothing", "No report has"),
        ("margin=x", "Enter a number"),
        ("label=side", "Side: left"),
    ]:
        assert said in client.get(lab.url(f"prevalence/?{query}")).text
    assert "not prevalences" in client.get(lab.url("evaluation/sites/")).text

    def post(**body):
        return api.post("/api/v1/projects/chest/prevalence/readings", body, "application/json")

    assert post(margin=0).status_code == 422
    assert [post(margin=3).json()["queued"] > 0 for _ in range(2)] == [True, False]


def test_an_admin_goes_from_the_table_to_a_plot_and_queues_readings(live_server, sign_in, monkeypatch):
    lab = study()
    page = sign_in(live_server.url, "ada")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(lab.url("prevalence/"))
    assert Axe().run(page).violations_count == 0

    page.get_by_role("link", name="Effusion", exact=True).click()
    page.get_by_role("img", name="Effusion, by site").wait_for()
    page.locator("[data-switch-theme]").click()
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download SVG by year").click()
    assert download.value.suggested_filename == "chest-prevalence-effusion-year-report.svg"

    page.get_by_role("button", name="Draw and queue them").click()
    page.get_by_text("No more need be drawn").wait_for()
    assert backlog.waiting(lab.project).exists()

    # As on a large archive.
    monkeypatch.setattr("annotator.views.prevalence._MOST_BY_PATIENT", 0)
    monkeypatch.setattr("annotator.views.paper._MOST_AT_ONCE", 0)
    monkeypatch.setattr("annotator.views.labellers._FEW_TO_CHOOSE_FROM", 0)
    slow = {"prevalence/?per=patient": "How to read this", "methods/": "for you to fill in"}
    for path, text in (slow | {"labellers/llm/": "None yet"}).items():
        assert 'hx-trigger="load"' in page.goto(lab.url(path)).text()
        page.locator("#follows").get_by_text(text).first.wait_for()
        assert not page.locator("[hx-trigger=load]").count()


def test_no_page_gives_the_share_of_a_group_that_is_one_evaluation_report(db):
    lab = Lab(scheme=SCHEME)
    held_out = Record("T", "Left effusion.", "alone", labels={"effusion": "present"}, split=TEST)
    lab.add([held_out, Record("G", "No effusion.", "trained", labels={"effusion": "absent"})])

    page = lab.client(lab.ada).get(lab.url("prevalence/?label=effusion&by=site"))

    hidden, shown = page.context["planned"].rows
    assert (hidden.share.estimate, shown.share.estimate.value) == (None, 0)
    assert "would give away" in page.text
    assert estimates.of_project(lab.project, ["effusion"], "site").rows[0].share.estimate.value == 1
