"""A terminology: codes with their titles, read from a CSV file and searched by code or words."""

from mlcore.terminology.concepts import Concept, Terminology
from mlcore.terminology.files import read_terminology, write_terminology
