"""The REST API, called as a program would."""

import json
import re
from io import StringIO

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from playwright.sync_api import expect

from annotator.api.root import api
from annotator.models import Job, QueueItem, Reading
from annotator.services.project import tokens
from tests.support.lab import Lab
from tests.support.marking import ENTITIES_ONLY

REPORTS = "id;text\n" + "".join(f"{n};{'No' if n % 2 else 'Small'} effusion. Study {n}.\n" for n in range(12))


class Caller:
    def __init__(self, who=None, token=None):
        token = token or tokens.issue(getattr(who, "user", who))
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def get(self, path):
        return self.client.get(path if path.startswith("/") else f"/api/v1/{path}")

    def post(self, path, body=None):
        return self.client.post(f"/api/v1/{path}", body or {}, content_type="application/json")

    def patch(self, path):
        return self.client.patch(f"/api/v1/{path}", {}, content_type="application/json")

    def delete(self, path):
        return self.client.delete(f"/api/v1/{path}")

    def send(self, path, content, **options):
        return self.client.post(
            f"/api/v1/{path}", {"files": SimpleUploadedFile("reports.csv", content.encode()), **options}
        )

    def outcome(self, lab, response):
        assert response.status_code == 202, response.text
        lab.work()
        return self.get(response.json()["url"]).json()

    def records(self, job):
        return [json.loads(line) for line in self.get(job["file"]).getvalue().splitlines()]


def test_a_program_imports_runs_a_round_reads_and_exports(lab):
    ada, rosa = Caller(lab.ada), Caller(lab.rosa)

    assert "Reports added: 12" in ada.outcome(lab, ada.send("projects/chest/imports", REPORTS))["message"]
    assert ada.outcome(lab, ada.post("projects/chest/rounds", {"size": 2}))["state"] == "done"
    read = []
    while (response := rosa.post("projects/chest/next")).status_code == 200:
        task = response.json()
        read.append(task["report"]["id"])
        saved = rosa.post(f"items/{task['item']}/reading", {"labels": {"Effusion": "Present"}})
        assert saved.json()["labels"] == {"pleural": "present", "effusion": "present"}

    assert response.status_code == 204
    gold = ada.records(ada.outcome(lab, ada.post("projects/chest/exports")))
    assert sorted(record["id"] for record in gold) == sorted(read)
    assert (
        [sum(it["queued"].values()) for it in ada.get("projects/chest/rounds").json()] == [2] == [len(read)]
    )


def test_new_reports_are_labelled_by_the_current_model_and_not_kept(lab):
    ada = Caller(lab.ada)
    assert "no model yet" in ada.send("projects/chest/labellings", REPORTS).json()["detail"]
    lab.add(20)
    ada.outcome(lab, ada.post("projects/chest/rounds"))

    labelled = ada.records(ada.outcome(lab, ada.send("projects/chest/labellings", REPORTS)))

    assert [record["labels"]["effusion"] for record in labelled] == ["present", "absent"] * 6
    assert labelled[0]["probabilities"]["effusion"]["present"] > 0.5
    assert lab.project.reports.count() == 20
    upload = Job.objects.get(kind="labelling").params["upload"]
    assert not list(settings.HOME.glob(f"uploads/*{upload}"))


def test_a_refused_import_says_why_in_its_job(lab):
    ada = Caller(lab.ada)

    job = ada.outcome(lab, ada.send("projects/chest/imports", REPORTS, text_column="body"))

    assert (job["state"], job["file"]) == ("failed", None)
    assert "body" in job["message"]
    assert ada.get(f"jobs/{job['id']}/file").status_code == 422


def test_an_export_takes_a_format_and_refuses_what_it_does_not_know(lab):
    lab.add(2)
    ada = Caller(lab.ada)

    job = ada.outcome(lab, ada.post("projects/chest/exports", {"what": "predictions", "format": "csv"}))

    assert len(ada.get(job["file"]).getvalue().splitlines()) == 3
    for unknown in {"what": "silver"}, {"format": "pdf"}:
        assert ada.post("projects/chest/exports", unknown).status_code == 422


def test_a_reading_sent_again_is_stored_once_and_another_must_name_what_it_replaces(lab):
    lab.queue(1)
    rosa = Caller(lab.rosa)
    path = f"items/{rosa.post('projects/chest/next').json()['item']}/reading"

    for _ in range(2):
        assert rosa.post(path, {"labels": {"effusion": "present"}}).status_code == 200
    conflict = rosa.post(path, {"labels": {"effusion": "absent"}})

    assert (conflict.status_code, Reading.objects.count()) == (409, 1)
    rosa.post(path, {"labels": {"effusion": "absent"}, "revision": conflict.json()["revision"]})
    assert lab.project.gold.get().annotation.labels == {"effusion": "absent"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"labels": {"efusion": "present"}}, "no label 'efusion'"),
        ({"labels": {"effusion": "yes"}}, "not a state"),
        ({"labels": {"effusion": 1}}, "labels.effusion"),
        ({"lables": {"effusion": "present"}}, "lables"),
        ({"labels": {}}, "empty"),
    ],
)
def test_a_bad_reading_is_refused_with_its_cause(lab, body, cause):
    lab.queue(1)

    response = Caller(lab.rosa).post(f"items/{QueueItem.objects.get().pk}/reading", body)

    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert not Reading.objects.exists()


