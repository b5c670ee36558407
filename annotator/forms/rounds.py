from collections.abc import Sequence

from django import forms

from mlcore.loop.settings import ARCHITECTURES, LEARNERS, MOST_SEED, RECIPES, STRATEGIES

TITLES = {
    "mammobert": "Doubt and disagreement with the rules",
    "entropy": "Highest entropy",
    "margin": "Smallest margin",
    "random": "At random",
    "linear": "Linear: seconds",
    "transformer": "Transformer: minutes",
    "rules-then-gold": "Rule labels, then gold",
    "gold-then-auto": "Gold, then agreed automatic labels",
    "gold": "Gold only",
    "rules": "Rule labels only",
    "sentences": "Sentences, beside the rules",
    "report": "Whole reports",
}


def _choices(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, TITLES.get(name, name)) for name in names]


class RoundForm(forms.Form):
    BASIC = ("size", "learner", "strategy")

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
    ensemble = forms.BooleanField(label="Majority vote of five models", required=False)
