"""Gives an archive with a round all else that pages show. Django must be set up before this is imported."""

import json
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Project, Report, Role
from annotator.selectors.best_answers import BestAnswers
from annotator.services import cohorts, releases, term_trials
from annotator.services.archive import exclusions, importing, uploads
from annotator.services.project import projects, team
from annotator.services.reading import readings, seats
from benchmarks.scale import site
from mlcore.annotation import Annotation
from mlcore.records import TEST

ADMIN, READERS = "pages-admin", ("pages-rosa", "pages-ben")
_PASSWORD = "for the benchmark"
_READINGS, _NEW_REPORTS, _WRONG = 40, 200, 0.1


def criteria(project: Project) -> dict[str, object]:
    first, second, third = (it.key for it in project.scheme.classified.labels[:3])
    return {
        "all": [
            {"any": [{"label": first}, {"label": second}, {"words": "lobectomy"}]},
            {"not": {"label": third}},
            {"any": [{"column": "date", "least": "2016"}, {"not": {"column": "date"}}]},
        ]
    }


def fill(project: Project) -> None:
    """Once. A worker must be running. The gold that it adds is the model's answers, some of them changed."""
    if project.cohorts.filter(name="Benchmark").exists():
        return
    team.enrol(ADMIN, project, [Role.ADMIN, Role.READER], _PASSWORD)
    for name in READERS:
        team.enrol(name, project, [Role.READER], _PASSWORD)
    admin, chance = User.objects.get(username=ADMIN), random.Random(0)
    unread = list(project.reports.included().filter(split=TEST, gold=None))
    answers = _answers(project, unread, chance)
    importing.store(
        project, [it.as_record().with_annotation(answers[it.pk]) for it in unread], ["evaluation"]
    )
    projects.configure(project, {"readers_per_report": 2})
    for member in project.members.filter(user__username__in=READERS):
        for _ in range(_READINGS):
            if seat := seats.take_next(member):
                (said,) = _answers(project, [seat.item.report], chance).values()
                readings.submit(seat.item, member, readings.Submission(project.version, said, seconds=5))
    last = list(project.reports.order_by("-pk")[:_NEW_REPORTS])
    exclusions.exclude(project, [it.pk for it in last[:10]], "Of another kind")
    with tempfile.TemporaryDirectory() as folder:
        rows = ({"id": f"night-{it.pk}", "text": f"{it.text} Seen again.", "site": it.site} for it in last)
        (night := Path(folder, "night.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        site.run("import_reports", project.name, night, "--label")
    releases.launch(project, "benchmark", admin)
    term_trials.launch(project, project.scheme, admin)
    while project.jobs.filter(state__in=Job.ACTIVE).exists():
        time.sleep(0.5)
    cohorts.save(project, "Benchmark", criteria(project))


def upload(project: Project) -> object:
    """One that waits to be imported."""
    return uploads.keep(project, [SimpleUploadedFile("more.csv", b"id,text\nmore-1,The lungs are clear.\n")])


def _answers(project: Project, reports: list[Report], chance: random.Random) -> dict[int, Annotation]:
    found = {pk: said for pk, (said, _) in BestAnswers(project).of_reports(reports).items()}
    plain = [it.key for it in project.scheme.labels if it.HAS_PRESENCE and not it.details]
    for pk, said in found.items():
        if plain and chance.random() < _WRONG:
            found[pk] = replace(said, labels={**said.labels, chance.choice(plain): "present"})
    return found
