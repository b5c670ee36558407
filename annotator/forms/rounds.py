"""Forms that launch a round, enlarge the evaluation set, or hold a site out."""

from collections.abc import Sequence
from typing import Any

from django import forms

from annotator.selectors.provenance import TITLES
from mlcore.errors import Refusal
from mlcore.llm import Server
from mlcore.loop import ARCHITECTURES, LEARNERS, MOST_SEED, RECIPES, STRATEGIES, RoundSettings, full_path
from mlcore.scheme import Scheme


def _choices(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, TITLES.get(name, name)) for name in names]


class _WorkerFile(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return full_path(super().clean(value))
        except Refusal:
            raise forms.ValidationError("There is no file at this path on the server. Check it.") from None


class RoundForm(forms.Form):
    BASIC = ("size", "learner", "strategy", "llm")
    WITHOUT_TRAINING = frozenset({"size", "strategy", "seed", "llm"})

    size = forms.IntegerField(label="Reports to queue", min_value=0)
    learner = forms.ChoiceField(choices=_choices(LEARNERS))
    strategy = forms.ChoiceField(label="Pick them by", choices=_choices(STRATEGIES))
    recipe = forms.ChoiceField(label="Train on", choices=_choices(RECIPES))
    encoder = forms.CharField(
        required=False,
        help_text="For the transformer: a Hugging Face name, or a folder on the worker. "
        "Empty: the default for the scheme's language.",
    )
    architecture = forms.ChoiceField(label="The transformer reads", choices=_choices(ARCHITECTURES))
    seed = forms.IntegerField(min_value=0, max_value=MOST_SEED)
    trials = forms.IntegerField(
        label="Search trials",
        min_value=0,
        required=False,
        help_text="For the transformer. Each trial trains once more, to find better settings.",
    )
    vectors = _WorkerFile(
        label="Word vectors", required=False, help_text="For BiLSTM-CRF: the path of a file on the server."
    )
    transfer = _WorkerFile(
        label="Negation cues to learn first",
        required=False,
        help_text="For BiLSTM-CRF: the path of a file of records on the server.",
    )
    ensemble = forms.BooleanField(label="Majority vote of five models", required=False)
    adapt = forms.BooleanField(label="Adapt the transformer to these reports first", required=False)
    focal_loss = forms.BooleanField(label="Focal loss, for the transformer", required=False)
    whole_documents = forms.BooleanField(label="Whole reports first, for the transformer", required=False)

    def __init__(
        self, *args: Any, scheme: Scheme, pinned: bool = False, server: Server | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        if not scheme.spans:
            self.fields["learner"] = forms.ChoiceField(
                choices=_choices([name for name in LEARNERS if name != "bilstm-crf"])
            )
        for name in RoundSettings.foreign_options(scheme):
            del self.fields[name]
        if server and scheme.labels:
            self.fields["llm"] = forms.IntegerField(
                label="Language model: reports to ask",
                required=False,
                min_value=0,
                help_text=f"Their text goes to {server.model} at {server.host}. "
                "Empty: none. Its stored answers vote anyway.",
            )
        # Still sent, so that the first round after unpinning starts from them.
        for name in self.fields.keys() - self.WITHOUT_TRAINING if pinned else ():
            self.fields[name].widget = forms.HiddenInput()

    def clean_trials(self) -> int:
        return self.cleaned_data["trials"] or 0


class EnlargementForm(forms.Form):
    count = forms.IntegerField(label="Reports to add", min_value=1, max_value=10_000, initial=100)
    stratified = forms.BooleanField(
        label="Favour rare findings",
        required=False,
        initial=True,
        help_text="This narrows the rare labels' intervals and that of macro F1. For micro F1, untick it.",
    )
    from_size = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class HoldOutForm(forms.Form):
    def __init__(self, *args: Any, sites: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["site"] = forms.ChoiceField(
            label="Site to hold out",
            required=False,
            choices=[("", "Each site in turn"), *((site, site) for site in sites)],
        )
