from django import forms

from annotator.models import AuditEvent


class AuditFilter(forms.Form):
    kind = forms.ChoiceField(choices=[("", "Any"), *AuditEvent.Kind.choices], required=False, label="Event")
    user = forms.CharField(required=False)
    report = forms.CharField(required=False, label="Report id")
    since = forms.DateField(required=False, label="From", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, label="To", widget=forms.DateInput({"type": "date"}))


class WithdrawalForm(forms.Form):
    patient = forms.CharField(
        label="Patient id",
        help_text="The hospital’s id, as in the imported file. It works for de-identified imports too.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )
