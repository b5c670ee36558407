"""Forms that define a cohort, export it, and send a sample of it to be read."""

from django import forms

from annotator.models.cohorts import LONGEST_NAME
from annotator.services.cohorts import LARGEST_SAMPLE, USUAL_SAMPLE
from mlcore.evaluation import FEWEST_BLIND
from mlcore.formats import WRITERS


class CohortForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    # The page's script fills it in.
    criteria = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        if not self.cleaned_data.get("criteria"):
            raise forms.ValidationError("A cohort needs a condition. Add one.")


class CohortExportForm(forms.Form):
    by = forms.ChoiceField(
        label="A row for each",
        choices=[("patient", "Patient, with the first date"), ("report", "Report, with its text and labels")],
    )
    format = forms.ChoiceField(
        initial="csv", choices=[(key, it.title) for key, it in WRITERS.items() if it.is_plain]
    )


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label="Reports", initial=USUAL_SAMPLE, min_value=FEWEST_BLIND, max_value=LARGEST_SAMPLE
    )
