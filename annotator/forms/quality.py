from django import forms

from annotator.selectors.quality.pilot import MOST_REPORTS


class PilotForm(forms.Form):
    size = forms.IntegerField(label="Reports", initial=20, min_value=1, max_value=MOST_REPORTS)


class ReleaseForm(forms.Form):
    name = forms.CharField(
        max_length=60, help_text="Such as v1.0 or paper-2. It cannot be changed or reused."
    )
