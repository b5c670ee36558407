"""A terminology: codes with their titles, read from a CSV file and searched by code or words."""

from mlcore.spans.terminology.concepts import Concept
from mlcore.spans.terminology.files import read_terminology, write_terminology
from mlcore.spans.terminology.lookup import Terminology

__all__ = ["Concept", "Terminology", "read_terminology", "write_terminology"]
