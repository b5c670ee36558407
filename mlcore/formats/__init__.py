"""Files of reports, read into records and written from them."""

from mlcore.formats.options import NO_COLUMN, ReadOptions
from mlcore.formats.reading import Preview, preview, read_labels, read_records
from mlcore.formats.registry import FORMATS
from mlcore.formats.writing import record_json, write_jsonl

__all__ = [
    "FORMATS",
    "NO_COLUMN",
    "Preview",
    "ReadOptions",
    "preview",
    "read_labels",
    "read_records",
    "record_json",
    "write_jsonl",
]
