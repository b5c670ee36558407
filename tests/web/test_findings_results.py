"""Findings and numbers on their way out: exports, releases, search, a patient's page and follow-ups."""

import csv
import io
import json
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas
import pytest
from django.test import Client

from annotator.models import AuditEvent, Gold, Verdict
from annotator.selectors import follow_ups
from annotator.selectors.columns.reports import Columns
from annotator.selectors.export import release_files
from annotator.selectors.export.export_file import Export
from annotator.services import releases, scheme_edits
from annotator.services.archive import exclusions, importing
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.project import tokens
from annotator.services.reading import queue
from annotator.storage.coded import Coded
from mlcore.annotation import Finding
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.loop import RoundSettings
from mlcore.records import Record
from mlcore.scheme import convert, parse_scheme
from tests.support.lab import Lab
from tests.support.nodules import CT, follow_up, gold, nodule

UNREAD = "A 12 mm right nodule has grown. LVEF 30%. Recommend follow-up CT in 3 months."


@pytest.fixture
def lab(db, settings, tmp_path):
    settings.HOME = tmp_path
    lab = Lab(scheme=CT)
    lab.add(
        [
            gold("A1", nodule(5), follow_up(6), patient="anna", date="2020-08-31", ef="55"),
            gold(
                "A2",
                nodule(8, axes=(8, 6), change="larger"),
                follow_up(12),
                patient="anna",
                date="2021-03-10",
            ),
            gold(
                "B1",
                nodule(9, change="stable"),
                nodule(4.5, "right", change="larger"),
                patient="bob",
                ef="9.5",
            ),
            replace(gold("C1", follow_up(1), text="LVEF 50% was expected."), left_empty=frozenset(["ef"])),
            Record("U1", UNREAD, patient="uma", date=date(2999, 1, 1)),
        ]
    )
    return lab


def run_round(lab):
    rounds.launch(lab.project, RoundSettings(size=1))
    assert lab.work().state == "done"


def exported(lab, *how):
    out = io.BytesIO()
    Export(*how).write(lab.project, lab.project.reports.included(), out)
    return out.getvalue()


def objects(lab, what, by="report"):
    return list(map(json.loads, exported(lab, what, "jsonl", by).splitlines()))


def edit(lab, key, **fields):
    label = lab.project.scheme.by_key[key].model_dump(mode="json", by_alias=True) | fields
    scheme_edits.save(lab.project, lab.project.version, lambda it: scheme_edits.with_label(it, label), None)


def page(lab, path, who=None, **query):
    return lab.client(who or lab.ada).get(lab.url(path), query)


def listed(response):
    return re.findall(r'<th scope="row"><a href="/p/chest/reports/\d+/"[^>]*>(\w+)<', response.text)


def pk(lab, report_id):
    return lab.project.reports.current().get(external_id=report_id).pk


def downloaded(lab, client):
    job = lab.work()
    assert job.state == "done", job.message
    return list(
        csv.DictReader(io.StringIO(client.get(lab.url(f"jobs/{job.pk}/download/")).getvalue().decode()))
    )


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_gold_comes_back_whole_and_adds_nothing(lab, tmp_path, format):
    path = tmp_path / f"gold.{format}"
    path.write_bytes(exported(lab, "gold", format))
    back, other = read_records([path], ReadOptions(gold=True), CT), Lab("other", CT)

    other.add(back)

    assert objects(other, "gold") == objects(lab, "gold")
    assert objects(lab, "gold")[2]["labels"]["ef"] == 9.5
    assert other.add(back).gold == 0


def test_other_findings_are_news_and_can_be_taken_back(lab):
    before = objects(lab, "gold")
    assert lab.add([gold("A1", nodule(7), follow_up(6), ef="55")]).gold == 1
    assert [it.get("size") for it in objects(lab, "gold", "finding") if it["id"] == "A1"] == [7, None]

    importing.take_back(lab.project.batches.latest("pk"))

    assert objects(lab, "gold") == before


