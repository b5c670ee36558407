"""DICOM structured reports. A file holds one."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.records import Edition, Status

# Basic Text, Enhanced and Comprehensive SR. The other kinds hold doses, key images and the like.
_REPORT_CLASSES = {f"1.2.840.10008.5.1.4.1.1.88.{kind}" for kind in (11, 22, 33, 34)}
# Such items name the observer, the institution or the language.
_CONTEXT = {"HAS OBS CONTEXT", "HAS ACQ CONTEXT", "HAS CONCEPT MOD"}
_UNDEFINED_LENGTH = 0xFFFFFFFF
_FAULTS = (OSError, EOFError, ValueError, LookupError, TypeError, RuntimeError, struct.error, zlib.error)


def recognises(source: Source) -> bool:
    return source.head[128:132] == b"DICM"


def read(source: Source) -> list[Table]:
    import pydicom
    from pydicom.errors import BytesLengthException, InvalidDicomError

    try:
        # Its warnings quote the values that they are about.
        with pydicom.config.disable_value_validation(), warnings.catch_warnings(action="ignore"):
            document = pydicom.dcmread(io.BytesIO(source.data), stop_before_pixels=True)
            _check_whole(document)
            rows = [(1, _report(document))] if document.get("SOPClassUID") in _REPORT_CLASSES else []
    except (InvalidDicomError, BytesLengthException, *_FAULTS):
        raise Refusal(f"{source.name} is no DICOM file, or it is cut off. Export it again.") from None
    if not rows:
        source.remarks.append(f"{source.name} is passed over: it is DICOM, but no structured report.")
    return [reports.table(source, rows, "")] if rows else []


def _check_whole(document: Any) -> None:
    """The library reads a file that was cut off as far as it goes."""
    for element in document.elements():
        if element.is_raw and element.length not in (len(element.value or b""), _UNDEFINED_LENGTH):
            raise EOFError


def _report(document: Any) -> Cells:
    requests = [document, *document.get("ReferencedRequestSequence", [])]
    accessions = (_value(request, "AccessionNumber") for request in requests)
    return reports.report(
        _edition(document),
        id=next(filter(None, accessions), _value(document, "SOPInstanceUID")),
        text="\n".join(_texts(document)),
        site=_value(document, "InstitutionName"),
        patient=_value(document, "PatientID"),
        date=_value(document, "StudyDate") or _value(document, "ContentDate"),
    )


def _edition(document: Any) -> Edition:
    from pydicom.valuerep import DT

    day = _value(document, "ContentDate")
    issued = DT(day + _value(document, "ContentTime").replace(":", "")) if day.isdigit() else None
    if (
        _value(document, "PreliminaryFlag") == "PRELIMINARY"
        or _value(document, "CompletionFlag") == "PARTIAL"
    ):
        return Edition.of(Status.PRELIMINARY, issued)
    return Edition.of(
        Status.CORRECTED if document.get("PredecessorDocumentsSequence") else Status.FINAL, issued
    )


def _texts(container: Any) -> Iterator[str]:
    for item in container.get("ContentSequence", []):
        if _value(item, "RelationshipType") not in _CONTEXT:
            if text := _value(item, "TextValue"):
                yield text
            yield from _texts(item)


def _value(dataset: Any, keyword: str) -> str:
    return str(dataset.get(keyword) or "").strip()
