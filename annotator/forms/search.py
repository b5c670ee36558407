from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q

from annotator.models import GoldSource, Project
from annotator.selectors import search
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED

SOURCES = [
    ("", "Any"),
    (search.GOLD, "Gold"),
    *((source.value, f"Gold by {source.value}") for source in GoldSource),
    (search.NO_GOLD, "No gold yet"),
    (search.AUTOMATIC, "Automatic label"),
    (search.MODEL, "Model"),
    (search.RULES, "Rules"),
]


class SearchForm(forms.Form):
    words = forms.CharField(
        label="Words or id",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": 'effusion "left base"'}),
    )
    label = forms.ChoiceField(required=False)
    state = forms.ChoiceField(required=False)
    source = forms.ChoiceField(required=False, choices=SOURCES)
    site = forms.ChoiceField(required=False)
    reader = forms.ChoiceField(required=False)
    queued = forms.ChoiceField(
        required=False, choices=[("", "Either"), ("yes", "Queued"), ("no", "Not queued")]
    )
    excluded = forms.ChoiceField(
        required=False, choices=[("", "Left out"), ("yes", "Only these"), ("either", "Shown too")]
    )
    batch = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.scheme = scheme = project.scheme
        # These three columns are an index, so no text is read.
        places = project.reports.values_list("exclusion", "split", "site").distinct()
        sites = sorted({site for _, _, site in places if site})
        has_read = Exists(project.readings.filter(reader=OuterRef("pk")))
        readers = User.objects.filter(
            has_read | Q(pk__in=project.members.filter(is_reader=True).values("user"))
        )
        states = [PRESENT, UNCERTAIN, ABSENT, UNMENTIONED]
        states += [state for label in scheme.tree for state in label.states]
        self._offer("label", "Any", {label.key: label.title for label in scheme.tree})
        self._offer(
            "state", "Present or uncertain", {state: state for state in [*states, search.NOT_ASSESSED]}
        )
        self._offer("site", "Any", {site: site for site in sites})
        self._offer(
            "reader", "Anyone", {user.username: user.username for user in readers.order_by("username")}
        )

    def _offer(self, name: str, blank: str, choices: dict[str, str]) -> None:
        self.fields[name] = forms.ChoiceField(required=False, choices={"": blank} | choices)

    def clean(self) -> None:
        key, state = self.cleaned_data.get("label", ""), self.cleaned_data.get("state")
        label = self.scheme.by_key.get(key)
        if state and label is None:
            self.add_error("label", "Choose the label that has this state.")
        elif state and label and state not in (*label.states, search.NOT_ASSESSED):
            self.add_error("state", f"{label.title} is one of: {', '.join(label.states)}.")

    def query(self) -> search.Query:
        return search.Query(**self.cleaned_data)
