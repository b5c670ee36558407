import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Cast
from django.urls import reverse
from pydantic_core import from_json

from annotator.models.hiding import ShownManager
from annotator.models.jobs import Job
from annotator.models.projects import Project
from annotator.models.reports import Report
from annotator.models.schemes import SchemeVersion, scheme_of
from mlcore.annotation import ABSTAINS, MODEL, NOT_ASSESSED, RULES, Annotation, Finding
from mlcore.scheme import Scheme, number_text


class RoundQuerySet(models.QuerySet["Round"]):
    def published(self) -> "RoundQuerySet":
        return self.filter(published_at__isnull=False).order_by("number")


class Round(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    job = models.OneToOneField(Job, models.PROTECT, related_name="round")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    # The fields of mlcore's RoundSettings.
    settings = models.JSONField()
    model_id = models.UUIDField(default=uuid.uuid4)
    # Counts of reports scored, trained on, auto-labelled and queued; each label's source; further voters.
    summary = models.JSONField(default=dict)
    # None until the model and all predictions are in place. Its queue may be, and stays if it never ends.
    published_at = models.DateTimeField(null=True)

    objects = RoundQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_a_number")]

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.project.name, self.number])

    @property
    def scheme(self) -> Scheme:
        return scheme_of(self.version_id)

    @property
    def further_voters(self) -> list[str]:
        """The names of those that voted beside the rules and the model."""
        return list(self.summary.get("voters", ()))

    @property
    def labellers(self) -> list[dict[str, Any]]:
        """Those of them that were imported or are language models, as they were then."""
        return list(self.summary.get("labellers", ()))

    @property
    def model_folder(self) -> Path:
        return Path(settings.HOME, "models", self.model_id.hex)


class Training(models.Model):
    """The bulky record of a round's training, apart from the row that every page loads."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="training")
    # The hospital's ids of the reports that trained the model.
    report_ids = models.JSONField()
    # Training gold's id -> the labels from a model that did not see it.
    out_of_fold = models.JSONField()
    # The same for entities and relations, by the report's primary key, since offsets hold for one text alone:
    # the model's `Annotation` and the rules' `Marking`. Only the last two rounds keep theirs.
    out_of_fold_marks = models.JSONField(default=dict)
    # Label key -> phrases that the model learned and the rules lack.
    suggested_terms = models.JSONField()
    # For each coded mention in the evaluation set's gold: the rank of its code among the candidates, or None.
    link_ranks = models.JSONField(default=list)


class PredictionQuerySet(models.QuerySet["Prediction"]):
    def votes(self, *fields: str) -> Iterator[tuple[Any, ...]]:
        """For each row: its packed states by voter's name, the model's first, and then these fields."""
        for model, rules, further, *more in self.values_list(
            "states", "rule_states", "further_states", *fields
        ):
            yield by_voter(model, rules, further), *more

    def marks(self) -> Iterator[tuple[int, Annotation]]:
        """Each row's report, with its entities and relations."""
        as_text = (Cast(name, models.TextField()) for name in ("entities", "relations"))
        for pk, *parts in self.values_list("report", *as_text):
            yield pk, unpack_marks(*(it and from_json(it) for it in parts))


_Predictions = ShownManager.from_queryset(PredictionQuerySet)


class Prediction(models.Model):
    """One row a report. The last two rounds keep all theirs; older ones only those that are scored."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="predictions", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="predictions")
    # One character a label: see `pack_states`.
    states = models.TextField()
    rule_states = models.TextField()
    # The same for each further voter, by name. None: the round had none.
    further_states = models.JSONField(null=True)
    # Little-endian float16: each label in the scheme's order, each of its states in order.
    probabilities = models.BinaryField()
    # Each as `Entity.as_json` gives it. None: the scheme has no span types.
    entities = models.JSONField(null=True)
    # As `relations_json` gives them, for the entities in their order. None: the scheme has no relations.
    relations = models.JSONField(null=True)
    # Each as `Finding.as_json` gives it. None: the scheme has no details.
    findings = models.JSONField(null=True)
    # The model's answers to number labels, as numbers by key. None: the scheme has no such label.
    numbers = models.JSONField(null=True)
    automatic = models.BooleanField(default=False)
    # Where both hold, the entities are automatic too. None: no span types, or an older round.
    sure_of_entities = models.BooleanField(null=True)
    # None: the model is of release 1, and cannot tell.
    unfamiliar = models.BooleanField(null=True)
    # Some of the report's words that the model has not seen, with spaces between them. None: it has none.
    new_words = models.TextField(null=True)  # noqa: DJ001

    objects = _Predictions()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "report"], name="one_prediction_a_report")]


FIRST_STATE = ord("0")
NO_STATES = {NOT_ASSESSED: "-", ABSTAINS: "*"}


def pack_states(indices: Sequence[int]) -> str:
    """One character for each of `LabelEncoder`'s indices, so that SQL can filter on a state with SUBSTR."""
    return "".join([NO_STATES[index] if index < 0 else chr(FIRST_STATE + index) for index in indices])


def by_voter(model: str, rules: str, further: Mapping[str, str] | None) -> dict[str, str]:
    # Sorted, since PostgreSQL does not keep the order of a JSON object's keys.
    return {MODEL: model, RULES: rules, **(dict(sorted(further.items())) if further else {})}


def unpack_states(scheme: Scheme, packed: str) -> dict[str, str]:
    return {
        key: states[code - FIRST_STATE]
        for (key, states), code in zip(scheme.states.items(), map(ord, packed), strict=True)
        if code >= FIRST_STATE
    }


def unpack_annotation(
    scheme: Scheme, packed: str, numbers: Mapping[str, float] | None, findings: list[Any] | None
) -> Annotation:
    """The model's labels and findings, from a prediction's `states`, `numbers` and `findings`."""
    labels = unpack_states(scheme, packed)
    if numbers:
        labels |= {key: number_text(it) for key, it in numbers.items()}
    return Annotation(labels, findings=None if findings is None else tuple(map(Finding.from_json, findings)))


def unpack_marks(spans: list[Any] | None, relations: list[Any] | None) -> Annotation:
    """From a prediction's `entities` and `relations`, or the same parts of gold."""
    return Annotation.from_json({"labels": {}, "spans": spans, "relations": relations})


def unpack_further(scheme: Scheme, votes: Mapping[str, str]) -> dict[str, dict[str, str | None]]:
    """Each further voter's labels, without those on which it abstains. None: it left the label empty."""
    return {
        voter: {
            label.key: label.states[ord(code) - FIRST_STATE] if ord(code) >= FIRST_STATE else None
            for label, code in zip(scheme.classified.labels, packed, strict=True)
            if code != NO_STATES[ABSTAINS]
        }
        for voter, packed in votes.items()
        if voter not in (MODEL, RULES)
    }
