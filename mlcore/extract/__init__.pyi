from .baseline import baseline_markings as baseline_markings
from .baseline import beside_the_rules as beside_the_rules
from .gazetteer.gazetteer import load_gazetteer as load_gazetteer
from .model import baseline_spans as baseline_spans
from .model import train_span_model as train_span_model
