from typing import Any

from django import forms

from annotator.forms.scheme import KeyedForm, LimitField, OptionRows
from annotator.models import SchemeVersion
from annotator.services import scheme_edits
from mlcore.scheme import BUILT_IN_DETAILS, Detail, Scheme

OPTIONS, NUMBER = "options", "number"


class DetailForm(KeyedForm):
    noun = "detail"

    kind = forms.ChoiceField(
        label="Its value", choices=[(OPTIONS, "One of some options"), (NUMBER, "A number")]
    )
    unit = forms.CharField(required=False, help_text="Such as mm or HU. Numbers are stored in it.")
    minimum = LimitField(help_text="Lower values are refused.")
    maximum = LimitField(help_text="Higher values are refused.")
    labels = forms.MultipleChoiceField(label="Ask it of", required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, seen: SchemeVersion, known: Detail | None, data: Any = None) -> None:
        scheme = seen.scheme
        super().__init__(seen, known, scheme.detail_types, data)
        self.initial["kind"] = NUMBER if known and known.is_number else OPTIONS
        self.initial["labels"] = [it.key for it in scheme.labels if known and known.key in it.details]
        self.option_rows = OptionRows(self, known.options if known else {})
        self.fields["terms"].help_text = "Words that announce the number, one a line: attenuation."
        self.fields["terms"].widget.attrs["rows"] = 3
        self.fields["labels"].choices = [  # type: ignore[attr-defined]
            (it.key, it.title) for it in scheme.tree if "details" in it.FIELDS
        ]
        self.is_built_in = known is not None and known.key in BUILT_IN_DETAILS
        self.is_own = known in scheme.details

    def edit(self, scheme: Scheme) -> Scheme:
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("key", "title", "definition")} | {
            "except": typed["exceptions"]
        }
        if typed["kind"] == OPTIONS:
            fields["options"] = self.option_rows.typed(at_least=2)
        else:
            fields |= {name: typed[name] for name in ("unit", "minimum", "maximum", "terms")}
        # Only the ticks that changed, since another admin may have changed others.
        before, after = set(self.initial["labels"]), set(typed["labels"])
        scheme = scheme_edits.with_detail(scheme, fields)
        return scheme_edits.asking(scheme, typed["key"], of=after - before, not_of=before - after)
