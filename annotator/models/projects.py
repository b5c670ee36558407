from typing import TYPE_CHECKING

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from mlcore.records import TEST, TRAIN
from mlcore.scheme import Scheme

if TYPE_CHECKING:
    from annotator.models.reports import ReportQuerySet
    from annotator.models.schemes import SchemeVersion


class Project(models.Model):
    name = models.SlugField(max_length=60, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    synthetic = models.BooleanField(default=False)
    # None: 300 reports, or a tenth of a smaller pool.
    evaluation_size = models.PositiveIntegerField(null=True)
    readers_per_report = models.PositiveSmallIntegerField(default=1)
    # The percentage of reports that get all those readers. The others get one.
    overlap_percent = models.PositiveSmallIntegerField(default=100)
    # The percentage of a round's doubtful reports that are read without suggestions, to measure anchoring.
    hidden_percent = models.PositiveSmallIntegerField(default=10)
    # A round starts by itself after this many new gold reports. 0: never.
    auto_round_every = models.PositiveIntegerField(default=0)
    # Switching this pointer publishes a round's model and predictions at once.
    current_round = models.ForeignKey("Round", models.SET_NULL, null=True, related_name="+")
    # While set, rounds score with this round's model and train none.
    pinned_round = models.ForeignKey("Round", models.SET_NULL, null=True, related_name="+")
    # Set by a migration. The gold is rebuilt once all migrations have run.
    gold_is_stale = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.name])

    @property
    def version(self) -> "SchemeVersion":
        return self.versions.latest("number")

    @property
    def scheme(self) -> Scheme:
        return self.version.scheme

    def reports_apart_from_evaluation(self) -> "ReportQuerySet":
        """Leaves out the evaluation set, its patients' other reports and copies of its texts."""
        held_out = self.reports.filter(split=TEST)
        return (
            self.reports.included()
            .filter(split=TRAIN)
            .exclude(text_hash__in=held_out.values("text_hash"))
            .exclude(patient__in=held_out.exclude(patient="").values("patient"))
        )

    def lock(self) -> None:
        """Inside a transaction: wait for other changes to this project, then reload it."""
        self.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


class Role(models.TextChoices):
    READER = "reader"
    ADJUDICATOR = "adjudicator"
    ADMIN = "admin"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    is_reader = models.BooleanField(default=False)
    is_adjudicator = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership_a_user")]

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    # Its last characters and its owner's note, to tell it from their others.
    ending = models.CharField(max_length=4)
    purpose = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
