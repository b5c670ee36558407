"""Creating, finding and configuring a project."""

import re
from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from annotator.models import Project
from annotator.selectors.scheme import terminologies
from annotator.services import scheme_edits
from annotator.services.reading import queue
from mlcore.errors import Refusal
from mlcore.scheme import Scheme

MOST_READERS = 20
MOST_EVALUATION_REPORTS = 1_000_000


@transaction.atomic
def create(
    name: str,
    scheme: Scheme,
    *,
    evaluation_size: int | None = None,
    readers: int = 1,
    code_files: Sequence[Path] = (),
    author: User | None = None,
) -> Project:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise Refusal(
            f"'{name}' cannot be part of an address. Use up to 60 letters from A to Z, digits, '-' and '_'."
        )
    if not 1 <= readers <= MOST_READERS:
        raise Refusal(f"A report cannot have {readers} readers. Give a number from 1 to {MOST_READERS}.")
    if not 0 <= (evaluation_size or 0) <= MOST_EVALUATION_REPORTS:
        raise Refusal(f"The evaluation set's size must be from 0 to {MOST_EVALUATION_REPORTS:,}.")
    try:
        project = Project.objects.create(
            name=name, evaluation_size=evaluation_size, readers_per_report=readers
        )
    except IntegrityError:
        raise Refusal(f"A project named '{name}' exists already. Choose another name.") from None
    scheme_edits.add_version(project, terminologies.with_names(scheme), author)
    for file in code_files:
        scheme_edits.store_terminology(project, file, author)
    if author:
        project.members.create(user=author, is_admin=True, is_reader=True)
    return project


def find(name: str) -> Project:
    project = Project.objects.filter(name=name).first()
    if project is None:
        names = ", ".join(Project.objects.order_by("name").values_list("name", flat=True))
        remedy = f"Use one of: {names}; or make it" if names else "Make it"
        raise Refusal(f"There is no project '{name}'. {remedy} with create_project.")
    return project


def _creators() -> QuerySet[User]:
    return User.objects.filter(Q(is_staff=True) | Q(memberships__is_admin=True))


def may_create(user: User) -> bool:
    return _creators().filter(pk=user.pk).exists()


def anyone_may_create() -> bool:
    return _creators().exists()


@transaction.atomic
def configure(project: Project, options: dict[str, int]) -> int:
    """Returns how many half-read reports became gold, as fewer readers are asked for."""
    project.lock()
    seating = (project.readers_per_report, project.overlap_percent)
    for name, value in options.items():
        setattr(project, name, value)
    project.save(update_fields=list(options))
    return queue.reseat(project) if seating != (project.readers_per_report, project.overlap_percent) else 0
