"""What an admin chooses for a round. Light enough for the web process to import."""

from dataclasses import dataclass

from mlcore.errors import Refusal

# The first of each is the default.
STRATEGIES = ("mammobert", "entropy", "margin", "random")
LEARNERS = ("linear", "transformer", "bilstm-crf")
RECIPES = ("rules-then-gold", "gold-then-auto", "gold", "rules")
ARCHITECTURES = ("sentences", "report")

MOST_SEED = 2**32 - 1


@dataclass(frozen=True)
class RoundSettings:
    size: int = 50
    strategy: str = STRATEGIES[0]
    learner: str = LEARNERS[0]
    # A Hugging Face name or a folder. Empty: the default for the scheme's language.
    encoder: str = ""
    recipe: str = RECIPES[0]
    ensemble: bool = False
    seed: int = 0
    # How the transformer reads: sentence by sentence beside the rules, or the whole report alone.
    architecture: str = ARCHITECTURES[0]
    # Masked-language-model training of the encoder on the project's own reports, before the task.
    adapt: bool = False
    # For the transformer tagger: focal loss, a first pass over whole documents, and Optuna trials.
    focal_loss: bool = False
    whole_documents: bool = False
    trials: int = 0
    # For the bilstm-crf tagger, each a path: word vectors, and records with negation cues to learn first.
    vectors: str = ""
    transfer: str = ""

    def __post_init__(self) -> None:
        named = {
            "strategy": STRATEGIES,
            "learner": LEARNERS,
            "recipe": RECIPES,
            "architecture": ARCHITECTURES,
        }
        for name, known in named.items():
            if (value := getattr(self, name)) not in known:
                raise Refusal(f"There is no {name} '{value}'. Use one of: {', '.join(known)}.")
        if self.size < 0:
            raise Refusal(f"A round cannot queue {self.size} reports. Give a size of 0 or more.")
        if self.trials < 0:
            raise Refusal(f"A search cannot have {self.trials} trials. Give 0 for no search, or more.")
        if not 0 <= self.seed <= MOST_SEED:
            raise Refusal(f"The seed {self.seed} is out of range. Give one from 0 to {MOST_SEED}.")
