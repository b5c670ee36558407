"""Finds where someone lives: after a label, or by a postcode. Streets are among the shapes in `data/`."""

import re
from collections.abc import Iterator

from mlcore.deidentify.lexicon import Word
from mlcore.deidentify.names import FIELD_MARK
from mlcore.deidentify.passage import Found, Kind, Marker, ScannedText
from mlcore.deidentify.vocabulary import NO_UNIT, vocabulary

# An address field ends with its line, unless a town follows; or at a gap, a sentence's end or the next label.
_ADDRESS_END = re.compile(
    r"\n(?![ \t]{0,40}(?:\d{4,5} [A-Z]"
    r"|[A-Z][A-Za-z ]{2,30},? (?:[A-Z]{2} \d{5}|[A-Z]{1,2}\d\w? \d[A-Z]{2})\b))"
    r"|[;|\t]|(?<=\S) {3}"
    r"|(?:(?<=[^\W\d]{5})|(?<=\d\d)|(?<=\d[A-Z]{2})|(?<=\b(?:Road|Lane|ROAD|LANE)))\.(?= [A-ZΑ-Ω]|\n|$)"
    r"|,? [^\W\d_]{2,20} ?:|$"
)
_HOME_END = re.compile(
    r",? (?!(?:rue|avenue|de|du|des|del|la|le|les|los|sur|upon|calle)\b)[a-zα-ω]"
    r"|\.(?: [A-ZΑ-Ω]|$)|[\n;]|(?<=[A-Z]{3}),? (?:[A-Z]{1,4} |\()|(?<=[A-Z]{3}),|$"
)
_LONGEST_ADDRESS = 160

_TOWN = r"[A-ZΑ-Ω][^\W\d_]{1,30}+(?:[ '-](?:[a-z]{2,4}[ -]){0,2}[A-ZΑ-Ω][^\W\d_]{1,30}+(?! ?:)){0,2}"
# British, Canadian and American, which follow the town. "T12 5MM" and "L5 1ST" are none.
_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d(?!ST|ND|RD|TH|HU)[ABD-HJLNP-UW-Z]{2}|(?!T\dN \dM)[A-Z]\d[A-Z] \d[A-Z]\d"
    rf"|(?<=[a-z,] )[A-Z]{{2}} \d{{5}}(?:-\d{{4}})?{NO_UNIT})\b"
)
_TOWNS_BEFORE = re.compile(rf"(?<![^\W_])(?:{_TOWN},? ){{1,2}}\Z")
# Elsewhere the number leads. A year is none.
_CODE_AND_TOWN = re.compile(rf"(?<![\w.,/-])(?:[A-Z]{{1,2}}-)?(?:\d{{5}}|(?!19|20)\d{{4}}) ({_TOWN})")
_CODE = re.compile(
    rf"[ .:]{{1,3}}(\d{{3}} \d\d|[A-Z]\d\d [A-Z\d]{{4}}|\d{{4,5}}(?:-\d{{4}})?{NO_UNIT}(?!\d)(?:,? {_TOWN})?)"
)
_PLACE_AFTER = re.compile(
    rf"\w{{0,12}}(?: [a-zα-ω']{{1,12}}){{1,6}} ({_TOWN}(?:, {_TOWN})?(?: \(\d{{4,5}}\))?)"
)


def by_postcode(passage: ScannedText) -> Iterator[Found]:
    text = passage.plain
    for code in _POSTCODE.finditer(text):
        towns = _TOWNS_BEFORE.search(text, max(code.start() - 60, 0), code.start())
        is_town = (
            towns
            and towns.start() not in passage.cues
            and _names_a_place(passage, *towns.span(), Word.COMMON)
        )
        if towns and is_town:
            yield Found(towns.start(), code.end(), Kind.ADDRESS)
        elif not code[0][-5:].isdigit():
            yield Found(*code.span(), Kind.ADDRESS)
    for place in _CODE_AND_TOWN.finditer(text):
        if not place[1].isupper() and _names_a_place(passage, *place.span(1), Word.UNKNOWN):
            yield Found(*place.span(), Kind.ADDRESS)


def by_dwelling(passage: ScannedText) -> Iterator[Found]:
    """As in "lives alone in Fennimoor"."""
    for verb in vocabulary().dwelling.finditer(passage.folded):
        place = _PLACE_AFTER.match(passage.plain, verb.end())
        if (
            place
            and _names_a_place(passage, *place.span(1), Word.UNKNOWN)
            and not passage.is_eponym(*place.span(1))
        ):
            yield Found(*place.span(1), Kind.ADDRESS)


def _names_a_place(passage: ScannedText, start: int, end: int, weakest: Word) -> bool:
    words = re.compile(r"[^\W\d_]{3,}").finditer(passage.plain, start, end)
    return any(passage.word(*word.span()) >= weakest for word in words)


def after_cue(passage: ScannedText, cue: Marker) -> Found | None:
    if cue.role == "home":
        filler = re.match(r":? (?:(?:au|a|en|in|i) )?", passage.folded[cue.end : cue.end + 5])
        found = _address(passage, cue.end + filler.end(), _HOME_END) if filler else None
        # Not "lives in Assisted Living".
        is_place = found and (
            re.search(r"\d", passage.plain[found.start : found.end])
            or _names_a_place(passage, found.start, found.end, Word.COMMON)
        )
        return found if is_place else None
    # The end of "A.C.P:" is no postcode's label.
    if re.search(r"\b[A-Z]\.\Z", passage.plain[max(cue.start - 3, 0) : cue.start]):
        return None
    if field := FIELD_MARK.match(passage.plain, cue.end):
        start = field.end() + passage.plain.startswith("\n", field.end())
        found = _address(passage, start, _ADDRESS_END)
        # "Study limited by:" and "Hospitalización a domicilio:".
        is_doubtful = cue.role == "place" or passage.word_before(cue.start) in vocabulary().towards
        return (
            None if found and is_doubtful and not _names_a_place(passage, *found[:2], Word.UNKNOWN) else found
        )
    if cue.role == "place":
        return None
    code = _CODE.match(passage.plain, cue.end - 1) or _CODE.match(passage.plain, cue.end)
    return Found(*code.span(1), Kind.ADDRESS) if code else None


def _address(passage: ScannedText, start: int, ending: re.Pattern[str]) -> Found | None:
    stop = ending.search(passage.plain, start, start + _LONGEST_ADDRESS)
    end = stop.start() if stop else start
    # The next field's label may have several words.
    labels = (passage.cues.get(at) for at in range(start + 1, end))
    ends = (
        cue.start for cue in labels if cue and (cue.role in ("birth", "phone", "number") or cue.end > end)
    )
    value = passage.plain[start : next(ends, end)].rstrip(" ,(")
    is_place = value[:1].isupper() or any(map(str.isdigit, value))
    is_heading = passage.plain.startswith(":", start + len(value.split(":")[0]))
    return Found(start, start + len(value), Kind.ADDRESS) if is_place and not is_heading else None
