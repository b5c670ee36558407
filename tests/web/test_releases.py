import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from annotator.jobs import performing
from annotator.models import Job, Reason
from annotator.selectors.export import exports, markdown, release_files
from annotator.services import releases, scheme_edits
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.project import projects, team
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import dump_scheme, parse_scheme
from tests.support.double_reading import read_twice
from tests.support.lab import SCHEME, Lab, records

P, A, U = "present", "absent", "unmentioned"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def freeze(lab, name="v1"):
    lab.client(lab.ada).post(lab.url("releases/"), {"name": name})
    assert lab.work().state == Job.State.DONE
    return lab.project.releases.get(name=name)


def download(lab, release, part="gold"):
    return b"".join(lab.client(lab.ada).get(lab.url(f"releases/{release.pk}/{part}/")).streaming_content)


def test_a_release_is_the_same_bytes_whatever_happens_to_the_project(lab):
    revised, excluded, _ = read_twice(lab, [(P, P), (A, A), (P, A)])
    expected = list(exports.gold(lab.project, lab.project.reports.all()))
    release = freeze(lab)
    gold, sheet = download(lab, release), download(lab, release, "sheet")
    assert [json.loads(line) for line in gold.splitlines()] == expected
    assert (release.count, release.sha256) == (2, hashlib.sha256(gold).hexdigest())

    lab.answer(revised, lab.rosa, effusion=A)
    lab.read(lab.judy, effusion=P)
    lab.project.reports.filter(pk=excluded.report_id).update(exclusion="Duplicate")
    scheme_edits.add_version(lab.project, parse_scheme("{name: other, labels: [{key: nodule}]}"))
    team.set_roles(lab.rosa, [])

    assert (download(lab, release), download(lab, release, "sheet")) == (gold, sheet)
    assert download(lab, freeze(lab, "v2")) != gold


def test_the_data_sheet_describes_the_release(lab):
    read_twice(lab, [(P, P)] * 5 + [(U, U)] * 5 + [(P, A)], reason=Reason.RANDOM, blind=True)
    (excluded,) = read_twice(lab, [(A, A)])
    lab.project.reports.filter(pk=excluded.report_id).update(exclusion="Wrong study")
    lab.add([replace(records(1, 99)[0], labels={"effusion": A}, split="test", site="")])
    scheme = parse_scheme(dump_scheme(SCHEME) + "- {key: nodule}\n")
    scheme_edits.add_version(lab.project, scheme)
    lab.project.synthetic = True
    lab.project.save()

    sheet = freeze(lab).data_sheet

    for expected in [
        "**Synthetic data.**",
        "| Release format | 1 |",
        "| test | 1 |\n| train | 10 |",
        "| (none) | 1 |\n| north | 5 |\n| south | 5 |",
        "| consensus | 10 |\n| import | 1 |",
        "| effusion | Pleural effusion | 5 | 0 | 1 | 5 | 0 |",
        "| nodule | Nodule | 0 | 0 | 0 | 0 | 11 |",
        "| Imported as gold | 1 | unknown |\n| Random sample | 10 | 10 |",
        "| effusion | 11 | 6 | 1 | kappa 0.83 (",
        "| Wrong study | 1 | 1 |",
        "waited for adjudication: 1.",
        "## Scheme, version 2",
    ]:
        assert expected in sheet
    assert [parse_scheme(token.content) for token in PARSER.parse(sheet) if token.type == "fence"] == [scheme]


def test_the_data_sheet_lists_each_round_with_its_settings(lab):
    lab.add(30)
    rounds.launch(lab.project, RoundSettings(size=3, strategy="random", seed=7))
    lab.work()
    lab.read(lab.rosa)
    assert re.search(r"\| 1 \| [\d-]+ \| 1 \| 3 \| .*seed 7, size 3, strategy random", freeze(lab).data_sheet)


@given(st.text("ab1 \n\\`*_[]()<>|&;~#!:-/", min_size=1).filter(str.strip))
def test_users_text_stays_text_in_a_table_and_in_a_code_block(text):
    cells = [token for token in PARSER.parse(markdown.table(["A", "B"], [(text, "z")])) if token.children]
    assert [[(part.type, part.content) for part in cell.children] for cell in cells[2:]] == [
        [("text", " ".join(text.split()))],
        [("text", "z")],
    ]
    assert [token.content for token in PARSER.parse(markdown.code_block(text, "yaml"))] == [
        text.rstrip() + "\n"
    ]


