"""HL7 v2 result messages (ORU), alone or in a batch. Each OBR segment opens a report."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.decoding import decoded
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table
from mlcore.records import Edition, Status

_OPENING = re.compile(rb"[\s\x0b]*(MSH|FHS|BHS)[^\w\s]{4}")
# The bytes that frame a message on the wire, byte-order marks where files were joined, and a pasted indent.
_FRAMING = re.compile("^(?:[\x0b\x1c\ufeff]|\xef\xbb\xbf|[ \t]+(?=[A-Z][A-Z0-9]{2}\\|))+|[\x1c\x1a\0\r\n]+$")
_SEGMENT = re.compile(r"[A-Z][A-Z0-9]{2}")
_ESCAPE = r"[FSTREHN]|\.(?:br|sp|ce|sk|in|ti|fi|nf) ?[+-]?\d{0,2}|X(?:[0-9A-Fa-f]{2})+"
_LAYOUT = {"H": "", "N": "", ".br": "\n", ".sp": "\n", ".ce": "\n", ".in": "", ".ti": ""}
_STATUSES = {"C": Status.CORRECTED, "M": Status.CORRECTED, "F": Status.FINAL, "": Status.FINAL}


def recognises(source: Source) -> bool:
    return bool(_OPENING.match(source.head[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")))


def read(source: Source) -> Table:
    return reports.table(source, _rows(source), "line")


def _rows(source: Source) -> Iterator[Row]:
    import hl7

    others = 0
    for line, segments in _messages(source):
        try:
            text, encoding = _decoded(segments, source, line)
            message = hl7.parse(text)
            if _value(message[0], 9) in ("ORU", ""):
                yield from ((line, cells) for cells in _reports(message, encoding))
            else:
                others += 1
        except (hl7.HL7Exception, AssertionError, IndexError, ValueError):
            raise Refusal(
                f"{source.name}, line {line}: this HL7 message is broken. Correct or remove it."
            ) from None
    if others:
        source.remarks.append(f"{source.name}: messages passed over for being no results (ORU): {others:,}.")


def _is_one_text(source: Source) -> bool:
    """Whether the whole file has one known encoding. Otherwise each message names its own."""
    return bool(source.options.encoding) or source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _lines(source: Source) -> Iterator[str]:
    if _is_one_text(source):
        yield from source.lines()
    else:
        with source.open() as file:
            yield from io.TextIOWrapper(file, "latin-1", newline="")


def _messages(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each message's segments, with the line on which it starts."""
    first, segments, breaks = 0, list[str](), ""
    for number, line in enumerate(_lines(source), 1):
        line, breaks = _FRAMING.sub("", line), f"{breaks}\n"
        if not line.strip():
            continue
        if line.startswith("MSH") and _OPENING.match(line[:8].encode()):
            if segments:
                yield first, segments
            first, segments = number, [line]
        elif not segments:
            if not line.startswith(("FHS", "BHS", "BTS", "FTS")):
                raise Refusal(
                    f"{source.name}, line {number}: an HL7 message must open with MSH. "
                    "Remove what stands before it, or choose another format."
                )
        elif _SEGMENT.match(line) and line[3:4] == segments[0][3]:
            segments.append(line)
        elif line not in ("BTS", "FTS"):
            # Some senders leave a report's line breaks unescaped.
            segments[-1] += breaks + line
        breaks = ""
    if segments:
        yield first, segments


def _decoded(segments: list[str], source: Source, line: int) -> tuple[str, str]:
    """The message's text, and the encoding of its hex escapes."""
    fields = segments[0].split(segments[0][3])
    named = re.match(r"(?:ISO)?[ _-]?8859[/_-](\d\d?)", fields[17].upper()) if len(fields) > 17 else None
    # Senders on Windows say 8859/1 for its superset.
    code_page = source.options.code_page
    if named and named[1] not in ("0", "12") and int(named[1]) <= 16:
        code_page = "cp1252" if named[1] == "1" else f"iso8859_{int(named[1])}"
    text = "\r".join(segments)
    if not _is_one_text(source):
        options = replace(source.options, code_page=code_page)
        name = f"{source.name}, line {line}: the message"
        text = replace(source, name=name, content=text.encode("latin-1"), options=options).text
    return text, code_page


def _reports(message: Any, encoding: str) -> Iterator[Cells]:
    header, patient = message[0], ""
    orders: list[tuple[Any, str, list[Any]]] = []
    for segment in message:
        kind = str(segment[0])
        if kind == "PID":
            patient = _value(segment, 3) or _value(segment, 2)
        elif kind == "OBR":
            orders.append((segment, patient, []))
        elif kind == "OBX" and orders and _value(segment, 11) not in ("D", "W"):
            orders[-1][2].append(segment)
    for order, patient, results in orders:
        # Beside a report's text, short strings are such things as the study's UID.
        lines = [it for it in results if _value(it, 2) in ("TX", "FT")]
        lines = lines or [it for it in results if _value(it, 2) in ("ST", "")]
        columns = {
            "id": _value(order, 3) or _value(order, 18) or _value(order, 2),
            "text": "\n".join(str(line) for result in lines for line in _repeats(result, 5)),
            "site": _value(header, 4),
            "patient": patient,
        }
        columns = {role: _unescaped(message, cell, encoding) for role, cell in columns.items()}
        day = re.match(r"\d{8}", _value(order, 7))
        yield reports.report(_edition(header, order, lines), date=day[0] if day else "", **columns)


def _edition(header: Any, order: Any, lines: list[Any]) -> Edition:
    import hl7

    status = _value(order, 25) or min((_value(line, 11) for line in lines), default="")
    issued = hl7.parse_datetime(_value(order, 22) or _value(header, 7))
    if status == "X":
        return Edition.cancellation(issued)
    return Edition.of(_STATUSES.get(status, Status.PRELIMINARY), issued)


def _repeats(segment: Any, number: int) -> list[Any]:
    return list(segment[number]) if number < len(segment) else [""]


def _value(segment: Any, number: int) -> str:
    """A field's first component. Two quotes are HL7's null."""
    first = _repeats(segment, number)[0]
    value = str(first if isinstance(first, str) else first[0]).strip()
    return "" if value == '""' else value


def _unescaped(message: Any, text: str, encoding: str) -> str:
    """An escape at a time: the library would drop what follows a stray backslash, and log the report."""

    def meaning(match: re.Match[str]) -> str:
        if match[1].startswith("X"):
            return decoded(bytes.fromhex(match[1][1:]), encoding)
        return str(message.unescape(message.esc + match[1].rstrip(" +-") + message.esc, _LAYOUT))

    mark = re.escape(message.esc)
    return re.sub(f"{mark}({_ESCAPE}){mark}", meaning, text)
