"""Stores a scheme as a project's next version."""

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import Label, Project, SchemeVersion
from mlcore.scheme import Scheme


@transaction.atomic
def add_version(project: Project, scheme: Scheme, author: User | None = None) -> SchemeVersion:
    project.lock()
    version = project.versions.create(
        number=project.versions.count() + 1,
        options=scheme.model_dump(mode="json", by_alias=True, exclude={"labels"}),
        author=author,
    )
    positions = {key: position for position, key in enumerate(scheme.by_key)}
    rows: dict[str | None, Label] = {}
    for label in scheme.tree:
        rows[label.key] = version.labels.create(
            position=positions[label.key],
            **{name: getattr(label, name) for name in Label.PLAIN},
            parent=rows.get(label.parent),
            propagates_up="up" in label.propagate,
            propagates_down="down" in label.propagate,
            exceptions=label.exceptions,
            options=list(label.options.items()),
            own_fields=label.own_fields,
        )
    return version
