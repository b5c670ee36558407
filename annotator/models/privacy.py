from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.projects import Project
from annotator.models.readings import Release
from annotator.models.rounds import Round


class Withdrawal(models.Model):
    """What is left of a withdrawn patient: enough to keep them out, and to mark what was made with them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="withdrawals")
    # The patient's id and their reports' ids, keyed with the secret.
    keys = models.JSONField()
    report_count = models.PositiveIntegerField()
    releases = models.ManyToManyField(Release, related_name="withdrawals")
    rounds = models.ManyToManyField(Round, related_name="withdrawals")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class AuditEvent(models.Model):
    """Append-only. It holds names and ids, and nothing that anyone typed or that a report says."""

    class Kind(models.TextChoices):
        SIGN_IN = "sign_in", "Sign-in"
        FAILED_SIGN_IN = "failed_sign_in", "Failed sign-in"
        SIGN_OUT = "sign_out", "Sign-out"
        VIEW = "view", "Report view"
        EXPORT = "export", "Export"
        CHANGE = "change", "Change"
        DENIED = "denied", "Access denied"

    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=14, choices=Kind)
    # Names, not foreign keys: an event outlives what it tells of.
    user = models.CharField(max_length=150, blank=True)
    project = models.CharField(max_length=60, blank=True)
    # The client's address, or "command line".
    origin = models.CharField(max_length=60)
    # The route's or the command's name.
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)
    # The ids of the reports that were shown, changed or exported, each on a line of its own.
    reports = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["project", "id"])]

    @property
    def report_ids(self) -> list[str]:
        return self.reports.strip("\n").splitlines()


class Identity(models.Model):
    """The person at the OpenID Connect provider who signs in to an account."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_a_person")]
