"""Files of reports, read into records and written from them."""

from mlcore.formats import limits
from mlcore.formats.finding_rows import FindingRows
from mlcore.formats.limits import GB, LARGEST_UPLOAD
from mlcore.formats.options import NO_COLUMN, ExportLayout, ReadOptions
from mlcore.formats.patients import PATIENT_KEYS, by_patient
from mlcore.formats.reading import (
    PREVIEW_ROWS,
    Preview,
    collect,
    placed_records,
    preview,
    previews,
    read_annotations,
    read_labels,
    read_records,
)
from mlcore.formats.registry import FORMATS, format_named
from mlcore.formats.spool import Spool
from mlcore.formats.tables.delimited import guarded
from mlcore.formats.tables.writing import write_rows
from mlcore.formats.tally import LeftOut, Tally
from mlcore.formats.tools import brat
from mlcore.formats.writers import WRITERS, Writer
from mlcore.formats.writing import record_json, write_jsonl, write_loadable
