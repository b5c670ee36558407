from dataclasses import dataclass, field

from mlcore.learners.config import LearnerConfig, LinearConfig, TrainingConfig
from mlcore.spans.linking.config import BiEncoderConfig
from mlcore.spans.taggers.config import TaggerConfig


@dataclass(frozen=True)
class ModelConfig:
    """The parts of a model. Without a tagger and a linker, the gazetteer finds entities and codes alone."""

    learner: LearnerConfig = field(default_factory=LinearConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)
    tagger: TaggerConfig | None = None
    linker: BiEncoderConfig | None = None
