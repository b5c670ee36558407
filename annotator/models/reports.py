import hashlib

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from annotator.models.hiding import ShownManager
from annotator.models.projects import Project
from mlcore.records import TEST, TRAIN, Record


class Batch(models.Model):
    """One import that added or changed reports, or brought gold."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    file_names = models.JSONField()
    added = models.PositiveIntegerField()
    # How many of those were drawn at random for the evaluation set.
    drawn = models.PositiveIntegerField(default=0)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # While it is being stored or taken back: the range of its reports' ids, which no query sees.
    hidden_from = models.BigIntegerField(null=True, db_index=True)
    hidden_to = models.BigIntegerField(null=True)

    objects = ShownManager["Batch"]()


class ReportQuerySet(models.QuerySet["Report"]):
    def included(self) -> "ReportQuerySet":
        return self.filter(exclusion="")

    def current(self) -> "ReportQuerySet":
        return self.filter(replaced=False)

    def excluded(self) -> "ReportQuerySet":
        return self.filter(exclusion__gt="", replaced=False)


_Reports = ShownManager.from_queryset(ReportQuerySet)


class Report(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="reports")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="reports")
    # The hospital's own id.
    external_id = models.CharField(max_length=200)
    # A correction is a new row with the next revision. The row that it replaces stays, with an exclusion.
    revision = models.PositiveIntegerField(default=1)
    replaced = models.BooleanField(default=False)
    # The fields of a `mlcore.records.Edition`, if a hospital system sent the report.
    edition = models.JSONField(null=True)
    text = models.TextField()
    text_hash = models.CharField(max_length=32)
    site = models.CharField(max_length=200, blank=True)
    patient = models.CharField(max_length=200, blank=True)
    date = models.DateField(null=True)
    meta = models.JSONField(default=dict)
    split = models.CharField(max_length=5, default=TRAIN)
    # Its chance of entering the evaluation set. The inverse weights a score back to the archive.
    # Exactly 1, or 0, in the set: a file put it there.
    evaluation_chance = models.FloatField(default=0)
    # Why an admin left it out of rounds, the queue and exports. Empty: it is in.
    exclusion = models.CharField(max_length=200, blank=True)

    objects = _Reports()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "external_id", "revision"], name="one_report_a_revision"
            )
        ]
        indexes = [
            # Counts by split, site or exclusion are answered from this index, without reading the texts.
            models.Index(fields=["project", "exclusion", "split", "site", "replaced"]),
            # With the exclusion, or SQLite would take the index above for a patient's included reports.
            models.Index(fields=["project", "patient", "exclusion"]),
            # These are few, so their indexes cost an import nothing.
            models.Index(
                fields=["project", "split"], condition=models.Q(split=TEST), name="held_out_reports"
            ),
            models.Index(fields=["project", "batch"], condition=models.Q(revision__gt=1), name="corrections"),
        ]

    def as_record(self, labels: dict[str, str] | None = None) -> Record:
        columns = self.external_id, self.text, self.site, self.patient, self.date, self.meta
        return Record(*columns, labels, self.split)


class Amendment(models.Model):
    """What an import changed in a report that was there before it, so that it can be taken back."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="amendments")
    report = models.ForeignKey(Report, models.CASCADE, related_name="amendments")
    # The report's changed fields, with their earlier values.
    before = models.JSONField(encoder=DjangoJSONEncoder)
    # The ids of the queue items that became blind, as the report joined the evaluation set.
    blinded = models.JSONField(default=list)


class RaisedChance(models.Model):
    """An `evaluation_chance` that these reports have since an enlargement, until their rows say so."""

    chance = models.FloatField()
    report_ids = models.JSONField()


class SearchText(models.Model):
    """A report's ids and text without case, accents or line breaks. Apart, so that Report stays narrow."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="search_text")
    folded = models.TextField()


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
