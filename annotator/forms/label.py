from typing import Any

from django import forms

from annotator.forms.scheme import KeyedForm, TermsField
from annotator.models import SchemeVersion
from annotator.services import scheme_edits
from mlcore.errors import Refusal
from mlcore.scheme import KINDS, Label, Scheme, literal_term

SPARE_OPTIONS = 12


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

    def __init__(
        self, seen: SchemeVersion, label: Label | None, data: Any = None, parent: str = "", term: str = ""
    ) -> None:
        blank = {name: Label.model_fields[name].default for name in ("kind", "propagate")}
        super().__init__(seen, label, seen.scheme.by_key, data, parent=parent, **blank)
        self.label = label
        self._offer_kinds()
        self._offer_places(seen.scheme)
        self.option_rows = self._add_options(label.options if label else {})
        # Words from a report or from the model, as a term.
        self.proposed = literal_term(term) if term else ""
        terms = self.initial.get("terms", ())
        self.has_terms = "terms" in KINDS[self.initial["kind"]].FIELDS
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

    def _add_options(self, options: dict[str, tuple[str, ...]]) -> list[list[forms.BoundField]]:
        rows = []
        for row, (option, terms) in enumerate([*options.items(), *[("", ())] * SPARE_OPTIONS], 1):
            self.fields[f"option_{row}"] = forms.CharField(
                label=f"Option {row}",
                required=False,
                initial=option,
                widget=forms.TextInput({"placeholder": "Add an option"}),
            )
            self.fields[f"option_{row}_terms"] = TermsField(label=f"Terms of option {row}", initial=terms)
            rows.append([self[f"option_{row}"], self[f"option_{row}_terms"]])
        return rows

    def _options(self) -> dict[str, list[str]]:
        options = {}
        for name, terms in self.option_rows:
            option, option_terms = self.cleaned_data[name.name], self.cleaned_data[terms.name]
            if option in options:
                raise Refusal(f"The option “{option}” is there twice. Keep one.")
            if option:
                options[option] = option_terms
        return options

    def edit(self, scheme: Scheme) -> Scheme:
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("key", "title", "definition", "kind", "propagate")}
        fields |= {"parent": typed["parent"] or None, "except": typed["exceptions"]}
        # The page hides the fields of the other kinds, but still sends them.
        for name in KINDS[typed["kind"]].FIELDS:
            if value := self._options() if name == "options" else typed.get(name):
                fields[name] = value
        return scheme_edits.with_label(scheme, fields, typed["after"])
