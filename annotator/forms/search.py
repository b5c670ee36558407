from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q

from annotator.models import GoldSource, Project
from annotator.selectors import conditions, search
from annotator.selectors.cohorts import criteria
from annotator.selectors.columns.reports import Columns
from mlcore.errors import Refusal
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Quantity

SOURCES = [
    ("", "Any"),
    (conditions.GOLD, "Gold"),
    *((source.value, f"Gold by {source.value}") for source in GoldSource),
    (conditions.NO_GOLD, "No gold yet"),
    (conditions.AUTOMATIC, "Automatic label"),
    (conditions.MODEL, "Model"),
    (conditions.RULES, "Rules"),
]


class RangeEndField(forms.CharField):
    """One end of a range, in the quantity's unit or with a unit of its own."""

    def __init__(self, quantity: Quantity, label: str) -> None:
        super().__init__(
            required=False, max_length=60, label=f"{label} ({quantity.unit})".removesuffix(" ()")
        )
        self.quantity = quantity

    def clean(self, value: Any) -> float | None:
        typed = super().clean(value)
        try:
            return self.quantity.number(typed) if typed else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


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
    unfamiliar = forms.ChoiceField(
        label="To the model",
        required=False,
        choices=[("", "Either"), ("yes", "Unfamiliar"), ("no", "Familiar")],
    )
    excluded = forms.ChoiceField(
        required=False, choices=[("", "Left out"), ("yes", "Only these"), ("either", "Shown too")]
    )
    batch = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)
    criteria = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.scheme = scheme = project.scheme
        self.reports = Columns(project, with_excluded=True)
        sites = search.sites(self.reports)
        has_read = Exists(project.readings.filter(reader=OuterRef("pk")))
        readers = User.objects.filter(
            has_read | Q(pk__in=project.members.filter(is_reader=True).values("user"))
        )
        states = [PRESENT, UNCERTAIN, ABSENT, UNMENTIONED]
        states += [state for label in scheme.tree for state in label.states]
        self._offer("label", "Any", {label.key: label.title for label in scheme.tree})
        self._offer(
            "state", "Present or uncertain", {state: state for state in [*states, conditions.NOT_ASSESSED]}
        )
        self._offer("site", "Any", {site: site for site in sites})
        self._offer(
            "reader", "Anyone", {user.username: user.username for user in readers.order_by("username")}
        )
        # The fields for details and numbers, each with the labels that have it.
        self._limits: dict[str, list[str]] = {}
        self._offer_limits()

    def _offer_limits(self) -> None:
        scheme = self.scheme
        offered = {label.key: conditions.details_under(scheme, label.key) for label in scheme.tree}
        for key in dict.fromkeys(it for details in offered.values() for it in details):
            detail, labels = scheme.detail_types[key], [it for it in offered if key in offered[it]]
            if detail.is_number:
                self._offer_range(detail, detail.title, labels, key)
            else:
                options = {"": "Any"} | {it: detail.shown({key: it}) for it in detail.options}
                field = forms.ChoiceField(required=False, label=detail.title, choices=options)
                self._add_limit(search.limit_name("option", key), field, labels)
        if scheme.numbers:
            chosen = scheme.numbers.get(self.data.get("label", ""))
            self._offer_range(
                chosen if isinstance(chosen, Quantity) else Quantity(), "Value", [*scheme.numbers]
            )

    def _offer_range(self, quantity: Quantity, title: str, labels: list[str], detail: str = "") -> None:
        for part in ("least", "most"):
            field = RangeEndField(quantity, f"{title}, at {part}")
            self._add_limit(search.limit_name(part, detail), field, labels)

    def _add_limit(self, name: str, field: forms.Field, labels: list[str]) -> None:
        field.widget.attrs["data-labels"] = " ".join(labels)
        self.fields[name], self._limits[name] = field, labels

    def _offer(self, name: str, blank: str, choices: dict[str, str]) -> None:
        self.fields[name] = forms.ChoiceField(required=False, choices={"": blank} | choices)

    def clean(self) -> None:
        try:
            if text := self.cleaned_data.get("criteria"):
                criteria.read(criteria.from_text(text), self.scheme)
        except Refusal as refusal:
            self.add_error(None, str(refusal))
        key, state = self.cleaned_data.get("label", ""), self.cleaned_data.get("state")
        label = self.scheme.by_key.get(key)
        if state and label is None:
            self.add_error("label", "Choose the label that has this state.")
        elif state and label and state not in (*label.states, conditions.NOT_ASSESSED):
            kinds = f"one of: {', '.join(label.states)}" if label.states else "a number, which has no state"
            self.add_error("state", f"{label.title} is {kinds}.")
        for name, value in self._given_limits().items():
            most = (
                self.cleaned_data.get(name.replace("least", "most", 1)) if name.startswith("least") else None
            )
            if key not in self._limits[name]:
                self.add_error("label", f"Choose a label that has “{self.fields[name].label}”.")
            elif state not in (None, "", PRESENT, UNCERTAIN):
                self.add_error(name, "Only what is present or uncertain has this. Choose another state.")
            elif most is not None and value > most:
                self.add_error(name, "This is above the other end of the range. Swap the two.")

    def _given_limits(self) -> dict[str, Any]:
        return {name: it for name in self._limits if (it := self.cleaned_data.get(name)) not in (None, "")}

    def query(self) -> search.Query:
        plain = {name: value for name, value in self.cleaned_data.items() if name not in self._limits}
        return search.Query(**plain, limits=self._given_limits())
