"""FHIR DiagnosticReports: alone, in a Bundle or one a line. An attachment's URL is never fetched."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table, cell_text
from mlcore.records import Edition, Status

# Only what is used is checked, so that another release of FHIR or a vendor's extension does no harm.
_USED = ("status", "identifier", "subject", "issued", "conclusion", "presentedForm")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_STATUSES = {"final": Status.FINAL, "unknown": Status.FINAL}
_STATUSES |= dict.fromkeys(("amended", "corrected", "appended", "modified"), Status.CORRECTED)


def recognises(table: Table) -> bool:
    return "resourceType" in table.columns


def convert(table: Table, source: Source) -> Table:
    return reports.table(source, _rows(table, source), table.unit)


def _rows(table: Table, source: Source) -> Iterator[Row]:
    for number, document in table.rows:
        for place, resource in _resources(document, number):
            try:
                yield place, _report(resource, replace(source, name=table.place(place)))
            except (AttributeError, TypeError):
                raise _invalid(table.place(place), "a field") from None


def _resources(resource: Any, number: int) -> Iterator[Row]:
    """The reports in a resource. Those of a file's first Bundle are numbered by their entries."""
    kind = resource.get("resourceType") if isinstance(resource, dict) else None
    if kind == "DiagnosticReport":
        yield number, resource
    elif kind == "Bundle" and isinstance(entries := resource.get("entry"), list):
        for place, entry in enumerate(entries, 1):
            inner = entry.get("resource") if isinstance(entry, dict) else None
            yield from _resources(inner, place if number == 1 else number)


def _report(resource: Cells, source: Source) -> Cells:
    from fhir.resources.R4B.diagnosticreport import DiagnosticReport
    from pydantic import ValidationError

    used: Cells = {"issued": (resource.get("meta") or {}).get("lastUpdated"), "code": {"text": "report"}}
    used |= {name: resource[name] for name in _USED if resource.get(name)}
    try:
        report: Any = DiagnosticReport.model_validate(used)
    except ValidationError as error:
        raise _invalid(source.name, f"'{'.'.join(map(str, error.errors()[0]['loc']))}'") from None
    # The library passes over what is not base64, and would make nonsense of a plain text.
    if not all(_BASE64.fullmatch(form.get("data") or "") for form in used.get("presentedForm", [])):
        raise _invalid(source.name, "the data of an attachment")
    if report.status in ("cancelled", "entered-in-error"):
        edition = Edition.cancellation(report.issued)
    else:
        edition = Edition.of(_STATUSES.get(report.status, Status.PRELIMINARY), report.issued)
    time = resource.get("effectiveDateTime") or (resource.get("effectivePeriod") or {}).get("start")
    day = re.match(r"\d{4}-\d\d-\d\d", time or "")
    return reports.report(
        edition,
        id=_identifier(report.identifier or []) or cell_text(resource.get("id")),
        text=_plain_text(report.presentedForm or [], source) or report.conclusion or "",
        patient=_patient(report.subject),
        date=day[0] if day else "",
    )


def _invalid(place: str, field: str) -> Refusal:
    return Refusal(f"{place}: {field} of this DiagnosticReport is not valid FHIR. Correct or remove it.")


def _identifier(identifiers: list[Any]) -> str:
    """The accession number if one is marked so, or else the first."""
    valued = [it for it in identifiers if it.value]
    marked = [
        it for it in valued if it.type and any(coding.code == "ACSN" for coding in it.type.coding or [])
    ]
    return next((str(it.value) for it in marked + valued), "")


def _plain_text(attachments: list[Any], source: Source) -> str:
    for attachment in attachments:
        kind = Message()
        kind["Content-Type"] = attachment.contentType or "application/octet-stream"
        if kind.get_content_type() == "text/plain" and attachment.data:
            options = replace(
                source.options, encoding=source.options.encoding or kind.get_content_charset("")
            )
            return replace(source, content=attachment.data, options=options).text
    return ""


def _patient(subject: Any) -> str:
    if subject and subject.reference and not subject.reference.startswith("#"):
        return str(re.sub(r"^(.*/)?Patient/|^urn:uuid:|/_history/.*", "", subject.reference))
    return str(subject.identifier.value or "") if subject and subject.identifier else ""
