"""Scores labels against gold, with intervals. It needs numpy alone, so the web process may import it."""

from mlcore.evaluation.intervals import Estimate, Figure
from mlcore.evaluation.sample import Sample
from mlcore.evaluation.scores import Evaluation, evaluate

__all__ = ["Estimate", "Evaluation", "Figure", "Sample", "evaluate"]
