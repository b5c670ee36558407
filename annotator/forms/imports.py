from collections.abc import Sequence
from typing import Any

from django import forms

from mlcore.formats import FORMATS, NO_COLUMN, Preview, ReadOptions

ROLES = {"text": "Report text", "id": "Report id", "site": "Site", "patient": "Patient", "date": "Date"}


class ImportForm(forms.Form):
    """Every field may stay empty: the file then speaks for itself."""

    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "As the dates show"), ("dmy", "Day, month, year"), ("mdy", "Month, day, year")],
    )
    format = forms.ChoiceField(
        required=False,
        choices=[("", "As the file shows"), *((key, kind.title) for key, kind in FORMATS.items())],
    )
    encoding = forms.CharField(
        required=False, max_length=40, help_text="Only if accents look wrong: cp1252, say."
    )
    gold = forms.BooleanField(
        label="Take the labels in the file as gold", required=False, help_text="Its entities too."
    )
    corrections = forms.BooleanField(
        label="Take another text under a known id as a correction",
        required=False,
        help_text="The old text keeps its readings, and the new one is read again.",
    )
    deidentify = forms.BooleanField(
        label="De-identify before anything is stored",
        required=False,
        help_text="Replaces names, birth dates, numbers, phones and addresses, and keys patient ids. "
        "Patterns miss things: treat the result as patient data all the same.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for role, title in ROLES.items():
            self.fields[f"{role}_column"] = forms.CharField(label=title, required=False, widget=forms.Select)
        self.order_fields([f"{role}_column" for role in ROLES])

    def options(self) -> ReadOptions:
        return ReadOptions(**self.cleaned_data)

    def offer_columns(self, previews: Sequence[Preview]) -> None:
        columns = list(dict.fromkeys(column for preview in previews for column in preview.columns))
        for role in ROLES:
            name = f"{role}_column"
            found = ", ".join(dict.fromkeys(seen.roles[role] for seen in previews if role in seen.roles))
            usual = f"Found: {found}" if found else "None found"
            choices = [("", "The usual column" if self.cleaned_data.get(name) else usual)]
            choices += [(column, column) for column in columns]
            self.fields[name].widget.choices = choices + (
                [] if role == "text" else [(NO_COLUMN, "No column")]
            )