@pytest.mark.parametrize(("name", "cause"), [("V1", "never changes"), ("a/b", "cannot be part of a file")])
def test_a_taken_or_unusable_name_is_refused(lab, name, cause):
    read_twice(lab, [(P, P)])
    freeze(lab)
    assert cause in lab.client(lab.ada).post(lab.url("releases/"), {"name": name}).text
    assert lab.project.jobs.count() == 1


def test_a_project_without_gold_has_nothing_to_release(lab):
    assert "no gold to release" in lab.client(lab.ada).post(lab.url("releases/"), {"name": "v1"}).text


def test_a_changed_or_missing_file_is_not_handed_out_and_readers_get_none(lab):
    read_twice(lab, [(P, P)])
    release = freeze(lab)
    path, address = settings.HOME / "releases" / f"{release.sha256}.jsonl", lab.url(f"releases/{release.pk}/")
    assert {lab.client(lab.rosa).get(address + part).status_code for part in ("gold/", "sheet/")} == {403}
    path.write_bytes(path.read_bytes().replace(b"present", b"absent"))
    assert "has changed since" in lab.client(lab.ada).get(address + "gold/", follow=True).text
    path.unlink()
    assert "is missing" in lab.client(lab.ada).get(address + "gold/", follow=True).text


def while_writing(monkeypatch, action):
    """Run `action` on another connection, after the snapshot began and before the gold is read."""
    real = exports.gold

    def act():
        try:
            action()
        finally:
            connection.close()

    def interrupted(*arguments):
        ThreadPoolExecutor(1).submit(act).result(timeout=10)
        return real(*arguments)

    monkeypatch.setattr(exports, "gold", interrupted)


def test_readers_go_on_while_a_release_is_frozen_and_it_holds_one_moment(transactional_db, monkeypatch):
    lab = Lab()
    lab.queue(2)
    lab.read(lab.rosa)
    while_writing(monkeypatch, lambda: lab.read(lab.ben))

    release = releases.freeze(lab.project, "v1")

    assert (release.count, lab.project.gold.count()) == (1, 2)
    assert "| rosa |" in release.data_sheet
    assert "| ben |" not in release.data_sheet


def test_a_job_cancelled_midway_leaves_no_release(transactional_db, monkeypatch):
    lab = Lab()
    read_twice(lab, [(P, P)])
    job = lab.project.jobs.create(kind=Job.Kind.RELEASE, params={"name": "v1"}, state=Job.State.RUNNING)
    while_writing(monkeypatch, lambda: jobs.cancel(job))
    performing.perform(job)
    assert (Job.objects.get().state, lab.project.releases.count()) == (Job.State.CANCELLED, 0)


def test_the_command_freezes_once_and_writes_the_same_files_again(lab, tmp_path, capsys):
    read_twice(lab, [(P, P)])
    call_command("release", "chest", "v1", "-o", tmp_path / "first")
    read_twice(lab, [(A, A)])
    call_command("release", "chest", "v1", "-o", tmp_path / "second")

    first, second = (
        {p.name: p.read_bytes() for p in (tmp_path / it).iterdir()} for it in ("first", "second")
    )
    assert first == second
    assert first.keys() == {"chest-v1.jsonl", "chest-v1.md"}
    assert (
        capsys.readouterr().out
        == f"{hashlib.sha256(first['chest-v1.jsonl']).hexdigest()}  chest-v1.jsonl\n" * 2
    )

    (tmp_path / "first" / "chest-v1.md").write_text("My notes")
    with pytest.raises(CommandError, match="with other content"):
        call_command("release", "chest", "v1", "-o", tmp_path / "first")


def test_the_page_says_of_waiting_disputes_what_the_file_does(lab):
    lab.add([Record("earlier", "Small effusion.", labels={"effusion": "present"})])
    lab.queue(1)
    projects.configure(lab.project, {"readers_per_report": 2})
    for _ in range(2):
        lab.read(lab.rosa, effusion="present")
        lab.read(lab.ben, effusion="absent")

    page = " ".join(lab.client(lab.ada).get(lab.url("releases/")).text.split())

    assert [it for it, _ in release_files.reports_in(releases.freeze(lab.project, "v1"))] == ["earlier"]
    assert "It will hold 1 report." in page
    assert "1 dispute</a> still waits, and will not be part of it" in page
    assert "1 report read again</a> is in dispute, and will be in it with its earlier gold" in page
