"""Forms for an export and a release."""

from django import forms

from mlcore.formats import WRITERS


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        required=False, choices=[(key, writer.title) for key, writer in WRITERS.items()]
    )
    by = forms.ChoiceField(
        label="A row for each",
        required=False,
        choices=[("report", "Report"), ("patient", "Patient"), ("finding", "Finding")],
        help_text="A patient gets the strongest state of each label among their reports. "
        "A finding, such as each nodule, gets a column for each detail.",
    )

    def choices(self) -> dict[str, str]:
        return {name: value for name, value in self.cleaned_data.items() if value}


class ReleaseForm(forms.Form):
    name = forms.CharField(
        max_length=60, help_text="Such as v1.0 or paper-2. It cannot be changed or reused."
    )
