"""What is said about a report: its labels and its entities."""

from mlcore.annotation.annotation import MODEL, RULES, Annotation
from mlcore.annotation.spans import Span, codes_json, spans_as_json, spans_from_json

__all__ = ["MODEL", "RULES", "Annotation", "Span", "codes_json", "spans_as_json", "spans_from_json"]
