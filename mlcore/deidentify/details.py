"""Finds birth dates, numbers, phones, e-mail and addresses, by a label before them or by their shape."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify import addresses, dates
from mlcore.deidentify.dates import COMPACT_DATE, NUMERIC_DATE, YEAR
from mlcore.deidentify.names import FIELD_MARK
from mlcore.deidentify.passage import Found, Kind, Marker, ScannedText
from mlcore.deidentify.vocabulary import NO_UNIT, vocabulary

_DATE_OR_DECIMAL = re.compile(rf"{NUMERIC_DATE}|(?:\d\d?[./-])?{YEAR}|\d\d?\.\d{{1,3}}")
_GROUP = rf"(?:[./-]| (?!(?:{NUMERIC_DATE})\b))\d[a-z\d]{{0,20}}+{NO_UNIT}"
_LABELLED = {
    Kind.ID: re.compile(
        rf"(?:[a-z]{{1,6}}[/-]?"
        rf"|(?!(?:on|in|of|at|is|de|du|le|el|am|af|from|with|date)\b)[a-z]{{1,4}} "
        rf"(?=\d{{5}}|\d{{2,4}}[ -]\d\d))?"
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
        rf"(?<![^\W_])(?<!\d[.,])(?!{COMPACT_DATE}(?:\d{{4}}|\d{{6}})?\b)"
        rf"(?!\d{{1,3}}0{{4,}}\b)[A-Za-z]{{0,4}}\d{{7,24}}+[A-Za-z]?(?![^\W_]){NO_UNIT}",
    ),
]
# Check letters, as on many health cards.
_LETTERS_AFTER = re.compile(r" [A-Z]{1,2}(?=[.,;)]? *(?:\n|\Z)|[,;)] |\. (?![A-Z]\w{0,4}\.? ?:)|  )")
_DIGITS = re.compile(r"(?<![^\W_])(?<![\d][.,/:-])(?:[a-z]{1,6}-?|[(+])?\d(?:[\d ()./-]{3}|\d?[a-z]\d{5})")
# Anywhere but in a number's field, this is a date.
_PAIRS = re.compile(r"[ .:#=]{1,9}(\d\d-\d\d-\d\d)(?![\w-])")
_BESIDE_NAME = re.compile(rf"[ ,(|/\t#-]{{1,40}}(?!{COMPACT_DATE})([A-Z]{{0,3}}\d{{5,12}}[A-Z]?)\b{NO_UNIT}")
_LOCAL_PHONE = re.compile(r"[2-9]\d\d-\d\d(?!00)\d\d")
_EXTENSION = re.compile(rf"(?<![^\W_])(?<!\d )x(\d{{4,5}})\b{NO_UNIT}")
_IN_A_ROW = re.compile(r"[ ./-]\d|/")
_COUNTED = re.compile(
    r"\b(?:imag|img|slice|serie|frame|coupe|corte|bild|schicht|billed|snit|size|measur|volum|rang|normal)[^.\n\d]{0,12}\Z"
)
_SPACED_DATE_OR_YEARS = re.compile(rf"[a-z]*(?:[0-3]?\d [0-3]?\d |{YEAR}[ /-]+){YEAR}\b")
_RANGE = re.compile(r"\d+0 ?- ?\d+0|\d{1,3}(?:[ .]?[05]00){2,}|\d{1,3}(?:[ .]000)+|[a-z]+-\d{1,3} \d{1,4}")


@cache
def _label_gap() -> re.Pattern[str]:
    marks = r"[ \t:=.#|()\"-]{0,40}+"
    return re.compile(
        rf"{marks}(?:{vocabulary().number_word}(?![a-z]){marks})?(?:is |es |est )?(?:(?<=:)\n)?"
    )


@cache
def _any_label() -> re.Pattern[str]:
    """It says that a number is someone's, whatever it is the number of."""
    words = vocabulary()
    number = rf"(?:{words.card}|\b(?:no|n ?\.?[o°])\.?(?= ?[:.#]| de| d')|#)"
    return re.compile(rf"{number}(?:[ '][^\W\d_]{{1,15}}){{0,3}}?[ \t:.#]{{1,8}}(?:is )?\Z")


@cache
def _shapes() -> list[tuple[Kind, re.Pattern[str]]]:
    national = [(Kind(kind), pattern) for kind, pattern in vocabulary().shapes.items()]
    return national + [(kind, re.compile(pattern)) for kind, pattern in _SHAPES]


