import json
import logging
import sys
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from annotator.logs import PatientSafeFormatter
from annotator.models import Job, Project
from annotator.selectors.search import Query
from annotator.services import downloads
from annotator.services.archive import selections
from annotator.services.background import jobs
from annotator.services.reading import notes, queue, seats
from mlcore.records import Record


def upload(lab, *files):
    client = lab.client(lab.ada)
    uploads = [SimpleUploadedFile(name, content) for name, content in files]
    return client, client.post(lab.url("import/"), {"files": uploads}).url


def test_an_uploaded_scheme_makes_a_project_and_a_bad_one_is_refused_with_its_place(lab):
    def create(scheme):
        fields = {"name": "own", "builtin": "chest-xray-en", "readers": 2}
        return lab.client(lab.ada).post("/new/", fields | {"file": SimpleUploadedFile("own.yaml", scheme)})

    refused = create(b"name: own\nlabels: [{key: a, parent: b}, {key: b, parent: a}]")
    assert "cycle: a -&gt; b -&gt; a" in refused.text
    assert not Project.objects.filter(name="own").exists()

    assert create(b"name: own\nlabels: [{key: a}, {key: b, parent: a, propagate: [up]}]").url == "/p/own/"
    label = Project.objects.get(name="own").version.labels.get(key="b")
    assert (label.parent.key, label.propagates_up, label.propagates_down) == ("a", True, False)


def test_an_ambiguous_upload_stores_nothing_and_imports_once_the_admin_has_said_how(lab):
    client, preview = upload(lab, ("days.csv", b"id,date,text\nD1,03/04/2024,No effusion.\n"))
    assert "No effusion." in client.get(preview).text

    client.post(preview, {"import": ""})
    assert (lab.work().state, lab.project.reports.count()) == ("failed", 0)
    client.post(preview, {"import": "", "date_order": "dmy"})

    assert lab.work().state == "done"
    assert lab.project.reports.get().date.isoformat() == "2024-04-03"
    assert "no longer here" in client.get(preview, follow=True).text


def test_uploaded_text_files_keep_their_names_as_ids(lab):
    client, preview = upload(lab, ("007.txt", b"No effusion."), ("a b.txt", b"Clear."))

    client.post(preview, {"import": ""})
    lab.work()

    assert set(lab.project.reports.values_list("external_id", flat=True)) == {"007", "a b"}


def test_a_large_export_is_one_job_however_often_it_is_asked_for_and_comes_whole(lab):
    lab.add([Record(f"G{n}", f"Effusion {n}.", labels={"effusion": "present"}) for n in range(50_000)])
    client = lab.client(lab.ada)

    page = client.post(lab.url("export/"), {"what": "gold"}).url
    assert client.post(lab.url("export/"), {"what": "gold"}).url == page
    assert "no worker is running" in client.get(page).text
    assert client.get(f"{page}download/").status_code == 404
    lab.work()

    assert "Records: 50,000." in client.get(page).text
    lines = b"".join(client.get(f"{page}download/").streaming_content).splitlines()
    assert len({json.loads(line)["id"] for line in lines}) == len(lines) == 50_000
    client.post(lab.url("export/"), {"what": "queue"})
    assert lab.work().state == "done"


def test_a_waiting_job_can_be_cancelled_and_then_does_nothing(lab):
    client, preview = upload(lab, ("007.txt", b"No effusion."))
    page = client.post(preview, {"import": ""}).url

    client.post(f"{page}cancel/")

    assert (lab.work().state, lab.project.reports.count()) == ("cancelled", 0)


def test_a_job_whose_message_was_lost_is_sent_again_once(lab, monkeypatch):
    sent = []
    job = jobs.launch(lab.project, Job.Kind.EXPORT, {"what": "gold"})
    monkeypatch.setattr(jobs, "send", sent.append)
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))

    jobs.resend_waiting()
    jobs.resend_waiting()

    assert sent == [job]


def test_adding_an_existing_account_to_the_team_leaves_its_password(lab):
    before = lab.otto.password

    page = lab.client(lab.ada).post(lab.url("team/"), {"username": "otto", "roles": ["reader"]}).text

    lab.otto.refresh_from_db()
    assert (lab.otto.password, "keeps its password" in page) == (before, True)
    assert lab.project.members.get(user=lab.otto).roles == ["reader"]


def test_the_log_of_an_error_leaves_out_its_message():
    secret = "Large effusion"
    try:
        int(secret)
    except ValueError:
        logged = PatientSafeFormatter().format(logging.makeLogRecord({"exc_info": sys.exc_info()}))

    assert "ValueError" in logged and "int(secret)" in logged
    assert secret not in logged


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", dry_run=True)

    assert "No changes detected" in capsys.readouterr().out


def lose_worker():
    long_ago = timezone.now() - timedelta(minutes=1)
    Job.objects.update(heartbeat=long_ago)
    jobs.fail_abandoned()
    assert not Job.objects.filter(state="running", missed_at=None)
    Job.objects.update(missed_at=long_ago)
    jobs.fail_abandoned()


def test_a_silent_job_gets_a_last_chance_to_answer_and_then_one_more_try_unless_cancelled(lab):
    job, cancelled = (jobs.launch(lab.project, Job.Kind.EXPORT, {"what": it}) for it in ("gold", "reports"))
    assert jobs.claim(job) and jobs.claim(cancelled)
    jobs.cancel(cancelled)

    lose_worker()

    assert not jobs.claim(job) and jobs.claim(Job.objects.get(state="waiting"))
    with pytest.raises(jobs.Interrupted):
        jobs.finish(job, "The first try has woken up.")
    lose_worker()
    assert sorted(Job.objects.values_list("state", flat=True)) == ["cancelled", "failed"]


def test_a_second_try_neither_trips_over_the_firsts_files_nor_repeats_its_work(lab):
    lab.add(3)
    export, selection = (
        downloads.launch(lab.project, "reports", lab.ada.user),
        selections.launch(lab.ada, "queue", Query()),
    )
    assert jobs.claim(export) and jobs.claim(selection)
    export.folder.mkdir(parents=True)
    queue.request(lab.project, [lab.project.reports.earliest("pk").pk])
    lab.read(lab.rosa)

    lose_worker()
    lab.work()

    assert sorted(Job.objects.values_list("message", flat=True)) == [
        "Reports queued: 3.",
        "The file is ready. Records: 3.",
    ]
    assert lab.project.items.count() == 3


def test_an_admin_who_will_read_a_report_does_not_see_another_readers_note_on_it(lab):
    lab.queue(1)
    notes.flag(seats.take_next(lab.rosa).item, lab.rosa, "I called it present")
    assert "I called it" in lab.client(lab.ada).get(lab.url("inbox/")).text

    lab.enrol("ada", "reader")

    assert "I called it" not in lab.client(lab.ada).get(lab.url("inbox/")).text