def test_every_export_with_answers_has_a_row_for_each_finding(lab):
    run_round(lab)
    best = {(it["id"], it["label"], it["size"]): it for it in objects(lab, "labels", "finding")}

    assert best["A2", "nodule", 8] == {
        **{
            "id": "A2",
            "patient": "anna",
            "date": "2021-03-10",
            "site": None,
            "finding": 1,
            "label": "nodule",
        },
        **{"state": "present", "source": "gold", "words": None, "side": "left", "zone": None, "size": 8},
        **{"axes": [8, 6], "change": "larger", "test": None, "interval": None, "not_asked": None},
    }
    assert {(it["source"], it["words"]) for it in best.values() if it["id"] == "U1"} >= {("model", "nodule")}
    for what in "gold", "labels", "predictions", "auto":
        count = sum(len(it["findings"]) for it in objects(lab, what))
        assert len(pandas.read_csv(io.BytesIO(exported(lab, what, "csv", "finding")))) == count
        for by in ("report", "finding", "patient") if count else ():
            assert len(pandas.read_json(io.BytesIO(exported(lab, what, "jsonl", by)), lines=True))
    assert objects(lab, "gold", "patient")[0]["labels"]["ef"] == 55
    assert [objects(lab, what)[3]["labels"].get("ef") for what in ("predictions", "labels")] == [50, None]
    with pytest.raises(Refusal, match="no findings"):
        exported(Lab("plain"), "gold", "csv", "finding")


def test_a_detail_that_came_later_is_not_assessed_and_gold_keeps_one_that_went(lab):
    run_round(lab)
    edit(lab, "nodule", details=["size", "degree"])

    of_gold, best = (objects(lab, what, "finding") for what in ("gold", "labels"))

    assert [of_gold[0][key] for key in ("side", "size", "not_asked")] == ["left", 5, "degree"]
    assert "change" not in best[0]
    assert {it["not_asked"] for it in best if it["label"] == "nodule"} == {"degree"}
    assert "not assessed: degree" in page(lab, f"reports/{pk(lab, 'A1')}/").text


def test_the_api_gives_the_table(lab):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(lab.ada.user)}"})
    job = client.post("/api/v1/projects/chest/exports", {"by": "finding"}, "application/json").json()
    lab.work()
    assert client.get(f"/api/v1/jobs/{job['id']}/file").getvalue() == exported(
        lab, "gold", "jsonl", "finding"
    )


def test_a_release_holds_and_counts_findings_and_numbers(lab):
    release = releases.freeze(lab.project, "v1")

    assert release_files.path_of(release).read_bytes() == exported(lab, "gold")
    for row in (
        "| nodule | Nodule | 4 | 0 | 3 |",
        "| nodule | size | 4 | 0 | median 6.5, from 4.5 to 9 mm |",
        "| nodule | side | 4 | 0 | left 3, right 1 |",
        "| ef | Ejection fraction | 2 | median 32.25, from 9.5 to 55 % |",
    ):
        assert row in release.data_sheet


def test_a_withdrawn_patients_findings_go(lab, monkeypatch):
    monkeypatch.setattr(withdrawing, "_erase_free_pages", lambda: True)  # not inside a test's transaction
    withdrawing.withdraw(lab.project, "anna")
    assert (Gold.objects.count(), Verdict.objects.count()) == (2, 2)
    assert [it.report_id for it in follow_ups.find(Columns(lab.project))] == [pk(lab, "C1")]


def test_a_search_asks_all_its_details_of_one_finding(lab):
    def found(label="nodule", **limits):
        query = {name.replace("_", "."): it for name, it in limits.items()}
        return listed(page(lab, "reports/", label=label, **query))

    assert found(least_size="0,6 cm", option_change="larger") == ["A2"]
    run_round(lab)
    lab.project.current_round.predictions.update(
        findings=[nodule(12, "right", change="larger").as_json()], numbers={"ef": 30}
    )

    assert (
        found(least_size=6, option_change="larger")
        == found("lung", least_size=8, option_change="larger")
        == ["A2", "U1"]
    )
    assert found(most_size=5) == ["A1", "B1"]
    assert found(least_size=12, source="model") == ["A1", "A2", "B1", "C1", "U1"]
    assert found(least_size=1, state="uncertain") == []
    assert found("ef", most=10) == ["B1"]
    assert found("ef", least=30, most=30) == ["A2", "U1"]
    assert found("ef", state="(not assessed)") == ["A2"]
    assert found("ef", source="gold") == ["A1", "B1"]
    assert found("follow_up", source="rules") == ["U1"]
    for query, cause in [
        ({"label": "effusion", "least.size": 6}, "Choose a label that has"),
        ({"label": "nodule", "least.size": "6 kg"}, "not a unit"),
        ({"label": "nodule", "least.size": 9, "most.size": 6}, "Swap the two"),
        ({"label": "nodule", "least.size": 6, "source": "rules"}, "only the model"),
    ]:
        assert cause in page(lab, "reports/", **query).text


