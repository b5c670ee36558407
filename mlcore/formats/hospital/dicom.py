"""DICOM structured reports. A file holds one."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import fold
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.formats.tally import LeftOut
from mlcore.records import Edition, Status

# Basic Text, Enhanced and Comprehensive SR. The other kinds hold doses, key images and the like.
_REPORT_CLASSES = {f"1.2.840.10008.5.1.4.1.1.88.{kind}" for kind in (11, 22, 33, 34)}
# Such items name the observer, the institution or the language.
_CONTEXT = {"HAS OBS CONTEXT", "HAS ACQ CONTEXT", "HAS CONCEPT MOD"}
# Inside a section, such names of items say nothing that its heading does not.
_GENERIC_NAMES = {"", "finding", "text", "comment", "description", "observation"}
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
            document = pydicom.dcmread(io.BytesIO(source.data), stop_before_pixels=True, force=True)
            _check_whole(document)
            rows = [(1, _report(document))] if document.get("SOPClassUID") in _REPORT_CLASSES else []
    except (InvalidDicomError, BytesLengthException, *_FAULTS):
        raise Refusal(f"{source.name} is no DICOM file, or it is cut off. Export it again.") from None
    if not rows:
        source.remarks.append(f"{source.name} is passed over: it is DICOM, but no structured report.")
        source.tally.leave_out(LeftOut.NO_REPORT, source.name)
    return [reports.table(source, rows, "")] if rows else []


def _check_whole(document: Any) -> None:
    """The library reads a file that was cut off as far as it goes, and is told to do without a preamble."""
    if "SOPClassUID" not in document and "MediaStorageSOPClassUID" not in document.file_meta:
        raise EOFError
    for element in document.elements():
        if element.is_raw and element.length not in (len(element.value or b""), _UNDEFINED_LENGTH):
            raise EOFError


def _report(document: Any) -> Cells:
    requests = [document, *document.get("ReferencedRequestSequence", [])]
    accessions = (_value(request, "AccessionNumber") for request in requests)
    return reports.report(
        _edition(document),
        id=next(filter(None, accessions), _value(document, "SOPInstanceUID")),
        text="\n".join(_lines(document)),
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
        or _value(document, "VerificationFlag") == "UNVERIFIED"
    ):
        return Edition.of(Status.PRELIMINARY, issued)
    return Edition.of(
        Status.CORRECTED if document.get("PredecessorDocumentsSequence") else Status.FINAL, issued
    )


def _lines(container: Any, heading: str | None = None) -> Iterator[str]:
    """The content as a reader would see it, with each section under its name. The root has no `heading`."""
    flows = _value(container, "ContinuityOfContent") == "CONTINUOUS"
    line: list[str] = []
    named = fold(heading or "")
    for item in container.get("ContentSequence", []):
        if _value(item, "RelationshipType") in _CONTEXT:
            continue
        name, words = _meaning(item, "ConceptNameCodeSequence").rstrip(": "), _words(item)
        is_section = _value(item, "ValueType") == "CONTAINER"
        inner = list(_lines(item, name if is_section else heading or name))
        is_new = fold(name) not in (named, named.removesuffix("s")) and not fold(words).startswith(fold(name))
        is_captioned = is_new and (heading is None or (not flows and fold(name) not in _GENERIC_NAMES))
        if line and (is_section or is_captioned or not flows):
            yield " ".join(line)
            line = []
        if words:
            line.append(f"{name}: {words}" if is_captioned else words)
            named = fold(name) if heading is None else named
        if is_section and inner:
            yield from [f"{name}:", *inner] if name else inner
            named = fold(heading or "")
        elif inner:
            line = ["\n".join([" ".join(line), *inner]).strip()] if not flows else [*line, *inner]
    if line:
        yield " ".join(line)


def _words(item: Any) -> str:
    """An item's text, code or measurement, with what modifies it: a modifier may deny a finding."""
    words = _value(item, "TextValue") or _meaning(item, "ConceptCodeSequence")
    for measured in item.get("MeasuredValueSequence") or []:
        units = [_value(unit, "CodeValue") for unit in measured.get("MeasurementUnitsCodeSequence") or []]
        words = " ".join([str(measured.get("NumericValue", "")), *(unit for unit in units if unit != "1")])
    modifiers = [
        _words(inner)
        for inner in item.get("ContentSequence", [])
        if _value(inner, "RelationshipType") == "HAS CONCEPT MOD"
    ]
    return f"{words}: {', '.join(filter(None, modifiers))}" if words and any(modifiers) else words


def _meaning(item: Any, keyword: str) -> str:
    return next((_value(code, "CodeMeaning") for code in item.get(keyword) or []), "")


def _value(dataset: Any, keyword: str) -> str:
    return str(dataset.get(keyword) or "").strip()
