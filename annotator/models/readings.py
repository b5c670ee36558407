"""What people said about reports, and the gold that follows from it."""

import json
from functools import partial
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, OuterRef
from django.db.models.fields.json import KeyTransform
from pydantic_core import from_json

from annotator.models.hiding import ShownManager
from annotator.models.projects import Project
from annotator.models.queue import QueueItem
from annotator.models.reports import Batch, Report
from annotator.models.schemes import SchemeVersion
from mlcore.annotation import Annotation

if TYPE_CHECKING:
    _JSONField = models.JSONField[Annotation, Annotation]
else:
    _JSONField = models.JSONField


class AnnotationField(_JSONField):
    """Holds an `Annotation` as its JSON. A query reaches one part as plain JSON, by `FIELD__labels`."""

    def from_db_value(self, value: str | None, *_: object) -> Annotation | None:
        if value is None:
            return None
        try:
            return Annotation.from_json(from_json(value))
        except ValueError:
            # The faster parser refuses half a surrogate pair, which SQLite may hold.
            return Annotation.from_json(json.loads(value))

    def get_prep_value(self, value: Any) -> Any:
        return value.as_json() if isinstance(value, Annotation) else value

    def get_transform(self, name: str) -> Any:
        return partial(KeyTransform, name, output_field=models.JSONField())


class ReadingQuerySet(models.QuerySet["Reading"]):
    def current(self) -> "ReadingQuerySet":
        """Each reader's last word on each item."""
        later = Reading.objects.filter(
            item=OuterRef("item"), reader=OuterRef("reader"), revision__gt=OuterRef("revision")
        )
        return self.filter(~Exists(later))


class Reading(models.Model):
    """Append-only: a correction is a new revision."""

    class Kind(models.TextChoices):
        READING = "reading"
        ADJUDICATION = "adjudication"
        # Saved after its seat had gone: kept, but not counted.
        LATE = "late"

    project = models.ForeignKey(Project, models.PROTECT, related_name="readings")
    item = models.ForeignKey(QueueItem, models.PROTECT, related_name="readings")
    reader = models.ForeignKey(User, models.PROTECT, related_name="readings")
    revision = models.PositiveIntegerField()
    kind = models.CharField(max_length=12, choices=Kind)
    version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="readings")
    annotation = AnnotationField()
    # Its labels before propagation.
    stated = models.JSONField()
    # What the voters said, after propagation. A blind reader did not see it.
    suggested = AnnotationField()
    blind = models.BooleanField()
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ReadingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "reader", "revision"], name="one_reading_a_revision")
        ]
        indexes = [models.Index(fields=["project", "reader", "revision", "created_at"])]

    @property
    def as_stated(self) -> Annotation:
        """What the reader sent, without the labels that it implies."""
        return self.annotation.with_labels(self.stated)


class GoldSource(models.TextChoices):
    READING = "reading"
    CONSENSUS = "consensus"
    ADJUDICATION = "adjudication"
    IMPORT = "import"


class _Agreed(models.Model):
    annotation = AnnotationField()
    source = models.CharField(max_length=12, choices=GoldSource)
    # User names.
    readers = models.JSONField(default=list)
    version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class Verdict(_Agreed):
    """The outcome of one queue item or one import, for one report. An import's labels are as stated."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="verdicts")
    item = models.OneToOneField(QueueItem, models.CASCADE, null=True, related_name="verdict")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="verdicts")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    objects = ShownManager["Verdict"]()


class Gold(_Agreed):
    """A report's verdicts, later over earlier. Only people's answers: automatic labels never come here."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="gold")
    project = models.ForeignKey(Project, models.CASCADE, related_name="gold")

    objects = ShownManager["Gold"]()


class Release(models.Model):
    """A gold set frozen under a name."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=60)
    version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    count = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    data_sheet = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_a_name")]


class Note(models.Model):
    """A reader's message to the admins: a flag on a report, or words proposed as a term."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="notes")
    report = models.ForeignKey(Report, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField(blank=True)
    # Set when `text` is proposed as a term of this label.
    label_key = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)
