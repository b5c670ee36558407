"""Finds birth dates, numbers, phones, e-mail and addresses, by a label before them or by their shape."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify.names import FIELD_MARK
from mlcore.deidentify.passage import Cue, Found, Kind, Passage
from mlcore.deidentify.vocabulary import NO_UNIT, vocabulary

_YEAR = r"(?:19|20)\d\d"
_COMPACT_DATE = rf"{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d"
_NUMERIC_DATE = rf"{_YEAR}[./-]\d\d?[./-]\d\d?|[0-3]?\d ?[./-] ?[0-3]?\d ?[./-] ?(?:{_YEAR}|\d\d)"
_DATE_OR_DECIMAL = re.compile(rf"{_NUMERIC_DATE}|(?:\d\d?[./-])?{_YEAR}|\d\d?\.\d{{1,3}}")
_GROUP = rf"(?:[./-]| (?!(?:{_NUMERIC_DATE})\b))\d[a-z\d]{{0,20}}+{NO_UNIT}"
_LABELLED = {
    Kind.ID: re.compile(
        rf"(?:[a-z]{{1,6}}[/-]?|[a-z]{{1,2}} (?=\d{{5}}))?"
        rf"\d[a-z\d]{{0,30}}+(?:\.\d{{1,20}}+){{0,12}}+{NO_UNIT}"
        rf"(?:{_GROUP}|-[a-z\d]{{1,12}}+){{0,8}}"
    ),
    Kind.PHONE: re.compile(rf"\+?\(?\d{{1,15}}+(?:(?:\) ?| ?\(| ?[/-] ?|[ .])\d{{1,10}}+){{0,7}}{NO_UNIT}"),
}
_SHAPES = [
    (Kind.EMAIL, r"(?<![\w.+'-])[\w.+'-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,6}"),
    (Kind.PHONE, rf"(?<![\w+])\(?(?:\+|00)[1-9](?:[ .()-]{{0,2}}\d){{8,14}}(?!\d){NO_UNIT}"),
    # A long number that is no date, measurement, fraction or part of a DICOM UID.
    (
        Kind.ID,
        rf"(?<![^\W_])(?<!\d[.,])(?!{_COMPACT_DATE}(?:\d{{4}}|\d{{6}})?\b)"
        rf"[A-Za-z]{{0,4}}\d{{7,24}}+[A-Za-z]?(?![^\W_]){NO_UNIT}",
    ),
]
# An address field ends with its line, unless a town follows; or at a gap, a sentence's end or the next label.
_ADDRESS_END = re.compile(
    r"\n(?![ \t]{0,40}(?:\d{4,5} [A-Z]"
    r"|[A-Z][A-Za-z ]{2,30},? (?:[A-Z]{2} \d{5}|[A-Z]{1,2}\d\w? \d[A-Z]{2})\b))"
    r"|[;|\t]|(?<=\S) {3}|(?:(?<=[^\W\d]{5})|(?<=\d\d)|(?<=\b(?:Road|Lane|ROAD|LANE)))\.(?= [A-ZΑ-Ω]|\n|$)"
    r"|,? [^\W\d_]{2,20} ?:|$"
)
_HOME_END = re.compile(r",? (?!(?:rue|avenue|de|du|des|del|la|le|calle)\b)[a-zα-ω]|\.(?: [A-ZΑ-Ω]|$)|[\n;]|$")
_LONGEST_ADDRESS = 160


@cache
def date_pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(sorted(vocabulary().months, key=len, reverse=True))})\.?"
    day, year = r"\d\d?(?:st|nd|rd|th|er|η|ησ|o)?", rf"(?:{_YEAR}|\d\d)"
    between = r"(?:[ ./,-]{1,2}(?:(?:of|de|del) )?)?"
    written = rf"{day}{between}{month}{between}{year}|{month}{between}(?:{day}{between})?{_YEAR}"
    return re.compile(rf"(?<![^\W_])(?:{_NUMERIC_DATE}|{written}|{_COMPACT_DATE})(?!\d)")


@cache
def _birth_date() -> re.Pattern[str]:
    # Only a label makes a date of these.
    loose = rf"\d\d? \d\d? {_YEAR}|\d{{8}}|\d{{6}}|\d\d?[./-]{_YEAR}|{_YEAR}"
    hint = r"(?:\([a-z/.-]{6,12}\))?"
    place = r"(?:(?:in |a |en |i )?[a-z -]{2,30}?,? (?:on|le|el|am|den) )?"
    date = rf"{date_pattern().pattern}|(?:{loose})(?![\d-]){NO_UNIT}"
    return re.compile(rf" ?{hint}[\s:=.|-]{{0,40}}+(?:is |was |στισ |το )?{place}({date})")


@cache
def _label_gap() -> re.Pattern[str]:
    marks = r"[ \t:=.#|()-]{0,40}+"
    return re.compile(
        rf"{marks}(?:{vocabulary().number_word}(?![a-z]){marks})?(?:is |es |est )?(?:(?<=:)\n)?"
    )


@cache
def _shapes() -> list[tuple[Kind, re.Pattern[str]]]:
    national = [(Kind(kind), pattern) for kind, pattern in vocabulary().shapes.items()]
    return national + [(kind, re.compile(pattern)) for kind, pattern in _SHAPES]


def find_details(passage: Passage) -> Iterator[Found]:
    for cue in passage.cues.values():
        if found := _after_cue(passage, cue):
            yield found
    for kind, pattern in _shapes():
        for match in pattern.finditer(passage.plain):
            yield Found(*match.span(), kind)
    # German letters mark a birth date with a star. At the start of a line it is a bullet.
    for star in re.finditer(r"(?<=[^\s*]) ?\* ?(?=\d)", passage.folded):
        if date := date_pattern().match(passage.folded, star.end()):
            yield Found(*date.span(), Kind.BIRTH_DATE)


def _after_cue(passage: Passage, cue: Cue) -> Found | None:
    match cue.role:
        case "birth":
            date = _birth_date().match(passage.folded, cue.end)
            return Found(*date.span(1), Kind.BIRTH_DATE) if date else None
        case "number":
            return _number(passage, cue, Kind.ID, fewest_digits=3)
        case "person" if FIELD_MARK.match(passage.plain, cue.end):
            return _number(passage, cue, Kind.ID, fewest_digits=5)
        case "phone":
            return _number(passage, cue, Kind.PHONE, fewest_digits=4)
        case "address" if field := FIELD_MARK.match(passage.plain, cue.end):
            start = field.end() + passage.plain.startswith("\n", field.end())
            return _address(passage, start, _ADDRESS_END)
        case "home":
            filler = re.match(r":? (?:au |a )?", passage.folded[cue.end : cue.end + 5])
            return _address(passage, cue.end + filler.end(), _HOME_END) if filler else None
    return None


def _number(passage: Passage, cue: Cue, kind: Kind, fewest_digits: int) -> Found | None:
    gap = _label_gap().match(passage.folded, cue.end)
    number = gap and _LABELLED[kind].match(passage.folded, gap.end())
    if (
        not number
        or sum(map(str.isdigit, number[0])) < fewest_digits
        or _DATE_OR_DECIMAL.fullmatch(number[0])
    ):
        return None
    return Found(*number.span(), kind)


def _address(passage: Passage, start: int, ending: re.Pattern[str]) -> Found | None:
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
