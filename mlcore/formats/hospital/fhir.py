"""FHIR DiagnosticReports: alone, in a Bundle or one a line. An attachment's URL is never fetched."""

import re
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from dataclasses import replace
from email.message import Message
from typing import Any
from urllib.parse import parse_qs

from mlcore.errors import Refusal
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table, cell_text
from mlcore.formats.tally import LeftOut
from mlcore.records import Edition, Status

# Only what is used is checked, so that another release of FHIR or a vendor's extension does no harm.
_USED = ("status", "issued", "conclusion")
_TEXT_TYPES = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_STATUSES = {"final": Status.FINAL, "unknown": Status.FINAL}
_STATUSES |= dict.fromkeys(("amended", "corrected", "appended", "modified"), Status.CORRECTED)

# Resources by the references that name them.
Known = MutableMapping[str, Cells]


def recognises(table: Table) -> bool:
    return "resourceType" in table.columns


def convert(table: Table, source: Source) -> Table:
    return reports.table(source, _rows(table, source), table.unit)


def _rows(table: Table, source: Source) -> Iterator[Row]:
    for number, document in table.rows:
        try:
            for place, resource, bundled in _resources(document, number, {}):
                if isinstance(resource, dict) and resource.get("resourceType") == "DiagnosticReport":
                    number = place
                    yield place, _report(resource, bundled, replace(source, name=table.place(place)))
                else:
                    source.tally.leave_out(LeftOut.NO_REPORT, table.place(place))
        except (AttributeError, TypeError, LookupError):
            raise _invalid(table.place(number), "a field") from None


def _resources(resource: Any, number: int, bundled: Known) -> Iterator[tuple[int, Any, Known]]:
    """Each resource with those of its Bundle. A file's first Bundle numbers them by its entries."""
    if not isinstance(resource, dict) or resource.get("resourceType") != "Bundle":
        yield number, resource, bundled
        return
    entries = [entry if isinstance(entry, dict) else {} for entry in resource.get("entry") or []]
    bundled = {
        name: inner
        for entry in entries
        if isinstance(inner := entry.get("resource"), dict)
        for name in (entry.get("fullUrl"), f"{inner.get('resourceType')}/{inner.get('id')}")
        if name
    }
    for place, entry in enumerate(entries, 1):
        yield from _resources(entry.get("resource"), place if number == 1 else number, bundled)


def _report(resource: Cells, bundled: Known, source: Source) -> Cells:
    from fhir.resources.R4B.diagnosticreport import DiagnosticReport
    from pydantic import ValidationError

    known = ChainMap({f"#{it.get('id')}": it for it in resource.get("contained") or []}, bundled)
    used: Cells = {"issued": (resource.get("meta") or {}).get("lastUpdated"), "code": {"text": "report"}}
    used |= {name: resource[name] for name in _USED if resource.get(name)}
    if isinstance(used.get("status"), str):
        used["status"] = used["status"].strip().lower()
    used["presentedForm"] = list(_attachments(resource, known, source))
    try:
        report: Any = DiagnosticReport.model_validate(used)
    except ValidationError as error:
        raise _invalid(source.name, f"'{'.'.join(map(str, error.errors()[0]['loc']))}'") from None
    # The library passes over what is not base64, and would make nonsense of a plain text.
    if not all(_BASE64.fullmatch(form["data"]) for form in used["presentedForm"]):
        raise _invalid(source.name, "the data of an attachment")
    if report.status in ("cancelled", "entered-in-error"):
        edition = Edition.cancellation(report.issued)
    else:
        edition = Edition.of(_STATUSES.get(report.status, Status.PRELIMINARY), report.issued)
    time = resource.get("effectiveDateTime") or (resource.get("effectivePeriod") or {}).get("start")
    day = re.match(r"\d{4}-\d\d-\d\d", time or "")
    return reports.report(
        edition,
        id=_identifier(resource, "ACSN") or cell_text(resource.get("id")),
        text=_presented(report.presentedForm or [], source) or report.conclusion or _results(resource, known),
        patient=_patient(resource.get("subject") or {}, known),
        date=day[0] if day else "",
    )


def _invalid(place: str, field: str) -> Refusal:
    return Refusal(f"{place}: {field} of this DiagnosticReport is not valid FHIR. Correct or remove it.")


def _identifier(resource: Cells, kind: str) -> str:
    """The identifier that is marked as of that kind, or else the first."""
    valued = [it for it in resource.get("identifier") or [] if it.get("value")]
    marked = [
        it
        for it in valued
        if any(code.get("code") == kind for code in (it.get("type") or {}).get("coding") or [])
    ]
    return next((cell_text(it["value"]) for it in marked + valued), "")


def _named(reference: str, known: Known) -> Cells:
    """The contained or bundled resource that a reference names, if the file has it."""
    relative = "/".join(reference.partition("/_history/")[0].split("/")[-2:])
    return known.get(reference) or known.get(relative) or {}


def _attachments(resource: Cells, known: Known, source: Source) -> Iterator[Cells]:
    """Those that are text and lie in the file, with only the fields that are used."""
    for form in resource.get("presentedForm") or []:
        binary = _named(form.get("url") or "", known)
        kind = form.get("contentType") or binary.get("contentType") or ""
        if kind.partition(";")[0].strip().lower() not in _TEXT_TYPES:
            continue
        if data := form.get("data") or binary.get("data") or binary.get("content"):
            yield {"contentType": kind, "data": data}
        else:
            source.remark_once(
                "Attachments that lie outside the file are not fetched: the conclusion stands in."
            )


def _presented(attachments: list[Any], source: Source) -> str:
    """The plainest form. Markup is taken off later, as for any text."""
    forms = {}
    for attachment in reversed(attachments):
        kind = Message()
        kind["Content-Type"] = attachment.contentType
        forms[kind.get_content_type()] = attachment.data, kind.get_content_charset("")
    for data, charset in (forms[name] for name in _TEXT_TYPES if name in forms):
        options = replace(source.options, encoding=source.options.encoding or charset)
        if (text := replace(source, content=data, options=options).text).strip():
            return text
    return ""


def _results(resource: Cells, known: Known) -> str:
    """For want of a form or a conclusion: the observations in words, and the coded conclusions."""
    observed = [_named(it.get("reference") or "", known) for it in resource.get("result") or []]
    concepts = [it.get("valueCodeableConcept") or {"text": it.get("valueString")} for it in observed]
    names = [(it.get("code") or {}).get("text") for it in observed]
    lines = [
        f"{name}: {_words(it)}" if name and _words(it) else _words(it)
        for name, it in zip(names, concepts, strict=True)
    ]
    return "\n".join(filter(None, [*lines, *map(_words, resource.get("conclusionCode") or [])]))


def _words(concept: Cells) -> str:
    return cell_text(
        concept.get("text") or next((it.get("display") for it in concept.get("coding") or []), "")
    )


def _patient(subject: Cells, known: Known) -> str:
    reference = subject.get("reference") or ""
    stated = cell_text((subject.get("identifier") or {}).get("value"))
    if reference.startswith("#"):
        return stated or _identifier(_named(reference, known), "MR")
    if "?" in reference:
        query = parse_qs(reference.partition("?")[2])
        return stated or (query.get("identifier") or query.get("_id") or [""])[0].rpartition("|")[2]
    # Such an address lasts for one Bundle only, so the next would make another patient of the same one.
    if reference.startswith("urn:") and (patient := _named(reference, known)):
        reference = cell_text(patient.get("id")) or _identifier(patient, "MR") or reference
    return re.sub(r"^(.*/)?Patient/|^urn:uuid:|/_history/.*", "", reference) or stated
