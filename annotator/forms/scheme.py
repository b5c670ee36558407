"""Forms that edit a scheme. Each remembers the version that its page showed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from django import forms

from annotator.models import SchemeVersion
from annotator.selectors.scheme import terminologies
from annotator.services import scheme_edits
from mlcore.errors import Refusal
from mlcore.scheme import (
    KEY_PATTERN,
    Keyed,
    Label,
    RelationType,
    Scheme,
    SpanType,
    check_term,
    is_blank,
    key_from,
    parse_scheme,
)
from mlcore.text import SECTIONS, language, language_codes

SPARE_OPTIONS = 12


def language_choices() -> list[tuple[str, str]]:
    return [(code, language(code).name) for code in language_codes()]


class TermsField(forms.CharField):
    """One term a line."""

    def __init__(self, rows: int = 3, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "spellcheck": "false", "class": "terms"})
        super().__init__(required=False, widget=widget, **options)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return "\n".join(" ".join(term.split()) for term in value)
        return value

    def clean(self, value: Any) -> list[str]:
        lines = (" ".join(line.split()) for line in super().clean(value).splitlines())
        terms = list(dict.fromkeys(filter(None, lines)))
        for term in terms:
            try:
                check_term(term)
            except ValueError as error:
                raise forms.ValidationError(f"T{str(error)[1:]}.") from None
        return terms


class ProseField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), **options)

    def clean(self, value: Any) -> str:
        # Browsers send every line break as CR LF.
        return "\n".join(super().clean(value).splitlines())


class LimitField(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return str(value).removesuffix(".0") if isinstance(value, float) else value


class OptionRows:
    """Adds to a form a field for each option and one for its terms, and some to spare."""

    def __init__(self, form: forms.Form, options: Mapping[str, tuple[str, ...]]) -> None:
        self._form = form
        self._rows = []
        for row, (option, terms) in enumerate([*options.items(), *[("", ())] * SPARE_OPTIONS], 1):
            form.fields[f"option_{row}"] = forms.CharField(
                label=f"Option {row}",
                required=False,
                initial=option,
                widget=forms.TextInput({"placeholder": "Add an option"}),
            )
            form.fields[f"option_{row}_terms"] = TermsField(
                rows=1, label=f"Terms of option {row}", initial=terms
            )
            self._rows.append([form[f"option_{row}"], form[f"option_{row}_terms"]])

    def __iter__(self) -> Iterator[list[forms.BoundField]]:
        return iter(self._rows)

    def typed(self, at_least: int = 0) -> dict[str, list[str]]:
        options = {}
        for name, terms in self._rows:
            option = self._form.cleaned_data[name.name]
            if option in options:
                raise Refusal(f"The option “{option}” is there twice. Keep one.")
            if option:
                options[option] = self._form.cleaned_data[terms.name]
        if len(options) < at_least:
            raise Refusal(f"It needs {at_least} or more options. Add some, or make it a number.")
        return options


class EditForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, seen: SchemeVersion, data: Any = None, **initial: Any) -> None:
        super().__init__(data, initial=initial | {"version": seen.number})
        self.seen = seen

    def edit(self, scheme: Scheme) -> Scheme:
        raise NotImplementedError


class KeyedForm(EditForm):
    """What a label, a detail, an entity type and a relation share."""

    noun: str

    title = forms.CharField(max_length=200)
    key = forms.CharField(
        required=False, max_length=100, help_text="Its name in exports, for life. Empty: made from the title."
    )
    definition = ProseField(help_text="Readers see this while they read.")
    terms = TermsField(
        rows=8,
        help_text="One a line. Case, accents and inflection do not matter. (a|b) offers alternatives, "
        "(a|) is optional, * stands for the rest of a word, and ... allows a few words between.",
    )
    exceptions = TermsField(help_text="Phrases that hold a term but mean something else, one a line.")

    def __init__(
        self, seen: SchemeVersion, known: Keyed | None, taken: Collection[str], data: Any, **blank: Any
    ) -> None:
        super().__init__(seen, data, **(known.model_dump() if known else blank))
        self.known, self._taken = known, taken
        if known:
            self.fields["key"].disabled = True
            self.fields["key"].help_text = "Its name in exports. It never changes."

    def clean_key(self) -> str:
        if self.known:
            return self.known.key
        title = self.cleaned_data.get("title", "")
        key: str = self.cleaned_data["key"] or key_from(title)
        if title and not key:
            raise forms.ValidationError(
                "The title has no letter or digit to make a key from. Put a word in the title, or type a key."
            )
        if key and not KEY_PATTERN.fullmatch(key):
            raise forms.ValidationError(
                "A key starts with a letter or a digit, and has no spaces or signs but _, - and a full stop. "
                "Change it, or leave it empty."
            )
        if key.casefold() in map(str.casefold, self._taken):
            raise forms.ValidationError(f"Another {self.noun} has the key '{key}'. Give this one its own.")
        return key


class OptionsForm(EditForm):
    name = forms.CharField(max_length=100)
    language = forms.ChoiceField(choices=language_choices)
    description = ProseField()
    ignore_sections = forms.MultipleChoiceField(
        label="Sections to ignore",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(section, section.capitalize()) for section in SECTIONS if section != "family"],
        help_text="Family history is always ignored.",
    )
    ignore_sentences = TermsField(
        label="Ignore a sentence that holds",
        help_text="One term a line. Rules and models alike leave it out.",
    )
    keep_sentences = TermsField(label="Unless it also holds", help_text="One term a line.")

    def __init__(self, seen: SchemeVersion, data: Any = None) -> None:
        super().__init__(seen, data, **seen.scheme.model_dump(exclude={"labels", "spans"}))

    def edit(self, scheme: Scheme) -> Scheme:
        options = {name: typed for name, typed in self.cleaned_data.items() if name != "version"}
        if set(options["ignore_sections"]) == set(scheme.ignore_sections) - {"family"}:
            del options["ignore_sections"]
        return scheme_edits.with_options(scheme, options)


class RemovalForm(EditForm):
    def __init__(self, seen: SchemeVersion, removal: scheme_edits.Edit, data: Any = None) -> None:
        super().__init__(seen, data)
        self._removal = removal

    def edit(self, scheme: Scheme) -> Scheme:
        return self._removal(scheme)


class DraftForm(EditForm):
    """Adds those of a language model's labels that stay ticked."""

    def __init__(self, seen: SchemeVersion, drafted: Sequence[Label], data: Any = None) -> None:
        self.drafted, self.present = drafted, {} if is_blank(seen.scheme) else seen.scheme.by_key
        keys = [label.key for label in drafted]
        super().__init__(seen, data, keys=keys)
        self.fields["keys"] = forms.MultipleChoiceField(choices=[(key, key) for key in keys], required=False)

    def edit(self, scheme: Scheme) -> Scheme:
        ticked = (label for label in self.drafted if label.key in self.cleaned_data["keys"])
        return scheme_edits.with_new_labels(
            scheme, [it.model_dump(mode="json", by_alias=True) for it in ticked]
        )


