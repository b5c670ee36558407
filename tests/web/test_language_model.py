"""Rounds that ask the language model: whom, how often, and what is kept and recorded."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from django.db import connection
from playwright.sync_api import expect

from annotator.models import AuditEvent, Job, LabellerAnswer, Report
from annotator.selectors import labellers
from annotator.services import scheme_edits
from annotator.services.background import jobs
from annotator.services.labellers import asking, trials
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from mlcore.errors import Refusal
from mlcore.loop import RoundSettings
from mlcore.progress import silent
from mlcore.records import TEST, Record
from mlcore.scheme import blank_scheme
from tests.support.lab import Lab
from tests.support.llm_server import KEY, Raw, by_wording, entry, said
from tests.support.menus import go_to
from tests.web.test_api import Caller
from tests.web.test_evaluation import page, reports

NAME = "LLM tiny"


def ask(lab, most):
    """A round's first step alone."""
    job = rounds.launch(lab.project, RoundSettings(), llm=most)
    jobs.claim(job)
    try:
        return asking.ask_for_round(job, most, silent)
    finally:
        jobs.cancel(job)


def edit(lab, **label):
    change = partial(scheme_edits.with_label, label={"parent": None} | label)
    scheme_edits.save(lab.project, lab.project.version, change, None)


def labels_asked(requests):
    return {tuple(re.findall(r"- (\w+): .*Answers:", it["messages"][0]["content"])) for it in requests}


def test_a_round_shares_its_allowance_records_the_host_and_sends_nothing_unasked(lab, llm):
    kin = [replace(it, id=f"kin{n}", text=f"Kin. {it.text}") for n, it in enumerate(reports("HELD", 4))]
    lab.add(reports("HELD", 8, split=TEST) + kin + reports("gold", 8) + reports("pool", 8, read=False))
    ada = lab.client(lab.ada)
    assert f"acme/tiny at {llm.host}" in ada.get(lab.url("rounds/")).text

    assert Caller(lab.ada).post("projects/chest/rounds", {"llm": 9}).status_code == 202
    job = lab.work()

    assert f"acme/tiny at {llm.host} answered 9 of 9 reports" in job.message
    assert Counter(text.split()[-2] for text in llm.texts) == {"HELD": 3, "gold": 3, "pool": 3}
    for request in llm.requests:
        *examples, own = (it["content"] for it in request["messages"] if it["role"] == "user")
        assert own not in examples and {it.split()[-2] for it in examples} == {"gold"}
    assert llm.headers[0]["Authorization"] == f"Bearer {KEY}"
    (event,) = AuditEvent.objects.filter(action="language_model")
    sent = {it["content"] for request in llm.requests for it in request["messages"]}
    assert set(event.report_ids) == {it.external_id for it in Report.objects.filter(text__in=sent)}
    assert f"host={llm.host}" in event.detail and event.user == "ada"
    shown = [
        page(lab, "model-card/1/"),
        *(ada.get(lab.url(it)).text for it in ("labellers/", "labellers/llm/", "privacy/")),
    ]
    assert all(llm.host in it and KEY not in it for it in shown) and KEY not in str(job.params)

    rounds.launch(lab.project, rounds.next_settings(lab.project))
    lab.work()
    assert (len(llm.requests), lab.project.current_round.further_voters) == (9, [NAME])


def test_the_reports_most_in_doubt_go_first(lab, llm):
    lab.add(reports("pool", 12, read=False))
    rounds.launch(lab.project, RoundSettings())
    lab.work()
    doubted = lab.project.current_round.predictions.filter(report__external_id="pool-7")
    doubted.update(probabilities=bytes(len(doubted.get().probabilities)))

    ask(lab, 1)

    assert llm.texts == [doubted.get().report.text]


def test_nothing_is_asked_twice_but_a_new_or_reworded_label_alone(lab, llm, settings):
    lab.add([Record("a", "Small effusion."), Record("copy", "Small effusion."), Record("out", "Private.")])
    lab.project.reports.filter(external_id="out").update(exclusion="Opted out")

    def says():
        return labellers.about(lab.project.reports.get(external_id="copy"), lab.project.scheme)

    assert ask(lab, 50).reports == 1
    lab.add(reports("gold", 1))
    edit(lab, key="cardiomegaly", terms=["big heart"])
    assert ask(lab, 50).reports == 1 and ask(lab, 50).reports == 0

    edit(lab, key="fracture")
    edit(lab, key="cardiomegaly", definition="Over half the chest.")
    assert ask(lab, 50).reports == 2 and labels_asked(llm.requests[2:]) == {("cardiomegaly", "fracture")}
    assert says()[NAME].labels.items() >= {("effusion", "present"), ("fracture", "unmentioned")}

    settings.LLM_MODEL = "other/tiny"
    assert ask(lab, 50).reports == 2 and list(says()) == [NAME, f"{NAME} (2)"]
    assert "Private." not in llm.texts


def test_a_round_finishes_through_failures_and_only_passing_ones_are_asked_again(lab, llm):
    lab.add([Record(text, text) for text in ("prose", "broken", "Small effusion.")])
    failing = {"prose": said("Fine."), "broken": Raw(500)}
    llm.answer = lambda text, _: failing.get(text) or by_wording(text)

    call_command("run_round", "chest", "--llm", "5")
    job = lab.work()

    assert job.state == "done" and "answered 1 of 3 reports. It abstains on 2" in job.message
    assert "server error (5xx): 1" in lab.client(lab.ada).get(lab.url("rounds/1/")).text
    failing.clear()
    ask(lab, 5)
    lab.client(lab.ada).post(lab.url("labellers/retry/"), {"labeller": NAME})
    ask(lab, 5)
    assert llm.texts[3:] == ["broken", "prose"]


def test_a_cancelled_round_keeps_its_answers_which_go_with_their_patient(transactional_db, llm, settings):
    lab, settings.LLM_PARALLEL = Lab(), 1
    lab.add(5)
    job = rounds.launch(lab.project, RoundSettings(), llm=5)

    def cancel_at_the_third(text, _):
        if len(llm.requests) == 3:
            jobs.cancel(job)
            connection.close()
        return by_wording(text)

    llm.answer = cancel_at_the_third
    assert lab.work().state == "cancelled" and LabellerAnswer.objects.count() == 2
    assert ask(lab, 5).answered == 3

    withdrawing.withdraw(lab.project, "p1")
    assert LabellerAnswer.objects.count() == 4
    assert not AuditEvent.objects.filter(reports__contains="\nR1\n").exists()


def test_the_label_command_prints_its_findings_and_says_where_it_abstains(llm, tmp_path, capfd):
    (file := tmp_path / "ct.csv").write_text("id,text\na,A 1.2 cm nodule.\nb,Odd.\nc,\n")
    found = said({"answers": [entry("1.2 cm nodule", "nodule", size="1.2 cm")]})
    llm.answer = lambda text, _: found if "nodule" in text else Raw(500)

    def label(*options):
        call_command("label", "--scheme", "chest-ct-en", "--llm", file, *options)
        return [json.loads(line) for line in capfd.readouterr().out.splitlines()]

    a, b, c = label()

    assert (a["labels"]["nodule"], a["evidence"]) == ("present", {"nodule": [[2, 15]]})
    assert (b["labels"], b["abstained"], c["labels"]) == ({}, "server error (5xx)", {})
    assert [(it["id"], it["size"]) for it in label("--by", "finding") if it["label"] == "nodule"] == [
        ("a", 12)
    ]


def test_nothing_goes_to_a_host_that_the_admin_was_not_shown(lab, llm, settings):
    lab.add(1)
    settings.LLM_URL = ""
    with pytest.raises(Refusal, match="No language model is set up"):
        rounds.launch(lab.project, RoundSettings(), llm=1)
    assert "llm" not in lab.client(lab.ada).get(lab.url("rounds/")).context["form"].fields

    settings.LLM_URL = llm.url
    trials.launch(lab.project, lab.ada.user, trials.TRIAL)
    settings.LLM_URL = llm.url.replace("127.0.0.1", "localhost")

    assert "Nothing was sent" in lab.work().message and not llm.requests


def test_a_question_and_a_language_models_answers_become_checked_gold(
    transactional_db, live_server, sign_in, llm
):
    lab = Lab("fluid", blank_scheme("fluid", "en", ()))
    lab.add([replace(it, labels=None) for it in reports("pool", 24)])
    lab.enrol("ada", "admin", "reader")
    lab.project.hidden_percent = 0
    lab.project.save()
    drafts = {
        "labels": [
            {
                "title": "Effusion",
                "definition": "Fluid <b>around</b> the lung.",
                "kind": "finding",
                "terms": [],
            },
            {"title": "Weather", "kind": "flag"},
        ],
        "terms": ["pleural fluid", "effusions"],
    }
    llm.answer = lambda text, _: by_wording(text) if "Study pool" in text else said(drafts)
    page = sign_in(live_server.url, "ada")

    def press(name):
        link, button = (page.get_by_role(it, name=name, exact=True) for it in ("link", "button"))
        with page.expect_navigation():
            link.or_(button).first.click()

    def run(name):
        press(name)
        job = lab.work()
        assert job.state == Job.State.DONE
        if name == "Launch round":
            page.reload()
            press("See the result")
        else:
            page.goto(job.result["url"])

    def check_access():
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()

    page.goto(lab.url("scheme/"))
    press("Draft from a question")
    expect(page.locator("main")).to_contain_text(llm.host)
    page.get_by_label("What do you want to know").fill("Who has fluid around the lung?")
    run("Draft labels")
    expect(page.locator("tbody")).to_contain_text("Fluid <b>around</b> the lung.")
    page.get_by_label("Weather").uncheck()
    check_access()
    press("Save as a new version")
    press("Draft from a question")
    run("Propose terms")
    press("pleural fluid")
    press("Save as a new version")
    assert [(it.key, it.terms) for it in lab.project.scheme.labels] == [
        ("effusion", ("effusion", "pleural fluid"))
    ]
    assert not any("Study" in text for text in llm.texts)

    go_to(page, "Rounds")
    press("Language model")
    expect(page.locator(".prompt")).to_contain_text("effusion: Effusion. Fluid <b>around</b> the lung.")
    run("Try it on ten reports")
    expect(page.locator(".tried")).to_have_count(10)
    expect(page.locator("q", has_text="water on the lung").first).to_be_visible()
    check_access()
    press("Launch a round")
    page.get_by_label("Reports to queue").fill("8")
    page.get_by_label("Language model: reports to ask").fill("100")
    run("Launch round")
    expect(page.locator("main")).to_contain_text("answered 14 of 14 reports")
    assert not lab.project.gold.exists()

    # The rules miss this wording, so the reader has only the language model to go by.
    item = lab.project.items.filter(blind=False, report__text__contains="water").first()
    lab.project.items.exclude(pk=item.pk).delete()
    go_to(page, "Next report")
    expect(page.locator(".opinions")).to_contain_text(f"{NAME}: present")
    page.locator(".cursor").wait_for()
    page.locator("[data-key=effusion] label[data-state=present]").click()
    page.keyboard.press("Enter")
    expect(page.locator(".sheet")).to_have_count(0)
    gold = lab.project.gold.get()
    assert (gold.report, gold.annotation.labels, gold.source) == (
        item.report,
        {"effusion": "present"},
        "reading",
    )
