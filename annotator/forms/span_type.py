from typing import Any

from django import forms

from annotator.forms.scheme import KeyedForm
from annotator.models import SchemeVersion
from annotator.selectors.scheme import terminologies
from annotator.services.scheme import scheme_edits
from mlcore.scheme import Scheme, SpanType


class SpanTypeForm(KeyedForm):
    noun = "entity type"

    finds = forms.ChoiceField(
        label="Also suggest",
        required=False,
        choices=[
            ("", "Nothing but its terms"),
            ("measurements", "Measurements, such as 12 x 8 mm"),
            ("units", "The units of measurements"),
            ("negations", "Negation cues"),
            ("hedges", "Hedge cues"),
        ],
    )

    def __init__(self, seen: SchemeVersion, known: SpanType | None, data: Any = None) -> None:
        super().__init__(seen, known, seen.scheme.span_types, data)
        names = {"", self.initial.get("codes", ""), *terminologies.current(seen.project)}
        self.fields["codes"] = forms.ChoiceField(
            label="Codes from",
            required=False,
            choices=[(name, name or "No terminology") for name in sorted(names)],
            help_text="Upload a terminology on the scheme's page.",
        )

    def edit(self, scheme: Scheme) -> Scheme:
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("key", "title", "definition", "terms", "codes")}
        return scheme_edits.with_span_type(
            scheme, fields | {"except": typed["exceptions"], "finds": typed["finds"] or None}
        )
