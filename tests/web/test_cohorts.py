"""Cohorts, on an archive in which the rules miss the right effusions."""

import csv
import json
from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import CommandError, call_command
from django.test import Client

from annotator.models import AuditEvent, Cohort, Reason
from annotator.selectors.cohorts.standing import Standing
from annotator.selectors.reading import backlog
from annotator.services import cohorts
from annotator.services.backup import restoring, writing
from annotator.services.privacy import withdrawing
from annotator.services.project import tokens
from annotator.services.reading import seats
from mlcore.errors import Refusal
from mlcore.records import TEST, Record
from tests.support.findings import CT, nodule, predict
from tests.support.lab import Lab
from tests.web.test_prevalence import RECORDS, study
from tests.web.test_prevalence import truth as share

EFFUSION = {"label": "effusion", "state": "present"}
NORTH = {"column": "site", "is": "North"}


def members(lab, given):
    matching = Standing(Cohort(project=lab.project, criteria=given)).matching
    return "".join(sorted(lab.project.reports.filter(matching.as_q()).values_list("external_id", flat=True)))


@pytest.fixture
def ct(db):
    lab, has = Lab("ct", CT), {"nodule": "present"}
    small = nodule(side="right", size=4)
    lab.add(
        [
            Record("a", "Nodules.", "north", "p1", date(2020, 3, 9), {"Age": 70, "Ward": "ICU"}),
            Record("b", "Nodule. Lésion.", "south", "p1", date(2021, 1, 1), {"age": "8,5"}),
            Record(
                "c", "No nodule.", "north", meta={"Age": "old"}, labels={"nodule": "absent", "lvef": "35"}
            ),
            Record("d", "Nodule, read before it had details.", labels=has),
            Record("e", "Nodule, which the model has labelled."),
            Record("f", "Nodule, which nobody has labelled."),
        ]
    )
    for key, findings in {"a": (nodule(side="left", size=9), small), "b": (small,)}.items():
        text = lab.project.reports.get(external_id=key).text
        lab.add([Record(key, text, labels=has, findings=findings)])
    predict(lab, "e", nodule(side="left", size=7), lvef=60)
    return lab


def test_what_is_unknown_is_neither_in_a_condition_nor_in_its_opposite(ct):
    large = {"label": "nodule", "details": {"size": {"least": "0.6 cm"}}}
    icu = {"column": "ward", "is": "icu"}
    expected = [
        ({"label": "nodule"}, "abde", "c"),
        (large, "ae", "bc"),
        ({"label": "nodule", "details": {"side": "right", "size": {"least": 6}}}, "", "abce"),
        ({"label": "lvef", "most": 40}, "c", "e"),
        ({"words": "LESION"}, "b", "acdef"),
        ({"column": "date", "least": "2020-03", "most": 2020}, "a", "b"),
        ({"column": "age", "most": 18}, "b", "a"),
        (icu, "a", ""),
        ({"column": "Ward"}, "a", "bcdef"),
        ({"any": [large, NORTH]}, "ace", "b"),
        ({"all": [large, NORTH]}, "a", "bc"),
    ]

    assert [(it, members(ct, it), members(ct, {"not": it})) for it, _, _ in expected] == expected
    assert Standing(Cohort(project=ct.project, criteria=icu)).undecided == (0, 5)


def test_faulty_criteria_are_refused_with_a_remedy(ct):
    deep = NORTH
    for _ in range(5):
        deep = {"all": [deep]}
    faults = [
        ([], "exactly one of"),
        ({"all": []}, "one condition or more"),
        (deep, "at most 4 deep"),
        ({"any": [NORTH] * 31}, "at most 30"),
        ({"all": [NORTH, {"label": "mass"}]}, "Condition 2: The scheme has no label"),
        ({"label": "nodule", "stat": "present"}, "does not go with"),
        ({"label": "nodule", "state": "absent", "details": {"side": "left"}}, "Only what is present"),
        ({"label": "lvef", "least": 50, "most": 40}, "Swap"),
        ({"label": "lvef", "least": float("nan")}, "not a number"),
        ({"column": "date", "least": "03/04/2020"}, "not a date"),
        ({"column": "wart"}, "No report has a column"),
        ({"words": "a\0"}, "NUL"),
    ]
    client = ct.client(ct.ada)

    for given, message in faults:
        with pytest.raises(Refusal, match=message):
            cohorts.save(ct.project, "x", given)
        assert message in client.get(ct.url("reports/"), {"criteria": json.dumps(given)}).text
    assert "not JSON" in client.get(ct.url("reports/"), {"criteria": "[" * 5000}).text
    assert not ct.project.cohorts.exists()


