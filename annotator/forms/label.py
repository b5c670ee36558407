from typing import Any

from django import forms

from annotator.forms.scheme import KeyedForm, LimitField, OptionRows, TermsField
from annotator.models import SchemeVersion
from annotator.services import scheme_edits
from mlcore.scheme import KINDS, Label, Scheme, literal_term


class LabelForm(KeyedForm):
    noun = "label"

    propagate = forms.MultipleChoiceField(
        label="Propagation",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[
            ("up", "It makes its parent present or uncertain"),
            ("down", "An absent parent makes it absent"),
        ],
    )
    uncertain_as = forms.ChoiceField(
        label="A hedged mention counts as",
        required=False,
        choices=[("present", "Present"), ("absent", "Absent")],
    )
    fallback = TermsField(
        label="Fallback terms",
        help_text="If no option goes with the parent's mentions, the one that goes with these terms counts.",
    )
    denied_by = TermsField(
        label="Denied by",
        help_text="Wordings that make it absent without naming it, one a line: heart size is normal.",
    )
    other_sites = TermsField(
        label="Not when it lies in",
        help_text="Sites that make a mention something else, one a line: liver. The labels under it follow.",
    )
    sites = TermsField(
        label="Unless it also lies in",
        help_text="Its own sites, one a line: lung. “Nodules in the liver and lungs” then counts.",
    )
    details = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With any of these, each thing that a report describes gets a row of its own.",
    )
    planned = forms.BooleanField(
        required=False, help_text="What is recommended counts as present, and what was done does not."
    )
    ordered = forms.BooleanField(
        required=False,
        help_text="The options run from least to most, and the highest current one wins. "
        "Its terms, or else its title, name the scale: BI-RADS.",
    )
    unit = forms.CharField(required=False, help_text="Such as mm or %. Numbers are stored in it.")
    minimum = LimitField(help_text="Lower values are refused.")
    maximum = LimitField(help_text="Higher values are refused.")

    def __init__(
        self, seen: SchemeVersion, label: Label | None, data: Any = None, parent: str = "", term: str = ""
    ) -> None:
        blank = {name: Label.model_fields[name].default for name in ("kind", "propagate")}
        super().__init__(seen, label, seen.scheme.by_key, data, parent=parent, **blank)
        self.label = label
        self._offer_kinds()
        self.fields["details"].choices = [  # type: ignore[attr-defined]
            (key, detail.title) for key, detail in seen.scheme.detail_types.items()
        ]
        self._offer_places(seen.scheme)
        self.option_rows = OptionRows(self, label.options if label else {})
        # Words from a report or from the model, as a term.
        self.proposed = literal_term(term) if term else ""
        terms = self.initial.get("terms", ())
        self.has_terms = not (label and label.options)
        if self.proposed and self.proposed not in terms and self.has_terms:
            self.initial["terms"] = [*terms, self.proposed]

    def _offer_kinds(self) -> None:
        self.fields["kind"] = forms.ChoiceField(
            choices=[(name, name.capitalize()) for name in KINDS],
            help_text=" ".join(f"{name.capitalize()}: {kind.DESCRIPTION}." for name, kind in KINDS.items()),
        )
        # By field: the kinds for which the page shows it.
        self.kinds_with: dict[str, list[str]] = {}
        self.own_fields = []
        for kind in KINDS.values():
            for name in kind.FIELDS:
                self.kinds_with.setdefault(name, []).append(kind.NAME)
                if name not in (*Label.model_fields, *self.fields):
                    about = kind.model_fields[name].description or ""
                    self.fields[name] = forms.CharField(required=False, help_text=about)
                    self.own_fields.append((self[name], self.kinds_with[name]))

    def _offer_places(self, scheme: Scheme) -> None:
        parents = [("", "None")]
        for other in scheme.tree:
            above = list(scheme.ancestors(other.key))
            if other.HAS_PRESENCE and self.label not in (other, *above):
                parents.append((other.key, "\u2003" * len(above) + other.title))
        siblings = scheme.children[self.label.parent] if self.label else []
        places = [(other.key, f"After {other.title}") for other in siblings if other != self.label]
        self.fields["parent"] = forms.ChoiceField(required=False, choices=parents)
        self.fields["after"] = forms.ChoiceField(
            label="Place",
            required=False,
            choices=[("", "Where it is"), (scheme_edits.FIRST, "First"), *places],
        )
        self.has_siblings = bool(places)

    def edit(self, scheme: Scheme) -> Scheme:
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("key", "title", "definition", "kind", "propagate")}
        fields |= {"parent": typed["parent"] or None, "except": typed["exceptions"]}
        kind = KINDS[typed["kind"]]
        # The page hides the fields of the other kinds, but still sends them.
        for name in kind.FIELDS:
            value = self.option_rows.typed() if name == "options" else typed.get(name)
            if value not in (None, ""):
                fields[name] = value
        if "ordered" in kind.FIELDS and not typed["ordered"]:
            del fields["terms"]
        if "details" in fields:
            # Those that it had keep their order.
            kept = [key for key in self.initial.get("details", ()) if key in fields["details"]]
            fields["details"] = list(dict.fromkeys([*kept, *fields["details"]]))
        return scheme_edits.with_label(scheme, fields, typed["after"])
