"""Builds a busy project for the web benchmark. Django must be set up before this is imported."""

import random
from dataclasses import replace
from itertools import cycle

from django.db import transaction

from annotator.models import Project, Role
from annotator.runtime import waiting
from annotator.services.archive import importing
from annotator.services.project import projects, team
from annotator.services.reading import queue, readings, seats
from mlcore.annotation import Annotation
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_ct_reports, chest_xray_reports

PASSWORD = "for the benchmark"
QUEUED = 600
SCORED = 2000


def build(name: str, scheme: str, size: int) -> Project:
    """A twentieth of the reports has gold, a fifth of that from two readers. One round has run."""
    if project := Project.objects.filter(name=name).first():
        return project
    project = projects.create(name, load_scheme(scheme), readers=2)
    for user, role in [("ada", Role.ADMIN), ("rosa", Role.READER), ("ben", Role.READER)]:
        team.enrol(user, project, [role], PASSWORD)
    defaults = project.scheme.defaults()
    if project.scheme.detailed:
        records = chest_ct_reports(size)
    else:
        records = [
            replace(it, labels={key: (it.labels or {}).get(key, state) for key, state in defaults.items()})
            for it in chest_xray_reports(size, 0, distinct=True)
        ]
    importing.store(project, [replace(record, labels=None, findings=None) for record in records], ["reports"])
    set_aside = set(project.reports.filter(split=TEST).values_list("external_id", flat=True))
    training = [record for record in records if record.id not in set_aside]
    imported, read = training[: size // 25], training[size // 25 : size // 20]
    importing.store(project, imported + [record for record in records if record.id in set_aside], ["gold"])
    _read_twice(project, {record.id: record for record in read})
    waiting.run_round(project, RoundSettings(size=QUEUED), lambda _: None)
    return project


def build_for_reading(name: str, scheme: str, size: int) -> Project:
    """The round runs on the first reports, before the others come with their evaluation reports."""
    if project := Project.objects.filter(name=name).first():
        return project
    project = build(name, scheme, min(size, SCORED))
    project.refresh_from_db()
    made = (
        chest_ct_reports(SCORED) if project.scheme.detailed else chest_xray_reports(SCORED, 1, distinct=True)
    )
    more = zip(range(SCORED, size), cycle(made))
    others = [Record(f"more-{n}", f"{it.text}\nStudy {n}.", it.site, f"patient-{n}") for n, it in more]
    importing.store(project, others, ["more"])
    return project


@transaction.atomic
def _read_twice(project: Project, truth: dict[str, Record]) -> None:
    queue.request(project, project.reports.filter(external_id__in=truth).values_list("pk", flat=True))
    version, chance = project.version, random.Random(0)
    for member in project.members.filter(is_reader=True):
        while seat := seats.take_next(member):
            record = truth[seat.item.report.external_id]
            stated = dict(record.labels or {})
            if chance.random() < 0.05:
                stated[chance.choice(list(version.scheme.defaults()))] = "present"
            said = Annotation(stated, findings=record.findings)
            readings.submit(seat.item, member, readings.Submission(version, said, seconds=5))