def test_counts_errors_export_and_sample(db, capsys, tmp_path):
    lab, truth = study(), {it.id: it for it in RECORDS}
    held_out = set(lab.project.reports.filter(split=TEST).values_list("external_id", flat=True))
    # The model puts in the right effusions too, which it takes for none.
    given = {"all": [{"not": EFFUSION}, {"column": "date", "least": "2021"}]}
    dated = [it for it in RECORDS if it.date and it.date.year > 2020]
    wrong = [it for it in dated if it.labels.get("side") == "right" and it.id not in held_out]
    inside = [it for it in dated if it.labels["effusion"] != "present"] + wrong

    def run(*options):
        call_command("cohort", "chest", "No effusion", "--json", *options)
        return json.loads(capsys.readouterr().out or "{}")

    found = run("--criteria", json.dumps(given))
    run("-o", tmp_path / "out.csv")

    first = {it.patient: it.date.isoformat() for it in sorted(inside, key=lambda it: it.date, reverse=True)}
    rows = list(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig")))
    assert {row["patient"]: row["first_date"] for row in rows} == first
    assert (found["reports"], found["patients"], found["undecided"]) == (len(inside), len(first), 1)
    unread = sum(it.id not in held_out for it in inside)
    blind = [it for it in dated if it.id in held_out and it.labels.get("side") != "left"]
    expected, errors = unread * share(blind, "side", "right"), found["false_inclusions"]
    assert 0 < errors["low"] < errors["estimate"] == pytest.approx(expected)
    assert set(AuditEvent.objects.get(kind="export").report_ids) == {it.id for it in inside}
    opposite = Cohort(project=lab.project, criteria={"all": [EFFUSION, given["all"][1]]})
    assert Standing(opposite).misses.expected.value == pytest.approx(expected)
    client, cohort = lab.client(lab.ada), lab.project.cohorts.get()
    listed = client.get(lab.url("reports/"), {"criteria": json.dumps(given)}).context["count"]
    assert listed == unread

    for _ in range(2):
        client.post(f"{cohort.get_absolute_url()}sample/", {"size": 100})
    items = backlog.waiting(lab.project)
    assert list(items.values_list("reason", "blind")) == [(Reason.COHORT, True)] * 100
    drawn = [truth[it] for it in items.values_list("report__external_id", flat=True)]
    item = seats.take_next(lab.rosa).item
    lab.answer(item, lab.rosa, **truth[item.report.external_id].labels)
    assert run()["sample"] == {"round": 1, "size": 100, "waiting": 99, "read": 1, "confirmed": None}
    lab.add(drawn)
    after, mended = run(), sum(it in wrong for it in drawn)
    assert (after["reports"], after["sample"]["confirmed"]) == (len(inside) - mended, 100 - mended)
    assert after["false_inclusions"]["read_blind"] == 100
    assert after["false_inclusions"]["estimate"] == pytest.approx((unread - 100) * mended / 100)
    assert f"Readers confirmed {100 - mended}" in client.get(cohort.get_absolute_url()).text

    # A search for one evaluation report must not tell its answer.
    one = next(it for it in RECORDS if it.id in held_out and it.labels["effusion"] == "present")
    narrow = cohorts.save(lab.project, "One", {"all": [EFFUSION, {"words": f'"{one.id}."'}]})
    page = client.get(narrow.get_absolute_url())
    assert (page.context["standing"].counts.reports, Standing(narrow).counts.reports) == (0, 1)
    assert "leave out 1 report for blind reading" in page.text
    narrow.criteria = {"all": [EFFUSION, {"column": "site", "contains": "tiny"}]}
    assert "too few read blind" in Standing(narrow).misses.why_none


def test_the_api_saves_changes_exports_and_deletes(ct):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(ct.ada.user)}"})

    def send(method, path, **body):
        return getattr(client, method)(f"/api/v1/projects/ct/{path}", body, "application/json")

    made = [send("post", "cohorts", name="Nodules", criteria={"label": "nodule"}).json() for _ in range(2)]
    path = f"cohorts/{made[0]['id']}"

    assert made[0] == made[1]
    assert send("post", "cohorts", name="nodules", criteria=NORTH).status_code == 422
    assert send("post", "search", criteria=NORTH).json()["reports"] == 2
    assert send("patch", path, name="Any nodule").json()["patients"] == 3
    assert [send("post", f"{path}/sample").json()["queued"] for _ in range(2)] == [1, 0]
    send("post", f"{path}/exports")
    rows = [json.loads(it) for it in client.get(f"/api/v1/jobs/{ct.work().pk}/file").getvalue().splitlines()]
    told = [(it["patient"], it["first_date"], it["first_source"], it["reports"]) for it in rows]
    assert told == [
        ("p1", "2020-03-09", "confirmed", 2),
        (None, None, "confirmed", 1),
        (None, None, "model", 1),
    ]
    assert send("delete", path).status_code == 204
    assert AuditEvent.objects.last().kind == "change"
    assert not backlog.waiting(ct.project).exists()


