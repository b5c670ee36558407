"""Projects of synthetic reports, a little way into their work."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from annotator.models import Project, Role
from annotator.services.archive import importing
from annotator.services.project import projects, team
from mlcore.errors import Refusal
from mlcore.records import TEST, Record
from mlcore.scheme import load_scheme
from mlcore.synthetic import chest_ct_reports, chest_xray_reports, mammography_reports, ultrasound_reports

PROJECTS: dict[str, tuple[str, Callable[[int, int], list[Record]], int]] = {
    "demo": ("chest-xray-en", chest_xray_reports, 3000),
    "demo-ct": ("chest-ct-en", chest_ct_reports, 600),
    "demo-mammography": ("breast-surgery-fr", mammography_reports, 1500),
    "demo-entities": ("radiology-entities-es", ultrasound_reports, 600),
}
ACCOUNTS = {"demo-admin": [Role.ADMIN, Role.ADJUDICATOR, Role.READER], "demo-reader": [Role.READER]}
TRAINING_GOLD = 100
EVALUATION_UNREAD = 20


def ensure_projects() -> list[Project]:
    if taken := Project.objects.filter(name__in=PROJECTS, synthetic=False).first():
        raise Refusal(
            f"Your own project is named '{taken.name}'. Set GOLDREAD_HOME to another folder for the demo."
        )
    return [Project.objects.filter(name=name).first() or _create(name) for name in PROJECTS]


@transaction.atomic
def _create(name: str) -> Project:
    scheme, generate, count = PROJECTS[name]
    project = projects.create(name, load_scheme(scheme))
    project.synthetic = True
    project.save()
    records = generate(count, 0)
    importing.store(
        project,
        [replace(record, labels=None, spans=None, findings=None) for record in records],
        ["synthetic reports"],
    )
    # The generator's own labels stand in for earlier readings, so that the pages have figures to show.
    set_aside = set(project.reports.filter(split=TEST).values_list("external_id", flat=True))
    evaluation = [record for record in records if record.id in set_aside][EVALUATION_UNREAD:]
    training = [record for record in records if record.id not in set_aside][:TRAINING_GOLD]
    importing.store(project, evaluation + training, ["synthetic labels"])
    return project


def reset_accounts() -> list[tuple[str, str, str]]:
    """Role, name and a new password for each demo account: no password is kept where it could be read."""
    accounts = []
    for name, roles in ACCOUNTS.items():
        password = secrets.token_hex(6)
        for project in Project.objects.filter(name__in=PROJECTS):
            team.enrol(name, project, roles, password)
        accounts.append((str(roles[0]), name, password))
    return accounts
