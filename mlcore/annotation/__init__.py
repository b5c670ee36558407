"""What is said about a report: its labels and its entities."""

from mlcore.annotation.annotation import MODEL, RULES, Annotation
from mlcore.annotation.diff import Diff
from mlcore.annotation.encoding import ABSTAINS, NOT_ASSESSED
from mlcore.annotation.merge import Statement, combine
from mlcore.annotation.spans import Entity, Span, check_spans, codes_json

__all__ = [
    "ABSTAINS",
    "MODEL",
    "NOT_ASSESSED",
    "RULES",
    "Annotation",
    "Diff",
    "Entity",
    "Span",
    "Statement",
    "check_spans",
    "codes_json",
    "combine",
]
