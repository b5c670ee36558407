"""The demo's projects and accounts. `jobs.demo_studies` fills the projects."""

import secrets

from annotator.models import Project, Role
from annotator.services.project import team
from mlcore.errors import Refusal

PROJECTS = MAIN, CT, MAMMOGRAPHY, ENTITIES = "demo", "demo-ct", "demo-mammography", "demo-entities"
ACCOUNTS = {"demo-admin": [Role.ADMIN, Role.ADJUDICATOR, Role.READER], "demo-reader": [Role.READER]}


def missing() -> list[str]:
    if taken := Project.objects.filter(name__in=PROJECTS, synthetic=False).first():
        raise Refusal(
            f"Your own project is named '{taken.name}'. Set GOLDREAD_HOME to another folder for the demo."
        )
    return [name for name in PROJECTS if not Project.objects.filter(name=name).exists()]


def reset_accounts() -> list[tuple[str, str, str]]:
    """Role, name and a new password for each demo account: no password is kept where it could be read."""
    accounts = []
    for name, roles in ACCOUNTS.items():
        password = secrets.token_hex(6)
        for place, project in enumerate(Project.objects.filter(name__in=PROJECTS)):
            # Only once, since hashing it is slow on purpose.
            team.enrol(name, project, roles, None if place else password)
        accounts.append((str(roles[0]), name, password))
    return accounts
