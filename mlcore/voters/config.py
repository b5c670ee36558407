"""What a model is made of. Light enough for the web process to import."""

from dataclasses import dataclass, field

from mlcore.classify.config import LearnerConfig, LinearConfig, TrainingConfig
from mlcore.extract.tagger import TaggerConfig
from mlcore.link.config import BiEncoderConfig


@dataclass(frozen=True)
class ModelConfig:
    """The parts of a model. The tagger and the linker are neural, and add to what is learned without them."""

    learner: LearnerConfig = field(default_factory=LinearConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)
    tagger: TaggerConfig | None = None
    linker: BiEncoderConfig | None = None
