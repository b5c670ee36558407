from .joining import Joined, join_files, named
from .labelling import by_state, label_with_model, label_with_rules, prediction_json

__all__ = [
    "Joined",
    "by_state",
    "join_files",
    "label_with_model",
    "label_with_rules",
    "named",
    "prediction_json",
]
