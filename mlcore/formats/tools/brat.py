"""brat's standoff format: NAME.txt with its NAME.ann."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, BinaryIO
from urllib.parse import quote, unquote

from mlcore.annotation import SPAN_STATES
from mlcore.errors import Refusal
from mlcore.formats.columns import fold
from mlcore.formats.gold_spans import QUOTED, STATE_NAMES
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Table
from mlcore.scheme import ABSENT, UNCERTAIN

SUFFIX = ".ann"
SETTINGS = {"annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"}

_SPAN = re.compile(r"(T\S+)[\t ]+(\S+) (\d{1,9} \d{1,9}(?: ?; ?\d{1,9} \d{1,9})*)(?:[\t ](.*))?")
_CODE = re.compile(r"N\S+\s+\S+ (T\S+) [^:\s]+:(\S+).*")
_NOTE = re.compile(r"#\S*\s+AnnotatorNotes (T\S+)\s+([A-Za-z]*\d[\w.-]*)\s*")
# brat cannot mark a line break, so a span is cut at each. This attribute says which cuts to undo.
_CUT = re.compile(r"A\S+\s+CutAtLineEnds (T\S+)\s*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) (T\S+)(?: (\S+))?\s*")
_RELATION = re.compile(r"^R\S*[\t ]+(\S+) ([^:\s]+):(\S+) ([^:\s]+):(\S+)\s*?$", re.MULTILINE)
# Attributes that give a state as their value, and those that are one.
_STATE_ATTRIBUTES = {"state", "assertion", "polarity", "certainty"}
_STATE_FLAGS = {"negation": ABSENT, "negated": ABSENT, "speculation": UNCERTAIN, "uncertain": UNCERTAIN}
_LINKED = "# Relations were looked for."
_UNLINKED = "# Nobody has looked for relations in "
_UNREAD = "# Nobody has read these texts yet."
_UNSAFE_IN_NAMES = re.compile(r'^(?:\.|~(?=\$))|[\x00-\x1f%/\\:*?"<>|]')


def paired(sources: list[Source]) -> Iterator[Source]:
    """Each text with its annotations as its companion, and every other file but brat's settings."""
    annotations = {(it.folder, it.stem): it for it in sources if it.suffix == SUFFIX}
    texts = {(it.folder, it.stem) for it in sources if it.suffix == ".txt"} if annotations else set()
    if lone := next((source for name, source in annotations.items() if name not in texts), None):
        raise Refusal(f"{lone.name} is brat's annotations, without their text. Give its .txt file too.")
    others = [it for it in sources if it.suffix != SUFFIX and it.stem + it.suffix not in SETTINGS]
    settings = [it.text for it in sources if it.stem + it.suffix == "annotation.conf"]
    # Goldread's gold has an .ann only for a text that was read.
    is_own_gold = bool(settings) and all("CutAtLineEnds" in it and _UNREAD not in it for it in settings)
    notes = {line.strip() for it in settings for line in it.splitlines()}
    has_links = _LINKED in notes or any(
        _RELATION.search(it.text) for it in annotations.values() if it.options.gold
    )
    for source in others:
        if source.suffix == ".txt" and len(others) < len(sources):
            options = replace(
                source.options,
                format=source.options.format or "brat",
                empty_ann_is_gold=source.options.empty_ann_is_gold or is_own_gold,
            )
            source = replace(
                source,
                companion=annotations.get((source.folder, source.stem)),
                options=options,
                was_linked=has_links and f"{_UNLINKED}{source.stem}.ann" not in notes,
            )
        yield source


def read(source: Source) -> Table:
    cells: dict[str, Any] = {"id": unquote(source.stem), "text": source.text}
    if source.companion and source.options.gold:
        if source.companion.text.strip() or source.options.empty_ann_is_gold:
            cells["spans"], relations = _annotations(source, source.companion)
            cells["relations"] = relations if relations or source.was_linked else None
        else:
            source.remark_once(
                "Texts with an empty .ann get no gold, since brat makes one for every unopened text. "
                "If all were read, import again and take an empty .ann as gold."
            )
    columns = ["id", "text", "spans", "relations"] if source.options.gold else ["id", "text"]
    return Table(source.name, columns, [(1, cells)], unit="", roles={"id": "id", "text": "text"})


