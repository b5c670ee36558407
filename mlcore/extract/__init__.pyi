from .gazetteer.gazetteer import load_gazetteer as load_gazetteer
from .model import baseline_spans as baseline_spans
from .model import train_span_model as train_span_model
