from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from annotator.models.projects import Project
from annotator.models.reports import Report
from annotator.models.rounds import Round

LONGEST_NAME = 100


class Cohort(models.Model):
    """A saved search. Its members are not stored: they follow the gold and the current round."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cohorts")
    name = models.CharField(max_length=LONGEST_NAME)
    # As `selectors.cohorts.criteria` reads them.
    criteria = models.JSONField()
    # Drawn at random from the unread members of `sample_round`, among the reports up to `sample_reach`.
    sample = models.ManyToManyField(Report, related_name="+")
    sample_round = models.ForeignKey(Round, models.SET_NULL, null=True, related_name="+")
    sample_reach = models.BigIntegerField(default=0)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_cohort_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("cohort", args=[self.project.name, self.pk])