class FileForm(EditForm):
    """Carries an uploaded scheme from its review to its saving."""

    content = forms.CharField(widget=forms.HiddenInput, strip=False)

    def edit(self, scheme: Scheme) -> Scheme:
        return terminologies.with_names(parse_scheme(self.cleaned_data["content"]))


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


class RelationTypeForm(KeyedForm):
    noun = "relation"

    def __init__(self, seen: SchemeVersion, known: RelationType | None, data: Any = None) -> None:
        super().__init__(seen, known, seen.scheme.relation_types, data)
        self.fields["terms"].help_text = (
            "Without terms, the rules link each entity to its nearest partner. With some, such as "
            "“concerning for”, they link only where one stands between two entities, or is the first of them."
        )
        for name, label in (("sources", "From"), ("targets", "To")):
            self.fields[name] = forms.MultipleChoiceField(
                label=label,
                choices=[(kind.key, kind.title) for kind in seen.scheme.spans],
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": "Tick at least one type."},
            )

    def edit(self, scheme: Scheme) -> Scheme:
        typed = self.cleaned_data
        fields = {name: typed[name] for name in ("key", "title", "definition", "terms")}
        for alias, name in (("from", "sources"), ("to", "targets")):
            # Boxes come in the scheme's order, which is no change.
            before = self.initial.get(name, ())
            fields[alias] = list(before) if set(before) == set(typed[name]) else typed[name]
        return scheme_edits.with_relation_type(scheme, fields | {"except": typed["exceptions"]})
