"""The transformer learner. Importing this package loads torch."""

from mlcore.learners.transformer.learner import TransformerLearner
from mlcore.learners.transformer.scorer import TransformerScorer

__all__ = ["TransformerLearner", "TransformerScorer"]
