import uuid
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotator.models.projects import Project


class Job(models.Model):
    """The truth about a piece of background work. A Celery message carries only its id."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        ROUND = "round"
        EXPORT = "export"
        RELEASE = "release"
        SELECTION = "selection", "Change to reports"
        TERM_TRIAL = "term_trial", "Trial of a scheme change"
        VALIDATION = "validation", "Validation by site"
        LABELLING = "labelling", "Labelling of new reports"
        NEW_REPORTS = "new_reports", "Labelling of imported reports"
        LANGUAGE_MODEL = "llm", "Question to the language model"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.WAITING, State.RUNNING)
    # From this progress on, a selection's changes are being stored piece by piece, and must be seen through.
    POINT_OF_NO_RETURN = 0.3

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=12, choices=Kind)
    params = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    progress = models.FloatField(default=0)
    # The step under way, then the outcome or the reason for failing.
    message = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Waiting: when its message was last sent. Running: its worker's last sign of life.
    heartbeat = models.DateTimeField(auto_now_add=True)
    # When it was first found silent. Its next heartbeat clears this.
    missed_at = models.DateTimeField(null=True)
    # Its worker was lost once, and it has been started again.
    retried = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"],
                condition=Q(kind="round", state__in=["waiting", "running"]),
                name="one_round_at_a_time",
            )
        ]
        indexes = [models.Index(fields=["state"])]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.project.name, self.pk])

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def can_be_cancelled(self) -> bool:
        is_changing = self.kind == self.Kind.SELECTION and self.params.get("action") != "export"
        return self.active and not (is_changing and self.progress >= self.POINT_OF_NO_RETURN)

    @property
    def folder(self) -> Path:
        """Where it leaves a file to download, named in `result["file"]`."""
        return Path(settings.HOME, "exports", self.id.hex)


class Shard(models.Model):
    """Some of a job's reports, which any worker may do."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="shards")
    claimed = models.BooleanField(default=False)
    done = models.BooleanField(default=False)
    result = models.JSONField(null=True)
    report_ids = models.JSONField()


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()
