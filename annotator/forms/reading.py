from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from pydantic import BaseModel, StrictInt, TypeAdapter, ValidationError

from annotator.forms.marks import read_marks
from annotator.models import Membership, QueueItem
from annotator.selectors.quality.pilot import MOST_REPORTS
from annotator.selectors.reading import own_readings, tasks
from annotator.services.reading.notes import LONGEST_NOTE
from annotator.services.reading.readings import Submission
from mlcore.annotation import Annotation, Finding, Rationales, asserts, read_findings, read_rationales
from mlcore.errors import Refusal
from mlcore.scheme import PRESENT, UNCERTAIN, Scheme

RELOAD = "The page and the server are out of step. Reload the page."


class _SentRationale(BaseModel):
    label: str
    range: tuple[StrictInt, StrictInt]
    # For a choice: the option that the words show.
    option: str = ""


_SENT_RATIONALES = TypeAdapter(list[_SentRationale])
_SENT_FINDINGS = TypeAdapter(list[dict[str, Any]])


class AnswersForm(forms.Form):
    """The reading page's form. Each label's answer comes in `label:KEY`, and each other part as JSON."""

    version = forms.UUIDField()
    reader = forms.IntegerField()
    revision = forms.IntegerField(min_value=0)
    seconds = forms.FloatField(min_value=0, required=False)
    rules_on = forms.IntegerField(required=False, min_value=1)
    round_id = forms.IntegerField(required=False, min_value=1)
    nothing_mentioned = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict, item: QueueItem, member: Membership) -> None:
        super().__init__(data)
        self.item, self.member = item, member
        self.earlier_forms = data.getlist("unconfirmed")

    def draft(self) -> Submission:
        """The labels so far, without a number that is not one yet."""
        version = (
            self.is_valid() and self.member.project.versions.filter(pk=self.cleaned_data["version"]).first()
        )
        if not version:
            raise Refusal(RELOAD)
        if self.cleaned_data["reader"] != self.member.user_id:
            raise Refusal(
                "Someone else has signed in on this browser. Sign in again as yourself in another tab."
            )
        stated = {}
        for key, given in self._given(version.scheme).items():
            with suppress(Refusal) if key in version.scheme.numbers else nullcontext():
                stated[key] = version.scheme.by_key[key].read(given)
        return Submission(
            version,
            Annotation(stated),
            **{name: self.cleaned_data[name] for name in ("revision", "seconds", "rules_on", "round_id")},
        )

    def answers(self) -> Submission:
        answers = self.draft()
        scheme = answers.version.scheme
        marks = read_marks(scheme, self.data.get("spans"), self.data.get("relations"))
        stated = marks.with_labels(scheme.check_labels(self._given(scheme)))
        labels = tasks.asked(scheme, self.item)
        if missing := [label.title for label in labels if f"label:{label.key}" not in self.data]:
            raise Refusal(f"Choose an answer for: {', '.join(missing)}.")
        untouched = not stated.spans and all(
            stated.labels.get(label.key) == label.default for label in labels
        )
        # Enter is a habit, and an empty form saved by habit would spoil the evaluation set.
        first_reading = not answers.revision and not answers.rules_on
        if self.item.blind and untouched and first_reading and not self.cleaned_data["nothing_mentioned"]:
            what = "a label" if labels else "an entity"
            raise Refusal(f"Nothing is marked. Mark {what}, or press Shift+Enter for “nothing mentioned”.")
        findings, rationales = self._findings(scheme, stated), self._rationales(scheme, stated)
        stated = replace(stated, findings=findings, rationales=rationales)
        return replace(answers, stated=stated, replaces_rationales="rationales" in self.data)

    def earlier_answers(self) -> Iterator[Submission]:
        """What the page sent before without learning the outcome."""
        for sent in self.earlier_forms:
            # What is refused now was refused then.
            with suppress(Refusal):
                yield AnswersForm(QueryDict(sent), self.item, self.member).answers()

    def _given(self, scheme: Scheme) -> dict[str, str]:
        keys = (label.key for label in tasks.asked(scheme, self.item))
        return {key: given for key in keys if (given := self.data.get(f"label:{key}"))}

    def _findings(self, scheme: Scheme, stated: Annotation) -> tuple[Finding, ...] | None:
        if "findings" not in self.data:
            return None
        try:
            sent = _SENT_FINDINGS.validate_json(self.data.get("findings", ""))
        except ValidationError:
            raise Refusal(
                "The findings came in a form that the server cannot read. Reload the page."
            ) from None
        # The page keeps those of a label that is not there, in case the reader sets it back.
        labels = own_readings.implied(scheme, self.item, stated.labels)
        sent = [it for it in sent if labels.get(str(it.get("label"))) in (PRESENT, UNCERTAIN)]
        if undecided := sum("sides" in it for it in sent):
            raise Refusal(f"Choose between the readers for each disputed finding: {undecided} left.")
        return read_findings(scheme, self.item.report.text, sent)

    def _rationales(self, scheme: Scheme, stated: Annotation) -> Rationales:
        try:
            sent = _SENT_RATIONALES.validate_json(self.data.get("rationales", "[]"))
        except ValidationError:
            raise Refusal(
                "The key words came in a form that the server cannot read. Reload the page."
            ) from None
        labels, given = own_readings.implied(scheme, self.item, stated.labels), dict[str, list[Any]]()
        for it in sent:
            # As with findings, the page keeps those of an answer that is no longer given.
            if asserts(scheme, labels, it.label) and it.option in ("", labels[it.label]):
                given.setdefault(it.label, []).append(it.range)
        return read_rationales(scheme, self.item.report.text, given, labels)


class LeavingForm(forms.Form):
    """A page that has an unconfirmed save says which revision it knows of."""

    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)


class CodesForm(forms.Form):
    """Asks for an entity's codes. It is posted, so that no report's words stand in an address."""

    version = forms.UUIDField()
    label = forms.CharField()
    words = forms.CharField(required=False)
    # The entity's code and candidates, one a line.
    own = forms.CharField(required=False)
    query = forms.CharField(required=False)


class ValueForm(forms.Form):
    """Asks what a typed number means, for a detail or else for a label."""

    version = forms.UUIDField()
    detail = forms.CharField(required=False)
    label = forms.CharField(required=False)
    typed = forms.CharField()


class NoteForm(forms.Form):
    text = forms.CharField(required=False, max_length=LONGEST_NOTE)
    label = forms.CharField(required=False, max_length=100)


class PilotForm(forms.Form):
    size = forms.IntegerField(label="Reports", initial=20, min_value=1, max_value=MOST_REPORTS)
