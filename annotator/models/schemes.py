import uuid
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

from annotator.models.projects import Project
from mlcore.scheme import Scheme, build_scheme


class SchemeVersion(models.Model):
    """Never changes once stored, so a reading always knows what was asked."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    # The scheme's fields other than its labels: name, language, sections to ignore and so on.
    options = models.JSONField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_a_number")]

    @property
    def scheme(self) -> Scheme:
        return scheme_of(self.id)

    @staticmethod
    def options_of(scheme: Scheme) -> dict[str, Any]:
        """A detail's options become pairs, since PostgreSQL does not keep the order of an object's keys."""
        options = scheme.model_dump(mode="json", by_alias=True, exclude={"labels"})
        for detail in options.get("details", ()):
            detail["options"] = list(detail["options"].items())
        return options


class Label(models.Model):
    # The columns that hold a scheme's field of the same name, as it is.
    PLAIN = (
        *("key", "title", "definition", "kind", "uncertain_as"),
        *("terms", "fallback", "denied_by", "sites", "other_sites"),
    )
    IN_COLUMNS = frozenset([*PLAIN, "parent", "propagate", "exceptions", "options"])

    version = models.ForeignKey(SchemeVersion, models.CASCADE, related_name="labels")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=100)
    title = models.TextField()
    definition = models.TextField(blank=True)
    kind = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    propagates_up = models.BooleanField()
    propagates_down = models.BooleanField()
    uncertain_as = models.CharField(max_length=10)
    terms = models.JSONField()
    exceptions = models.JSONField()
    fallback = models.JSONField()
    denied_by = models.JSONField(default=list)
    sites = models.JSONField(default=list)
    other_sites = models.JSONField(default=list)
    # [option, terms] pairs, since PostgreSQL does not keep the order of a JSON object's keys.
    options = models.JSONField()
    # Its other fields, which have no column.
    own_fields = models.JSONField(default=dict)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_label_a_key")]

    def as_fields(self) -> dict[str, Any]:
        directions = {"up": self.propagates_up, "down": self.propagates_down}
        return {name: getattr(self, name) for name in self.PLAIN} | {
            "parent": self.parent and self.parent.key,
            "propagate": [direction for direction, crosses in directions.items() if crosses],
            "except": self.exceptions,
            "options": dict(self.options),
            **self.own_fields,
        }


class CodeList(models.Model):
    """An uploaded terminology. A span type's `codes` names it, and the latest of that name counts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="code_lists")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    count = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def path(self) -> Path:
        return Path(settings.HOME, "terminologies", f"{self.sha256}.csv")


@lru_cache(maxsize=64)
def scheme_of(version_id: uuid.UUID) -> Scheme:
    version = SchemeVersion.objects.get(pk=version_id)
    labels = [label.as_fields() for label in version.labels.select_related("parent")]
    details = [it | {"options": dict(it["options"])} for it in version.options.get("details", ())]
    return build_scheme(version.options | {"labels": labels, "details": details})
