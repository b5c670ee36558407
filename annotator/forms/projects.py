from django import forms

from annotator.forms.scheme import language_choices
from annotator.models import Role
from annotator.services.project.projects import MOST_READERS
from mlcore.scheme import BLANK, Scheme, blank_scheme, builtin_names, load_scheme, parse_scheme


class ProjectForm(forms.Form):
    name = forms.CharField(
        max_length=60, help_text="Letters, digits, - and _. It becomes part of the address."
    )
    builtin = forms.ChoiceField(
        label="Scheme",
        choices=lambda: [*((name, name) for name in builtin_names()), (BLANK, "Blank: your own labels")],
        initial="chest-xray-en",
        help_text="The labels to ask about: a built-in set, or your own. You can edit them afterwards.",
    )
    labels = forms.CharField(
        label="Your labels",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="For the blank scheme, one a line. Each starts with its title as its only term.",
    )
    language = forms.ChoiceField(
        label="Language of the reports", required=False, choices=language_choices, initial="en"
    )
    file = forms.FileField(
        label="Or a scheme file",
        required=False,
        widget=forms.FileInput({"accept": ".yaml,.yml"}),
        help_text="A YAML file. It takes the place of the choice above.",
    )
    evaluation_size = forms.IntegerField(
        label="Evaluation set",
        required=False,
        min_value=0,
        help_text="Reports set aside at random and read blind. Empty: 300, or a tenth of a smaller archive.",
    )
    readers = forms.IntegerField(
        label="Readers for each report", initial=1, min_value=1, max_value=MOST_READERS
    )

    def scheme(self) -> Scheme:
        if file := self.cleaned_data["file"]:
            return parse_scheme(file.read(), file.name)
        typed = self.cleaned_data
        if typed["builtin"] == BLANK:
            return blank_scheme(typed["name"], typed["language"] or "en", typed["labels"].splitlines())
        return load_scheme(typed["builtin"])


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(choices=Role, required=False)


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, help_text="A new name makes a new account.")
    roles = forms.MultipleChoiceField(
        choices=Role, initial=[Role.READER], widget=forms.CheckboxSelectMultiple
    )


class SettingsForm(forms.Form):
    readers_per_report = forms.IntegerField(
        label="Readers for each report",
        min_value=1,
        max_value=MOST_READERS,
        help_text="They read independently. If they differ, an adjudicator decides.",
    )
    overlap_percent = forms.IntegerField(
        label="Share of reports with that many readers (%)",
        min_value=0,
        max_value=100,
        help_text="The others get one reader.",
    )
    hidden_percent = forms.IntegerField(
        label="Share of a round read without suggestions (%)",
        min_value=0,
        max_value=100,
        help_text="Chosen at random, to show how far suggestions sway the readers.",
    )
    auto_round_every = forms.IntegerField(
        label="Start a round after this many reports are read",
        min_value=0,
        max_value=1_000_000,
        help_text="With the last round's settings. 0: only when an admin launches one.",
    )


class TokenForm(forms.Form):
    purpose = forms.CharField(label="What it is for", max_length=100)
