"""What the prevalence page is asked."""

from collections.abc import Sequence
from typing import Any

from django import forms

from annotator.selectors.prevalence.archive import MONTH, SITE, YEAR
from annotator.selectors.prevalence.estimates import LEAST_MARGIN, MOST_MARGIN, PATIENT, REPORT, Question


class PrevalenceForm(forms.Form):
    # Their lists only offer: the selectors word a refusal, and know columns that few reports have.
    label = forms.CharField(required=False, widget=forms.Select)
    by = forms.CharField(label="Split by", required=False, widget=forms.Select)
    per = forms.ChoiceField(
        label="Count", required=False, choices=[(REPORT, "Reports"), (PATIENT, "Patients")]
    )
    margin = forms.FloatField(
        label="Margin wanted, ± percentage points",
        required=False,
        min_value=LEAST_MARGIN,
        max_value=MOST_MARGIN,
        widget=forms.NumberInput({"step": "any"}),
    )

    def offer(self, questions: Sequence[Question], columns: Sequence[str]) -> None:
        groupings = {"": "Nothing", SITE: "Site", YEAR: "Year", MONTH: "Month"} | {it: it for it in columns}
        if by := self.data.get("by"):
            groupings.setdefault(by, by)
        self.fields["by"].widget.choices = list(groupings.items())
        self.fields["label"].widget.choices = [("", "All labels"), *((it.name, it.title) for it in questions)]

    def clean_per(self) -> Any:
        return self.cleaned_data["per"] or REPORT


class MoreReadingsForm(PrevalenceForm):
    from_size = forms.IntegerField(min_value=0)
