from .annotation import MODEL, RULES, Annotation
from .diff import Diff
from .encoding import ABSTAINS, NOT_ASSESSED, Floats, LabelEncoder, Mask, Rows, States
from .merge import Statement, combine
from .spans import Entity, Span, check_spans, codes_json

__all__ = [
    "ABSTAINS",
    "MODEL",
    "NOT_ASSESSED",
    "RULES",
    "Annotation",
    "Diff",
    "Entity",
    "Floats",
    "LabelEncoder",
    "Mask",
    "Rows",
    "Span",
    "Statement",
    "States",
    "check_spans",
    "codes_json",
    "combine",
]