def _annotations(source: Source, annotations: Source) -> tuple[list[Cells], list[Cells]]:
    """Its spans and its relations."""
    spans: dict[str, Cells] = {}
    relations, others = [], []
    for number, line in enumerate(annotations.lines(), 1):
        if match := _SPAN.fullmatch(line := line.strip()):
            ranges = [list(map(int, piece.split())) for piece in match[3].split(";")]
            name = f"{match[1]} again {number}" if match[1] in spans else match[1]
            spans[name] = {"id": match[1], "label": match[2], "ranges": ranges, QUOTED: match[4]}
        elif (match := _RELATION.fullmatch(line)) and not (
            match[3].startswith("E") or match[5].startswith("E")
        ):
            source_id, target_id = (match[5], match[3]) if match[2] == "Arg2" else (match[3], match[5])
            relations.append({"label": match[1], "from": source_id, "to": target_id})
        elif re.match(r"[ANERM#]\S*\s|\*\s", line):
            others.append(line)
        elif line:
            raise Refusal(
                f"{annotations.name}, line {number}: this is no line of brat's. "
                "Write a span as 'T1<tab>finding 10 17<tab>words', or remove the line."
            )
    # Many corpora keep a span's code in its note.
    coded = {fold(kind.key) for kind in source.scheme.spans if kind.codes} if source.scheme else set()
    for line in others:
        match = _CODE.fullmatch(line) or _NOTE.fullmatch(line) or _CUT.fullmatch(line)
        span = spans.get(match[1]) if match else None
        if match and span and match.re is _CUT:
            span["ranges"] = _uncut(span["ranges"], source.text)
        elif match and span and "code" not in span and (match.re is _CODE or fold(span["label"]) in coded):
            span["code"] = unquote(match[2])
        elif (match := _ATTRIBUTE.fullmatch(line)) and match[2] in spans and (state := _state(match)):
            # A denial stands, however sure its author was.
            spans[match[2]]["state"] = ABSENT if spans[match[2]].get("state") == ABSENT else state
        else:
            source.remark_once("brat's notes, events and attributes other than states are left out.")
    return list(spans.values()), relations


def _state(attribute: re.Match[str]) -> str | None:
    name, value = fold(attribute[1]), fold(attribute[3] or "")
    if name in _STATE_ATTRIBUTES:
        return STATE_NAMES.get(value)
    return _STATE_FLAGS.get(name) if value in ("", "true", "yes") else None


def _uncut(ranges: list[list[int]], text: str) -> list[list[int]]:
    joined = ranges[:1]
    for start, end in ranges[1:]:
        if text[joined[-1][1] : start].strip("\r\n"):
            joined.append([start, end])
        else:
            joined[-1] = [joined[-1][0], end]
    return joined


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    count, taken, unlinked = 0, set(), []
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for fields in objects:
            name = _UNSAFE_IN_NAMES.sub(lambda match: f"%{ord(match[0]):02X}", fields["id"])
            # Names that differ only in case are one file on many disks.
            folder = f"{count}/" if name.casefold() in taken else ""
            taken.add(name.casefold())
            archive.writestr(f"{folder}{name}.txt", fields["text"])
            if "spans" in fields:
                archive.writestr(f"{folder}{name}.ann", "".join(_lines(fields)))
                if layout.relations and "relations" not in fields:
                    unlinked.append(f"{_UNLINKED}{name}.ann\n")
            count += 1
        archive.writestr("annotation.conf", _settings(layout) + "".join(unlinked))
    return count


def _settings(layout: ExportLayout) -> str:
    lines = [
        *([] if layout.by_people else [_UNREAD]),
        *("[entities]", *layout.span_types),
        *("[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"),
        *(f"{it.key}\tArg1:{'|'.join(it.sources)}, Arg2:{'|'.join(it.targets)}" for it in layout.relations),
        *("[events]", "[attributes]", "CutAtLineEnds\tArg:<ENTITY>"),
        f"State\tArg:<ENTITY>, Value:{'|'.join(SPAN_STATES)}",
        *([_LINKED] if layout.relations else []),
    ]
    return "".join(f"{line}\n" for line in lines)


def _lines(fields: dict[str, Any]) -> Iterator[str]:
    text, spans, names = fields["text"], fields["spans"], {}
    one_line = re.compile(r"[^\n]+")
    for number, span in enumerate(spans, 1):
        pieces = [piece for start, end in span["ranges"] for piece in one_line.finditer(text, start, end)]
        if not pieces:
            continue
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        yield f"T{number}\t{span['label']} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"
        names[span.get("id")] = f"T{number}"
        if state := span.get("state"):
            yield f"A{len(spans) + number}\tState T{number} {state}\n"
        if len(pieces) > len(span["ranges"]):
            yield f"A{number}\tCutAtLineEnds T{number}\n"
        if code := span.get("code"):
            yield f"N{number}\tReference T{number} code:{quote(code)}\t{' '.join(code.split())}\n"
    for number, it in enumerate(fields.get("relations", []), 1):
        if it["from"] in names and it["to"] in names:
            yield f"R{number}\t{it['label']} Arg1:{names[it['from']]} Arg2:{names[it['to']]}\n"
