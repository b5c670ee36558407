from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotator.models.projects import Project
from annotator.models.reports import Batch, Report
from annotator.models.rounds import Round
from mlcore.scheme import Scheme


class Reason(models.TextChoices):
    EVALUATION = "evaluation", "Evaluation set"
    DISAGREEMENT = "disagreement", "Model and rules disagree"
    UNCERTAIN = "uncertain", "Model is unsure"
    RARE = "rare", "May hold a rare label"
    UNFAMILIAR = "unfamiliar", "Unlike the reports that the model learned from"
    RANDOM = "random", "Random sample"
    AUDIT = "audit", "Audit of an automatic label"
    REVIEW = "review", "Gold that the model contradicts"
    PILOT = "pilot", "Pilot batch"
    REQUESTED = "requested", "Sent by an admin"
    NEW_LABEL = "new_label", "New label"
    COHORT = "cohort", "Random sample of a cohort"

    def told_for(self, round_: Round | None) -> str:
        """Its label, which names the round's further voters where they may be the cause."""
        if self == Reason.DISAGREEMENT and round_ and (voters := round_.further_voters):
            return f"Model, rules and {' and '.join(voters)} do not all agree"
        return self.label


class QueueItem(models.Model):
    """A request to read one report. It has one seat for each reading that it needs."""

    class State(models.TextChoices):
        OPEN = "open"
        DISPUTED = "disputed"
        SETTLED = "settled"
        # An import of gold answered it. It returns if that is taken back.
        IMPORTED = "imported"
        # Its report is excluded or replaced. It returns with the report.
        SUSPENDED = "suspended"
        WITHDRAWN = "withdrawn"

    WAITING = (State.OPEN, State.DISPUTED)
    ANSWERED = (State.SETTLED, State.IMPORTED)
    UNANSWERED = (*WAITING, State.SUSPENDED)
    CLOSED = (State.IMPORTED, State.SUSPENDED, State.WITHDRAWN)
    # Picked by the model. A random share of these is read blind, to measure anchoring.
    DOUBTFUL = (Reason.DISAGREEMENT, Reason.UNCERTAIN, Reason.RARE)

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    report = models.ForeignKey(Report, models.CASCADE, related_name="items")
    round = models.ForeignKey("Round", models.PROTECT, null=True, related_name="items")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    reason = models.CharField(max_length=20, choices=Reason)
    # Lowest first.
    priority = models.FloatField(default=0)
    blind = models.BooleanField(default=False)
    # Keys of the labels that the round was in doubt about.
    doubts = models.JSONField(default=list)
    # Keys of the labels to ask for. Empty: all.
    only_labels = models.JSONField(default=list)
    answered_by = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="answered_items")
    # A change of team or settings ended it early. It opens again if more readers are asked for.
    cut_short = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["report"], condition=Q(state="open"), name="one_open_item_a_report"
            )
        ]
        indexes = [models.Index(fields=["project", "state", "priority", "id"])]

    def asks_for_entities(self, scheme: Scheme) -> bool:
        """A request for some labels alone does not."""
        return bool(scheme.spans) and not self.only_labels

    def detailed(self, scheme: Scheme) -> list[str]:
        """The keys of the labels whose findings it asks for."""
        return [key for key in scheme.detailed if key in (self.only_labels or [key])]

    def suggested_by(self, current_round_id: int | None) -> int | None:
        """The round whose suggestions its reader sees: its own, while that is still scoring the archive."""
        return max(self.round_id or 0, current_round_id or 0) or None

    def lock(self) -> None:
        """Inside a transaction: wait for other changes to this item and its seats, then reload it."""
        self.state = (
            QueueItem.objects.select_for_update(no_key=True).values_list("state", flat=True).get(pk=self.pk)
        )

    def try_lock(self, *, waits: bool) -> bool:
        """As `lock`. False if the item has been deleted or, unless it `waits`, is being changed."""
        locking = QueueItem.objects.select_for_update(no_key=True, skip_locked=not waits)
        state = locking.filter(pk=self.pk).values_list("state", flat=True).first()
        self.state = state or self.state
        return state is not None

    @property
    def why(self) -> str:
        return Reason(self.reason).told_for(self.round)


class Seat(models.Model):
    ADJUDICATION = 0

    item = models.ForeignKey(QueueItem, models.CASCADE, related_name="seats")
    # Readers sit from 1 up.
    number = models.PositiveSmallIntegerField()
    reader = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats")
    # None with a reader: the seat is theirs for good, because they have read it or it is a pilot's.
    held_until = models.DateTimeField(null=True)
    # Its reader's page has fetched the report, and not shown it yet. Such a hold keeps nobody waiting.
    ahead = models.BooleanField(default=False, db_default=False)
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "number"], name="one_seat_a_number"),
            # This also keeps adjudicators from their own cases.
            models.UniqueConstraint(fields=["item", "reader"], name="one_seat_a_reader"),
        ]
        indexes = [models.Index(fields=["reader", "done"])]

    @property
    def adjudicates(self) -> bool:
        return self.number == self.ADJUDICATION


class Skip(models.Model):
    item = models.ForeignKey(QueueItem, models.CASCADE, related_name="skips")
    reader = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "reader"], name="one_skip_a_reader")]
