from collections.abc import Sequence
from typing import Any

from django import forms


class EnlargementForm(forms.Form):
    count = forms.IntegerField(label="Reports to add", min_value=1, max_value=10_000, initial=100)
    stratified = forms.BooleanField(
        label="Favour rare findings",
        required=False,
        initial=True,
        help_text="This narrows the rare labels' intervals and that of macro F1. For micro F1, untick it.",
    )
    from_size = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class HoldOutForm(forms.Form):
    def __init__(self, *args: Any, sites: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["site"] = forms.ChoiceField(
            label="Site to hold out",
            required=False,
            choices=[("", "Each site in turn"), *((site, site) for site in sites)],
        )