def test_it_survives_a_backup_and_forgets_a_withdrawn_patient(transactional_db, lab, tmp_path):
    lab.add([Record("A1", "Effusion.", patient="MRN-4711")])
    saved = cohorts.save(lab.project, "All but MRN-4711", {"not": {"words": "mrn-4711"}})
    saved.sample.set(lab.project.reports.all())
    writing.write(tmp_path / "backup.zip")
    cohorts.delete(saved)

    restoring.restore(tmp_path / "backup.zip")
    assert lab.project.cohorts.get().sample.count() == 1
    withdrawing.withdraw(lab.project, "MRN-4711")

    assert "4711" not in str(list(lab.project.cohorts.values("name", "criteria")))


def test_a_radiologist_builds_one_and_mends_it_after_a_change_of_scheme(
    transactional_db, ct, live_server, sign_in
):
    page = sign_in(live_server.url, "ada")
    page.goto(ct.url("reports/?label=nodule&least.size=6"))
    page.get_by_text("Combine conditions").click()
    page.get_by_role("button", name="Add a group").click()
    page.get_by_label("About").select_option("Site")
    page.get_by_role("button", name="Add a condition").first.click()
    page.get_by_label("About").last.select_option("Ejection fraction")
    page.get_by_label("Ejection fraction to").fill("40")
    page.get_by_label("not", exact=True).last.check()
    page.get_by_role("button", name="Search").click()
    page.get_by_role("heading", name="2 reports").wait_for()
    page.get_by_role("link", name="Save as a cohort").click()
    page.get_by_label("Name", exact=True).fill("Large <b>")
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Save and count").click()
    told = "with size at least 6 mm AND (site is “north” OR NOT Ejection fraction is at most 40%)"
    page.get_by_text(told).wait_for()

    removal = {"version": ct.project.version.number}
    said = ct.client(ct.ada).post(ct.url("scheme/labels/lvef/remove/"), removal, follow=True).text
    assert "Large &lt;b&gt;" in said
    with pytest.raises(CommandError, match="no label 'lvef'"):
        call_command("cohort", "ct", "large <b>")
    page.reload()
    page.get_by_text("no longer fits").wait_for()
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Remove", exact=True).last.click()
    page.get_by_role("button", name="Save and count").click()
    page.get_by_text("6 mm AND site is “north”.").wait_for()
