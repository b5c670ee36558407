"""HL7 v2 result messages (ORU), alone or in a batch. Each OBR segment opens a report."""

import base64
import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.hospital import reports
from mlcore.formats.source import Source, decoded
from mlcore.formats.table import Cells, Row, Table
from mlcore.formats.tally import LeftOut
from mlcore.records import Edition, Status

_OPENING = re.compile(rb"[\s\x0b]*(MSH|FHS|BHS)[^\w\s]{4}")
# The bytes that frame a message on the wire, byte-order marks where files were joined, and a pasted indent.
_FRAMING = re.compile("^(?:[\x0b\x1c\ufeff]|\xef\xbb\xbf|[ \t]+(?=[A-Z][A-Z0-9]{2}\\|))+|[\x1c\x1a\0\r\n]+$")
_SEGMENT = re.compile(r"[A-Z][A-Z0-9]{2}")
_ESCAPE = r"[FSTREHN]|\.(?:br|sp|ce|sk|in|ti|fi|nf) ?[+-]?\d{0,2}|X(?:[0-9A-Fa-f]{2})+"
_LAYOUT = {"H": "", "N": "", ".br": "\n", ".sp": "\n", ".ce": "\n", ".in": "", ".ti": ""}
_STATUSES = {"C": Status.CORRECTED, "M": Status.CORRECTED, "F": Status.FINAL, "": Status.FINAL}
_NULL = '""'
_CODED = ("CE", "CWE", "CNE", "CF")
# Beside a report's text, such strings are the study's UID, a number or a link.
_NO_WORDS = re.compile(r"\S*(?:\d|://)\S*")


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
            is_result = _value(message[0], 9) in ("ORU", "")
            found = list(_reports(message, source, encoding)) if is_result else []
            if _value(message[0], 11) in ("T", "D"):
                source.tally.leave_out(LeftOut.TRAINING, f"{source.name}, line {line}", len(found) or 1)
            elif found:
                yield from ((line, cells) for cells in found)
            else:
                others += not is_result
                source.tally.leave_out(LeftOut.NO_REPORT, f"{source.name}, line {line}")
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
            if segments and _is_continued(segments[-1], line):
                segments.pop()
                continue
            if segments:
                yield first, segments
            first, segments = number, [line]
        elif not segments:
            if not line.startswith(("FHS", "BHS", "BTS", "FTS")):
                raise Refusal(
                    f"{source.name}, line {number}: an HL7 message must open with MSH. "
                    "Remove what stands before it, or choose another format."
                )
        elif line == "ADD" or line.startswith(f"ADD{segments[0][3]}"):
            segments[-1] += line[4:]
        elif _SEGMENT.match(line) and line[3:4] == segments[0][3]:
            segments.append(line)
        elif f"OBX{segments[0][3]}" in line:
            raise Refusal(
                f"{source.name}, line {number}: something stands before this OBX segment. Remove it."
            )
        elif line not in ("BTS", "FTS"):
            # Some senders leave a report's line breaks unescaped.
            segments[-1] += breaks + line
        breaks = ""
    if segments:
        yield first, segments


def _is_continued(last_segment: str, header: str) -> bool:
    """A message that is too long ends with a pointer, which the header of its next part repeats."""
    pointer = last_segment.split(header[3])[1:2] if last_segment.startswith("DSC") else []
    return any(pointer) and pointer == header.split(header[3])[13:14]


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


def _reports(message: Any, source: Source, encoding: str) -> Iterator[Cells]:
    header, patient = message[0], ""
    orders: list[tuple[Any, str, list[Any]]] = []
    for segment in message:
        kind = str(segment[0])
        if kind == "PID":
            patient = _value(segment, 3) or _value(segment, 2)
        elif kind == "OBR":
            orders.append((segment, patient, []))
        elif kind in ("OBX", "NTE") and orders:
            orders[-1][2].append(segment)
    for order, patient, segments in orders:
        results = [it for it in segments if str(it[0]) == "OBX"]
        standing = [it for it in results if _value(it, 11) not in ("D", "W")]
        written = _written(standing)
        columns = {
            "id": _value(order, 3) or _value(order, 18) or _value(order, 2),
            "text": "\n".join(line for result in written for line in _lines_of(result)),
            "site": _value(header, 4),
            "patient": patient,
        }
        if not columns["text"].strip() and not results:
            columns["text"] = "\n".join(str(line) for note in segments for line in _repeats(note, 3))
        columns = {role: _unescaped(message, cell, encoding) for role, cell in columns.items()}
        if not columns["text"].strip():
            columns["text"] = _embedded(standing, message, source, encoding)
        is_withdrawn = len(standing) < len(results) and not columns["text"].strip()
        edition = _edition(header, order, written or standing, is_withdrawn)
        day = re.match(r"\d{8}", _value(order, 7))
        yield reports.report(edition, date=day[0] if day else "", **columns)


