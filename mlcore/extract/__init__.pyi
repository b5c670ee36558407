from .gazetteer.gazetteer import load_gazetteer
from .model import baseline_spans, train_span_model

__all__ = ["baseline_spans", "load_gazetteer", "train_span_model"]
