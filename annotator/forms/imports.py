from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

from django import forms
from django.http import QueryDict

from annotator.models.labellers import LONGEST_NAME
from annotator.services.archive.incoming import CORRECTIONS_LABEL
from mlcore.formats import FORMATS, NO_COLUMN, Preview, ReadOptions

ROLES = {"text": "Report text", "id": "Report id", "site": "Site", "patient": "Patient", "date": "Date"}
_JOINED = "joined_column"


class ImportForm(forms.Form):
    """Every field may stay empty: the file then speaks for itself."""

    sheet = forms.CharField(required=False, strip=False, widget=forms.Select)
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
        label="Take the labels in the file as gold",
        required=False,
        help_text="Its findings and entities too.",
    )
    suggestions = forms.CharField(
        label="Or as suggestions from",
        required=False,
        max_length=LONGEST_NAME,
        help_text="A labeller, such as CheXbert. Its answers vote beside the rules, and never become gold.",
    )
    empty_ann_is_gold = forms.BooleanField(
        label="Take an empty .ann as gold",
        required=False,
        help_text="Only if every text was read: brat also makes one for a text that nobody has opened.",
    )
    corrections = forms.BooleanField(
        label=CORRECTIONS_LABEL,
        required=False,
        help_text="The old text keeps its readings, and the new one is read again. "
        "Another patient, site or date replaces the stored one too.",
    )
    deidentify = forms.BooleanField(
        label="De-identify before anything is stored",
        required=False,
        help_text="Replaces names, birth dates, numbers, phones and addresses, and keys patient ids. "
        "Patterns miss things: treat the result as patient data all the same.",
    )
    label = forms.BooleanField(
        label="Label the new reports with the current model",
        required=False,
        help_text="Without a round. A few are queued, to be read blind.",
    )

    def __init__(self, data: QueryDict) -> None:
        """There is a select for each text column, and one to spare."""
        first, *more = data.getlist("text_column") or [""]
        more += [data[name] for name in data if name.startswith(_JOINED)]  # type: ignore[misc]
        self._joined = {
            f"{_JOINED}_{n}": it for n, it in enumerate([*dict.fromkeys(filter(None, more)), ""], 1)
        }
        super().__init__(data.dict() | self._joined | {"text_column": first})
        titles = {"text_column": ROLES["text"]} | dict.fromkeys(self._joined, "Followed by")
        titles |= {f"{role}_column": title for role, title in ROLES.items()}
        for name, title in titles.items():
            self.fields[name] = forms.CharField(label=title, required=False, widget=forms.Select)
        self.order_fields(["sheet", *titles])

    @classmethod
    def showing(cls, options: ReadOptions, *, label: bool = False) -> Self:
        data = QueryDict(mutable=True)
        given: dict[str, Any] = asdict(options) | {"label": label}
        data.update({name: value for name, value in given.items() if value})
        data.setlist("text_column", list(options.text_columns))
        return cls(data)

    def options(self) -> ReadOptions:
        given: dict[str, Any] = dict(self.cleaned_data)
        del given["label"]
        joined = [given.pop(name) for name in self._joined]
        given["text_column"] = [given["text_column"], *filter(None, joined)]
        return ReadOptions(**given)

    def offer_choices(self, previews: Sequence[Preview]) -> None:
        columns = [column for preview in previews for column in preview.columns]
        for role in ROLES:
            found = (" + ".join(it.text_columns) if role == "text" else it.roles.get(role) for it in previews)
            names = ", ".join(dict.fromkeys(filter(None, found)))
            usual = f"Found: {names}" if names else "None found"
            is_chosen = self.data.get(f"{role}_column") or (role == "text" and len(self._joined) > 1)
            self._offer(f"{role}_column", "The usual column" if is_chosen else usual, columns)
            if role != "text" or self.data.get("suggestions"):
                self.fields[f"{role}_column"].widget.choices += [(NO_COLUMN, "No column")]
        for name in self._joined:
            self._offer(name, "No further column", columns)
        sheets = [sheet for preview in previews for sheet in preview.sheets]
        self._offer("sheet", "All that hold reports", sheets)
        if len(set(sheets)) < 2 and not self.data.get("sheet"):
            del self.fields["sheet"]
        if all(it.format != "brat" for it in previews) and not self.data.get("empty_ann_is_gold"):
            del self.fields["empty_ann_is_gold"]

    def _offer(self, field: str, blank: str, names: Sequence[str]) -> None:
        """What was chosen stays on offer, or a preview that fails would undo the choice."""
        offered = dict.fromkeys([*names, self.data.get(field, "")])
        choices = [(name, name) for name in offered if name not in ("", NO_COLUMN)]
        self.fields[field].widget.choices = [("", blank), *choices]
