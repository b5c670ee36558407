"""The overview's next step, from an empty project to a finished one."""

import re
from dataclasses import replace

from django.core.management import call_command
from django.test import Client

from annotator.models import Job
from annotator.selectors.reading import backlog
from annotator.services import releases, scheme_edits
from annotator.services.learning import new_reports, rounds
from annotator.services.privacy import withdrawing
from annotator.services.project import projects, team, tokens
from annotator.templatetags.scores import of_100
from mlcore.evaluation import Estimate
from mlcore.loop import RoundSettings
from mlcore.records import Record
from mlcore.scheme import blank_scheme
from tests.support.lab import Lab, records
from tests.support.strays import knees

WORDINGS = ["Small effusion.", "Fluid at the left base.", "Normal chest.", "Normal heart.", "Clear lungs."]


def reports(count, start=0):
    made = records(count, start)
    return [replace(it, text=f"{WORDINGS[n % 5]} Study {it.id}.") for n, it in enumerate(made)]


def read(lab, items):
    for item in items.select_related("report"):
        has_it = item.report.text.startswith(tuple(WORDINGS[:2]))
        lab.answer(item, lab.rosa, effusion="present" if has_it else "unmentioned")


def run_round(lab, size):
    rounds.launch(lab.project, RoundSettings(size=size))
    assert lab.work().state == Job.State.DONE


def label_new_reports(lab):
    new_reports.launch(lab.project)
    assert lab.work().state == Job.State.DONE


def pretend(lab, **figures):
    """Settling takes hundreds of readings, and has tests of its own."""
    for place, round_ in enumerate(lab.project.rounds.published()):
        calm = {"read": 200 * place, "examples": 50, "f1": 1, "doubted": 0, "changed": 0}
        round_.summary["labels"]["effusion"] |= calm | figures
        round_.save()


def a_study(lab):
    """Moves it on, and yields the step that the admin should then be told."""
    project = lab.project
    yield "scheme"
    project.versions.all().delete()
    scheme_edits.add_version(project, blank_scheme("chest", "en", ["Effusion"]))
    yield "import"
    lab.add(reports(200))
    yield "terms"
    scheme_edits.add_version(
        project,
        scheme_edits.with_label(
            project.scheme, {"key": "effusion", "parent": None, "terms": ["effusion", "empyema"]}
        ),
    )
    for member in lab.rosa, lab.ben:
        team.set_roles(member, ())
    yield "readers"
    lab.rosa = lab.enrol("rosa", "reader")
    yield "first_round"
    job = rounds.launch(project, RoundSettings())
    yield "wait"
    Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED, message="It ran out of memory.")
    yield "failed_round"
    run_round(lab, 15)
    yield "read_evaluation"
    read(lab, backlog.waiting(project).filter(reason="evaluation"))
    yield "read"
    read(lab, backlog.waiting(project))
    yield "round"
    run_round(lab, 5)
    pretend(lab, f1=0.5)
    yield "terms"
    pretend(lab)
    yield "narrow"
    lab.add(reports(5, start=200))
    read(lab, backlog.waiting(project).filter(round=None))
    yield "new_reports"
    label_new_reports(lab)
    yield "read"
    read(lab, backlog.waiting(project).filter(report__batch=project.batches.latest("pk")))
    yield "watch"
    unread = project.reports.filter(gold=None).values_list("external_id", flat=True)
    lab.add([replace(it, labels={"effusion": "absent"}) for it in reports(205) if it.id in set(unread)])
    run_round(lab, 0)
    yield "results"
    releases.freeze(project, "v1")
    yield "methods"
    scheme_edits.add_version(project, blank_scheme("chest", "en", ["Effusion", "Mass"]))
    yield "new_scheme"
    project.versions.latest("number").delete()
    lab.add([Record(f"K{n}", text) for n, text in enumerate(knees(12))])
    label_new_reports(lab)
    yield "monitor"


def told(lab, member):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(member.user)}"})
    return client.get("/api/v1/projects/chest/overview").json()


def test_the_admin_is_led_through_a_study_by_one_button_at_a_time(db, capsys):
    lab = Lab(scheme=blank_scheme("chest", "en", []), evaluation_size=25)
    ada, stages = lab.client(lab.ada), []

    for key in a_study(lab):
        page = ada.get(lab.url())
        step = page.context["step"]
        assert step.key == key
        assert re.findall(r'class="button primary" href="(.*?)"', page.text) == [step.action.url]
        stages.append(step.stage)
        if key == "narrow":
            assert "Draw and queue them" in ada.get(step.action.url).text
            assert re.search(r"the model finds it in \d+ \(\d+ to \d+\)", page.text)
            assert 'class="chart"' in page.text
            answer = told(lab, lab.ada)
            assert answer["next"]["action"] == {"text": step.action.text, "url": step.action.url}
            assert (answer["counts"]["waiting"], answer["curve"][0]["readings"]) == (5, 0)
            call_command("status", "chest")
            assert f"Stage: Results\nNext: Narrow the intervals. {step.why}" in capsys.readouterr().out

    assert list(dict.fromkeys(stages)) == ["set_up", "read", "improve", "results"]


def test_a_study_without_an_evaluation_set_is_told_to_draw_one_and_to_heed_a_withdrawal(lab):
    lab.add(30)
    run_round(lab, 0)
    lab.project.pinned_round = lab.project.current_round
    lab.project.save()
    assert told(lab, lab.ada)["next"]["key"] == "evaluation_set"
    withdrawing._delete(lab.project, "p1", None)
    assert told(lab, lab.ada)["next"]["key"] == "withdrawal"


def test_each_role_is_told_its_own_step_and_readers_no_figure(lab):
    def steps():
        return [told(lab, member)["next"]["key"] for member in (lab.ada, lab.rosa, lab.judy)]

    projects.configure(lab.project, {"readers_per_report": 2})
    assert steps() == ["import", "wait", "wait"]
    lab.queue(3)
    run_round(lab, 0)
    assert steps() == ["read", "read", "wait"]
    item = lab.read(lab.rosa, effusion="present").item
    lab.answer(item, lab.ben, effusion="absent")
    assert steps() == ["adjudicate", "read", "adjudicate"]
    assert "Start adjudicating" in lab.client(lab.judy).get(lab.url()).text
    assert (told(lab, lab.rosa)["counts"], told(lab, lab.rosa)["curve"]) == (None, None)
    team.set_roles(lab.judy, ())
    assert told(lab, lab.ada)["next"]["key"] == "adjudicator"


def test_a_share_is_told_as_100_only_when_it_is_whole():
    assert of_100(Estimate(0.998, 0.914, 1)) == "99 (91 to 100)"