def find_details(passage: ScannedText) -> Iterator[Found]:
    for cue in passage.cues.values():
        if found := _after_cue(passage, cue):
            yield found
    for kind, pattern in _shapes():
        for match in pattern.finditer(passage.plain):
            yield Found(*match.span(), kind)
    yield from dates.unlabelled(passage)
    yield from addresses.by_postcode(passage)
    yield from addresses.by_dwelling(passage)
    yield from _by_context(passage)


def after_name(passage: ScannedText, name: Found) -> Iterator[Found]:
    """As in a page's header, where a birth date and a number follow with no labels."""
    at = name.end
    for _ in range(2):
        if date := dates.after_name(passage, at):
            found = date
        elif number := _BESIDE_NAME.match(passage.plain, at):
            found = Found(*number.span(1), Kind.ID)
        else:
            return
        at = found.end
        yield found


def _after_cue(passage: ScannedText, cue: Marker) -> Found | None:
    match cue.role:
        case "birth":
            return dates.after_cue(passage, cue)
        case "number":
            # "Record 120" and "chart 250" are too short for anyone's number, unless written as a field.
            is_field = re.match(r"\.? ?[:#=]", passage.plain[cue.end : cue.end + 3])
            is_word = passage.plain[cue.start + 1 : cue.end].islower() and not is_field
            if is_field and (pairs := _PAIRS.match(passage.plain, cue.end)):
                return Found(*pairs.span(1), Kind.ID)
            return _labelled(passage, cue, Kind.ID, fewest_digits=4 if is_word else 3)
        case "person" | "staff" if FIELD_MARK.match(passage.plain, cue.end):
            return _labelled(passage, cue, Kind.ID, fewest_digits=5)
        case "phone":
            return _labelled(passage, cue, Kind.PHONE, fewest_digits=4)
        case "address" | "place" | "home":
            return addresses.after_cue(passage, cue)
    return None


def _labelled(passage: ScannedText, cue: Marker, kind: Kind, fewest_digits: int) -> Found | None:
    gap = _label_gap().match(passage.folded, cue.end)
    return _number(passage, gap.end(), kind, fewest_digits) if gap else None


def _number(passage: ScannedText, at: int, kind: Kind, fewest_digits: int) -> Found | None:
    number = _LABELLED[kind].match(passage.folded, at)
    if (
        not number
        or sum(map(str.isdigit, number[0])) < fewest_digits
        or _DATE_OR_DECIMAL.fullmatch(number[0])
        or (not number[0].isdigit() and dates.date_pattern().fullmatch(number[0]))
    ):
        return None
    letters = _LETTERS_AFTER.match(passage.plain, number.end()) if kind == Kind.ID else None
    return Found(at, (letters or number).end(), kind)


def _by_context(passage: ScannedText) -> Iterator[Found]:
    """Numbers whose label is in no list."""
    text, reached = passage.folded, 0
    for digits in _DIGITS.finditer(text):
        at = digits.start()
        if at < reached:
            continue
        if date := dates.date_pattern().match(text, at) or _SPACED_DATE_OR_YEARS.match(text, at):
            reached = date.end()
            continue
        before = text[passage.sentence(at, at)[0] : at]
        found = None
        if vocabulary().calling.search(before[-50:]) or (
            _LOCAL_PHONE.match(text, at) and not _COUNTED.search(before[-30:])
        ):
            found = _number(passage, at, Kind.PHONE, fewest_digits=7)
        found = found or _code(passage, at)
        if found and not _RANGE.fullmatch(text, found.start, found.end):
            reached = found.end
            yield found
    for extension in _EXTENSION.finditer(text):
        yield Found(*extension.span(1), Kind.PHONE)


def _code(passage: ScannedText, at: int) -> Found | None:
    text, reach = passage.folded, max(at - 60, 0)
    letters = re.search(r"(?:(?<=[:#] )[A-Z]{1,4}|(?<=[a-z] )[A-Z]) \Z", passage.plain[reach:at])
    start = at - len(letters[0]) if letters else at
    is_labelled = _any_label().search(text, reach, start)
    found = _number(passage, at, Kind.ID, fewest_digits=7 if not is_labelled else 5 - text[at].isalpha())
    if not found or is_labelled:
        return found and found._replace(start=start)
    # Not a row of measurements or of images, a dosage, a span of years, or a date and a time.
    number = text[at : found.end]
    is_row = _IN_A_ROW.match(text, found.end) or _COUNTED.search(text, reach, at)
    is_dated = dates.date_pattern().search(number)
    is_code = not (
        is_row or is_dated or re.search(r"[./]|\d[a-z]{2}|\d[a-z]\d(?!\d{4})|\b\d-\d-\d\b", number)
    )
    return found._replace(start=start) if is_code else None
