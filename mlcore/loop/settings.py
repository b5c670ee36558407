"""What an admin chooses for a round. Light enough for the web process to import."""

import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from mlcore.classify.config import (
    ARCHITECTURES,
    GAN,
    RECIPES,
    LinearConfig,
    TrainingConfig,
    TransformerConfig,
)
from mlcore.errors import Refusal
from mlcore.extract.tagger import BilstmConfig, TransformerTaggerConfig
from mlcore.link.config import BiEncoderConfig
from mlcore.sampling.config import STRATEGIES, SamplingConfig
from mlcore.scheme import Scheme
from mlcore.voters.config import ModelConfig

__all__ = ["ARCHITECTURES", "LEARNERS", "MOST_SEED", "RECIPES", "STRATEGIES", "RoundSettings", "full_path"]

Config = TypeVar("Config")


class _Parts(NamedTuple):
    """The configs of what a learner's name stands for."""

    labels: type[Any]
    tagger: type[Any] | None = None
    linker: type[Any] | None = None


_PARTS = {
    "linear": _Parts(LinearConfig),
    "transformer": _Parts(TransformerConfig, TransformerTaggerConfig, BiEncoderConfig),
    "bilstm-crf": _Parts(LinearConfig, BilstmConfig, BiEncoderConfig),
}
# The first is the default.
LEARNERS = tuple(_PARTS)
_CHOICES = {"strategy": STRATEGIES, "learner": LEARNERS, "recipe": RECIPES, "architecture": ARCHITECTURES}
MOST_SEED = 2**32 - 1


@dataclass(frozen=True)
class RoundSettings:
    """Every option of a round, by keyword. Each goes to the configs that have a field of its name.

    >>> RoundSettings(size=100, learner="transformer", adapt=True).size
    100
    """

    size: int = 50
    strategy: str = STRATEGIES[0]
    learner: str = LEARNERS[0]
    encoder: str = ""
    recipe: str = RECIPES[0]
    ensemble: bool = False
    seed: int = 0
    architecture: str = ARCHITECTURES[0]
    adapt: bool = False
    focal_loss: bool = False
    whole_documents: bool = False
    trials: int = 0
    vectors: str = ""
    transfer: str = ""

    def __post_init__(self) -> None:
        for name, known in _CHOICES.items():
            if (value := getattr(self, name)) not in known:
                raise Refusal(f"There is no {name} '{value}'. Use one of: {', '.join(known)}.")
        if self.recipe == GAN and _PARTS[self.learner].labels is not TransformerConfig:
            raise Refusal(
                f"The recipe {GAN} (GAN-BERT) trains a transformer, and the learner is {self.learner}. "
                "Choose the learner transformer, or another recipe."
            )
        if self.size < 0:
            raise Refusal(f"A round cannot queue {self.size} reports. Give a size of 0 or more.")
        if self.trials < 0:
            raise Refusal(f"A search cannot have {self.trials} trials. Give 0 for no search, or more.")
        if not 0 <= self.seed <= MOST_SEED:
            raise Refusal(f"The seed {self.seed} is out of range. Give one from 0 to {MOST_SEED}.")

    @property
    def sampling(self) -> SamplingConfig:
        return self._as(SamplingConfig)

    def model(self, scheme: Scheme) -> ModelConfig:
        """Refuses a tagger, and its options, where there is nothing to tag."""
        parts = _PARTS[self.learner]
        if not scheme.spans:
            cause = f"is for entities, and the scheme '{scheme.name}' has no 'spans'"
            if parts.tagger and parts.labels is LinearConfig:
                raise Refusal(
                    f"The learner {self.learner} {cause}. Use linear or transformer, or add span types."
                )
            for name in filter(self._is_set, self.foreign_options(scheme)):
                raise Refusal(f"The option {_option(name)} {cause}. Leave it out, or add span types.")
        return ModelConfig(
            self._as(parts.labels if scheme.classified.labels else LinearConfig),
            self._as(TrainingConfig),
            self._as(parts.tagger) if parts.tagger else None,
            self._as(parts.linker) if parts.linker else None,
        )

    @staticmethod
    def foreign_options(scheme: Scheme) -> list[str]:
        """The options that no learner has a use for under this scheme."""
        usable = {name for parts in _PARTS.values() for name in _options_under(scheme, parts)}
        return [field.name for field in fields(RoundSettings) if field.name not in usable]

    def idle_options(self, scheme: Scheme) -> list[str]:
        """A sentence for each option that is set and will have no effect."""
        used, sentences = _options_under(scheme, _PARTS[self.learner]), []
        for name in (it.name for it in fields(self) if it.name not in used and self._is_set(it.name)):
            learner = next((it for it in _PARTS if name in _options_under(scheme, _PARTS[it])), None)
            cause = f"it is for --learner {learner}, and the learner is {self.learner}"
            sentences.append(
                f"{_option(name)} has no effect: "
                f"{cause if learner else 'it is for report labels, and the scheme has none'}."
            )
        return sentences

    def with_full_paths(self) -> Self:
        """As a worker needs them, which may have started in another folder."""
        return replace(self, vectors=full_path(self.vectors), transfer=full_path(self.transfer))

    def _as(self, config: type[Config]) -> Config:
        return config(**{name: getattr(self, name) for name in _options(config)})

    def _is_set(self, name: str) -> bool:
        return bool(getattr(self, name) != getattr(RoundSettings, name))


def full_path(name: str) -> str:
    """The absolute path of a file that an option names. Refuses one that is not there."""
    # Path.is_file would raise on a name that is too long, or in a folder that may not be read.
    if name and not os.path.isfile(name):  # noqa: PTH113
        raise Refusal(f"There is no file '{name}'. Check the path.")
    return name and str(Path(name).resolve())


def _options(config: type[Any] | None) -> list[str]:
    return [field.name for field in fields(config)] if config else []


def _options_under(scheme: Scheme, parts: _Parts) -> set[str]:
    configs = [
        SamplingConfig,
        TrainingConfig if scheme.classified.labels else None,
        parts.labels if scheme.classified.labels else None,
        parts.tagger if scheme.spans else None,
        parts.linker if any(kind.codes for kind in scheme.spans) else None,
    ]
    return {"learner", *(name for config in configs for name in _options(config))}


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
