"""Loads, as a web process starts, what its first pages would otherwise wait for."""

import gc
from contextlib import closing, suppress
from importlib import import_module

from django.db import DatabaseError, connection

from annotator.models import Project
from annotator.selectors.reading import suggestions
from mlcore.classify import engine_digest
from mlcore.scheme import convert

_LATEST_PROJECTS = 4


def warm_up() -> None:
    with closing(connection), suppress(DatabaseError):
        for project in Project.objects.order_by("-pk")[:_LATEST_PROJECTS]:
            version = project.version
            # The language's cues serve every later version too.
            suggestions.labeler(version.pk).label("A report.")
            if version.scheme.has_values or version.scheme.spans:
                engine_digest()
            if version.scheme.has_values:
                convert(1, "cm", "mm")
            if version.scheme.spans:
                import_module("scipy.optimize")
    # As the server has done for the views.
    gc.freeze()
