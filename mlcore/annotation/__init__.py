"""What is said about a report: its labels and its entities."""

from mlcore.annotation.annotation import MODEL, RULES, Annotation
from mlcore.annotation.encoding import ABSTAINS, NOT_ASSESSED
from mlcore.annotation.spans import Entity, Span, codes_json, spans_as_json, spans_from_json

__all__ = [
    "ABSTAINS",
    "MODEL",
    "NOT_ASSESSED",
    "RULES",
    "Annotation",
    "Entity",
    "Span",
    "codes_json",
    "spans_as_json",
    "spans_from_json",
]
