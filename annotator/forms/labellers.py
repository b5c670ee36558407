"""What an admin asks of the language model."""

from typing import Any

from django import forms

from mlcore.scheme import Scheme


class QuestionForm(forms.Form):
    question = forms.CharField(
        label="What do you want to know from the reports?",
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
        help_text="In plain words: Which lung nodules grew, and was follow-up recommended?",
    )


class TermsForm(forms.Form):
    def __init__(self, scheme: Scheme, data: Any = None) -> None:
        super().__init__(data)
        self.fields["key"] = forms.ChoiceField(
            label="Label", choices=[(it.key, it.title) for it in scheme.tree]
        )