def _written(results: list[Any]) -> list[Any]:
    """The results that are part of the report's text, in order."""
    worded = [it for it in results if _value(it, 2) in ("TX", "FT", "ST", "", *_CODED)]
    prose = list(map(_is_prose, worded))
    if all(prose) or not any(prose):
        return worded
    body = {_value(it, 3) for it in compress(worded, prose)}
    return [it for it in worded if _value(it, 3) in body]


def _is_prose(result: Any) -> bool:
    if _value(result, 2) in ("TX", "FT"):
        return True
    text = " ".join(_lines_of(result)).strip()
    return bool(text) and not _NO_WORDS.fullmatch(text)


def _lines_of(result: Any) -> list[str]:
    values = _repeats(result, 5)
    if _value(result, 2) in _CODED:
        # A code's text, its alternative's, or the original wording.
        wordings = (next(filter(None, (_component(it, n) for n in (2, 5, 9))), "") for it in values)
        return [wording for wording in wordings if wording]
    return ["" if str(value) == _NULL else str(value) for value in values]


def _embedded(results: list[Any], message: Any, source: Source, encoding: str) -> str:
    """The documents that are text. A long one may be spread over several segments."""
    pieces: dict[tuple[str, str], list[str]] = {}
    for value in (it for result in results if _value(result, 2) == "ED" for it in _repeats(result, 5)):
        kind, subtype, packing = (_component(value, number).upper() for number in (2, 3, 4))
        if re.search("PLAIN|TXT|RTF|HTML|^TEXT$", subtype) or (not subtype and kind in ("TEXT", "TX", "FT")):
            pieces.setdefault((subtype, packing), []).append(
                _unescaped(message, _component(value, 5), encoding)
            )
    # Of one report in several forms, the plainest.
    for (_, packing), data in sorted(pieces.items(), key=lambda it: bool(re.search("RTF|HTML", it[0][0]))):
        if packing not in ("BASE64", "HEX"):
            return "\n".join(data)
        unpack = bytes.fromhex if packing == "HEX" else base64.b64decode
        is_cut_anywhere = any(len(piece) % 4 for piece in data)
        content = unpack("".join(data)) if is_cut_anywhere else b"".join(map(unpack, data))
        options = replace(source.options, encoding="", code_page=encoding)
        return replace(source, content=content, options=options).text
    return ""


def _edition(header: Any, order: Any, results: list[Any], is_withdrawn: bool) -> Edition:
    import hl7

    issued = hl7.parse_datetime(_value(order, 22) or _value(header, 7))
    own = {_value(result, 11).upper() for result in results}
    status = _value(order, 25).upper() or min(own, default="")
    if status == "X" or is_withdrawn:
        return Edition.cancellation(issued)
    # Of an order, A says that some results are in. Of a result, it says amended, and B says appended.
    if status in ("A", "B", "F", "") and not own.isdisjoint(("A", "B", "C")):
        return Edition.of(Status.CORRECTED, issued)
    return Edition.of(_STATUSES.get(status, Status.PRELIMINARY), issued)


def _repeats(segment: Any, number: int) -> list[Any]:
    return list(segment[number]) if number < len(segment) else [""]


def _value(segment: Any, number: int) -> str:
    """A field's first component."""
    return _component(_repeats(segment, number)[0], 1)


def _component(repeat: Any, number: int) -> str:
    components = [repeat] if isinstance(repeat, str) else repeat
    value = str(components[number - 1]).strip() if number <= len(components) else ""
    return "" if value == _NULL else value


def _unescaped(message: Any, text: str, encoding: str) -> str:
    """An escape at a time: the library would drop what follows a stray backslash, and log the report."""

    def meaning(match: re.Match[str]) -> str:
        if match[1].startswith("X"):
            return decoded(bytes.fromhex(match[1][1:]), encoding)
        return str(message.unescape(message.esc + match[1].rstrip(" +-") + message.esc, _LAYOUT))

    mark = re.escape(message.esc)
    return re.sub(f"{mark}({_ESCAPE}){mark}", meaning, text)