def test_a_blind_report_comes_without_suggestions_and_a_skipped_one_goes_to_others(lab):
    lab.queue(1)
    rosa, ben = Caller(lab.rosa), Caller(lab.ben)
    task = rosa.post("projects/chest/next").json()
    assert task["suggested"]["effusion"] == "present"
    assert ben.post("projects/chest/next").status_code == 204
    QueueItem.objects.update(blind=True)

    rosa.post(f"items/{task['item']}/skip")

    assert ben.post("projects/chest/next").json()["suggested"] is None


def test_only_the_adjudicator_sees_the_readers_answers(db):
    lab = Lab(readers=2)
    lab.queue(1)
    lab.read(lab.rosa, cardiomegaly="present")
    assert Caller(lab.ben).post("projects/chest/next").json()["opinions"] is None
    lab.read(lab.ben, cardiomegaly="absent")

    task = Caller(lab.judy).post("projects/chest/next").json()

    assert task["opinions"] == {"cardiomegaly": {"ben": "absent", "rosa": "present"}}


def test_entities_are_read_through_the_api(db):
    lab = Lab(scheme=ENTITIES_ONLY)
    lab.queue(1)
    rosa, spans = Caller(lab.rosa), [{"label": "finding", "ranges": [[11, 19]]}]
    path = f"items/{rosa.post('projects/chest/next').json()['item']}/reading"

    assert rosa.post(path, {"spans": [{"label": "finding", "ranges": [[11, 999]]}]}).status_code == 422
    assert rosa.post(path, {"spans": spans}).status_code == 200

    assert lab.project.gold.get().annotation.as_json()["spans"] == spans


def test_every_call_checks_the_token_the_project_and_the_role(lab):
    lab.queue(1)
    job = lab.project.jobs.create(kind="export", params={})
    values = {"name": "chest", "item_id": QueueItem.objects.get().pk, "job_id": job.pk}
    values["cohort_id"] = 1
    callers = [Caller(token="wrong"), Caller(lab.otto), Caller(lab.rosa), Caller(lab.ada)]
    signed_in = lab.client(lab.ada)

    for template, methods in api.get_openapi_schema()["paths"].items():
        path = template.format(**values).removeprefix("/api/v1/")
        for method, call in methods.items():
            is_form = "multipart/form-data" in call.get("requestBody", {}).get("content", {})
            wrong, outsider, reader, admin = (
                (it.send(path, REPORTS) if is_form else getattr(it, method)(path)).status_code
                for it in callers
            )
            assert wrong == getattr(signed_in, method)(f"/api/v1/{path}").status_code == 401, path
            assert outsider == (200 if path == "projects" else 404), path
            for_all = path in ("projects", "projects/chest", "projects/chest/overview")
            for_readers = call["tags"] == ["Reading"]
            assert (reader == 403, admin == 403) == (not for_all and not for_readers, for_readers), path
    assert callers[1].get("projects").json() == []


def test_the_command_prints_a_token_alone_and_another_revokes_it(lab):
    out = StringIO()
    call_command("create_user", "robot", "--project=chest", "--role=reader", "--token", stdout=out)
    (token,) = out.getvalue().splitlines()
    assert Caller(token=token).get("projects/chest").json()["roles"] == ["reader"]

    call_command("revoke_tokens", "robot")

    assert Caller(token=token).get("projects").status_code == 401


def test_a_user_makes_and_revokes_a_token_and_reads_the_calls_in_a_browser(
    transactional_db, live_server, sign_in
):
    Lab()
    page, hosts = sign_in(live_server.url, "rosa"), set()
    page.on("request", lambda request: hosts.update(re.findall(r"^https?://[^/]+", request.url)))
    page.goto("/accounts/tokens/")
    page.get_by_label("What it is for").fill("PACS")
    page.get_by_role("button", name="Make a token").click()
    caller = Caller(token=page.get_by_role("status").locator("code").inner_text())
    assert caller.get("projects").status_code == 200

    page.get_by_role("button", name="Revoke").click()

    expect(page.get_by_text("no longer works")).to_be_visible()
    assert caller.get("projects").status_code == 401
    page.get_by_role("link", name="the API’s calls").click()
    expect(page.get_by_text("Save Reading")).to_be_visible()
    assert hosts == {live_server.url}
