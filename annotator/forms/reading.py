from typing import Any

from django import forms
from django.http import QueryDict

from annotator.models import Membership, QueueItem
from annotator.services.reading import sheets
from annotator.services.reading.notes import LONGEST_NOTE
from annotator.services.reading.readings import Answers
from mlcore.errors import Refusal

RELOAD = "The page and the server are out of step. Reload the page."


class AnswersForm(forms.Form):
    """The reading page's form. Each label's state comes in a field named `label:KEY`."""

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

    def draft(self) -> Answers:
        """The answers so far."""
        version = (
            self.is_valid() and self.member.project.versions.filter(pk=self.cleaned_data["version"]).first()
        )
        if not version:
            raise Refusal(RELOAD)
        if self.cleaned_data["reader"] != self.member.user_id:
            raise Refusal(
                "Someone else has signed in on this browser. Sign in again as yourself in another tab."
            )
        given: dict[str, Any] = {
            label.key: self.data.get(f"label:{label.key}")
            for label in sheets.asked(version.scheme, self.item)
        }
        stated = version.scheme.check_labels({key: state for key, state in given.items() if state})
        return Answers(
            version,
            stated,
            **{name: self.cleaned_data[name] for name in ("revision", "seconds", "rules_on", "round_id")},
        )

    def answers(self) -> Answers:
        answers = self.draft()
        labels = sheets.asked(answers.version.scheme, self.item)
        if missing := [label.title for label in labels if f"label:{label.key}" not in self.data]:
            raise Refusal(f"Choose an answer for: {', '.join(missing)}.")
        untouched = all(answers.stated.get(label.key) == label.default for label in labels)
        # Enter is a habit, and an empty form saved by habit would spoil the evaluation set.
        first_reading = not answers.revision and not answers.rules_on
        if self.item.blind and untouched and first_reading and not self.cleaned_data["nothing_mentioned"]:
            raise Refusal("Nothing is marked. Mark a label, or press Shift+Enter for “nothing mentioned”.")
        return answers


class NoteForm(forms.Form):
    text = forms.CharField(required=False, max_length=LONGEST_NOTE)
    label = forms.CharField(required=False, max_length=100)