def test_exports_and_the_queue_follow_a_search(lab):
    client, act = lab.client(lab.ada), lab.url("reports/act/?label=nodule&least.size=0&option.change=larger")

    client.post(act, {"action": "export", "what": "gold", "by": "finding", "format": "csv"})
    assert [(it["id"], it["size"]) for it in downloaded(lab, client)] == [("A2", "8"), ("B1", "4.5")]

    client.post(act, {"action": "queue"})
    assert listed(client.get(lab.work().result["url"] + "&queued=yes")) == ["A2", "B1"]


def test_a_patients_page_follows_sizes_and_hides_what_the_report_page_hides(lab):
    lab.add(
        [
            gold("A3", nodule(77), patient="anna", date="2022-01-01", split="test"),
            gold("A4", nodule(66), patient="anna", date="2022-02-01"),
            gold("A5", nodule(44), patient="anna", date="2022-03-01"),
        ]
    )
    exclusions.exclude(lab.project, [pk(lab, "A4")], "Wrong study")
    queue.request(lab.project, [pk(lab, "A5")])
    path = f"reports/{pk(lab, 'A1')}/patient/"

    text = page(lab, path, lab.enrol("ada", "admin", "reader")).text

    assert all(it in text for it in ("8 × 6 mm", "+3 mm", "55%", "Hidden until you have read it"))
    assert not any(f"{size} mm" in text for size in (77, 66, 44))
    event = AuditEvent.objects.filter(action="patient").get()
    assert event.reports.split() == ["A1", "A2", "A3", "A4", "A5"]
    assert "anna" not in event.detail
    assert lab.url(path) in page(lab, f"reports/{pk(lab, 'A1')}/").text
    assert page(lab, f"reports/{pk(lab, 'C1')}/patient/").status_code == 302


def test_follow_ups_have_a_due_date_and_the_first_later_report(lab):
    lab.add([gold("T1", follow_up(3), patient="tom", date="2020-01-01", split="test")])
    shown = page(lab, "reports/follow-ups/")
    assert listed(shown) == ["A1", "A2", "C1"]
    assert all(it in shown.text for it in ("Run a round", "without a patient or a date", "10 days late"))
    run_round(lab)
    assert listed(page(lab, "reports/follow-ups/", show="open")) == ["A2", "U1"]
    assert listed(page(lab, "reports/follow-ups/", show="overdue")) == ["A2"]

    client = lab.client(lab.ada)
    client.post(lab.url("reports/follow-ups/"), {"format": "csv"})

    rows = {it["id"]: (it["due"], it["status"], it["later_id"]) for it in downloaded(lab, client)}
    assert rows.pop("U1")[1] == "open"
    assert rows == {
        "T1": ("2020-04-01", "overdue", ""),
        "A1": ("2021-02-28", "followed", "A2"),
        "A2": ("2022-03-10", "overdue", ""),
        "C1": ("", "unknown", ""),
    }
    intervals = Coded.of(convert(weeks, "weeks", "months") for weeks in range(1, 105))
    assert follow_ups.due_days(np.full(104, 18262), intervals, "months").tolist() == list(
        range(18269, 18991, 7)
    )


def test_a_planned_label_under_another_is_listed_once(db):
    lab = Lab(
        scheme=parse_scheme(
            "name: plans\nlabels: [{key: plan, planned: true, details: [interval]}, "
            "{key: biopsy, parent: plan, planned: true, details: [interval]}]"
        )
    )
    biopsy = Finding("biopsy", details={"interval": 1.84})
    lab.add([Record("A", "Biopsy.", labels={"biopsy": "present"}, findings=(biopsy,))])
    lab.add([Record("B", "Again.", labels={"plan": "present"})])

    assert [(it.label.key, it.details) for it in follow_ups.find(Columns(lab.project))] == [
        ("biopsy", {"interval": 1.84}),
        ("plan", {}),
    ]
    assert "Biopsy in 8 weeks" in page(lab, "reports/follow-ups/").text
