"""How report labels are learned. Light enough for the web process to import."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from mlcore.scheme import Scheme

if TYPE_CHECKING:
    from mlcore.classify.learner import Learner

# The gold, and the unread reports without any labels. Only the transformer can learn from those.
GAN = "gan"
# The first of each is the default.
RECIPES = ("rules-then-gold", "gold-then-auto", "gold", "rules", GAN)
ARCHITECTURES = ("sentences", "report")


@dataclass(frozen=True)
class TrainingConfig:
    """What any learner is taught, and how many of its models are kept."""

    recipe: str = RECIPES[0]
    ensemble: bool = False
    seed: int = 0


class LearnerConfig(Protocol):
    def build(self, scheme: Scheme) -> "Learner":
        """Only this loads the learner's libraries."""


@dataclass(frozen=True)
class LinearConfig:
    """The logistic regression has no options."""

    def build(self, scheme: Scheme) -> "Learner":
        from mlcore.classify.linear.learner import LinearLearner

        return LinearLearner()


@dataclass(frozen=True)
class TransformerConfig:
    # A Hugging Face name or a folder. Empty: the default for the scheme's language.
    encoder: str = ""
    # Sentence by sentence beside the rules, or the whole report alone.
    architecture: str = ARCHITECTURES[0]
    # Masked-language-model training of the encoder on the project's own reports, before the task.
    adapt: bool = False
    recipe: str = RECIPES[0]
    seed: int = 0

    def build(self, scheme: Scheme) -> "Learner":
        from mlcore.classify.transformer.learner import TransformerLearner

        return TransformerLearner(scheme, self)
