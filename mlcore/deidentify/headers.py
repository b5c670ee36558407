"""Finds values that stand apart from their labels: under them as in a table, or after "Name/DOB:"."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify import dates, name_words
from mlcore.deidentify.lexicon import Word
from mlcore.deidentify.name_words import is_plausible, read
from mlcore.deidentify.passage import Found, Kind, ScannedText
from mlcore.deidentify.vocabulary import NO_UNIT, vocabulary
from mlcore.text import Range

LONGEST_LABEL = 30

_PEOPLE = ("name field", "signer", "staff", "person")
_KINDS = {"number": Kind.ID, "phone": Kind.PHONE}
_ROLES = {*_PEOPLE, *_KINDS, "birth", "address", "place"}
_CELL_GAP = re.compile(r" *[|;\t][ \t]*| {2,}")
_VALUE_GAPS = [re.compile(rf"\s+[/|-]\s+|{_CELL_GAP.pattern}"), re.compile(r" ?[/,] ?| \(")]
# Blank lines and a table's rule may lie between.
_LINE_BELOW = re.compile(r"(?:\n[ \t|:+=_-]{0,200}(?=\n)){0,3}\n([^\n]{1,200})")
_NEXT_LABEL = re.compile(
    r"\n|\Z|(?<=\s)[^\W\d_][^\W\d_]+(?: [a-z]+)? ?:|(?<=[^\W_]{3})\. (?=[A-ZΑ-Ω][a-zα-ω])"
)
_NUMBER = re.compile(rf"(?<![^\W_])\(?[a-z]{{0,6}}-?\d(?:[a-z\d./)-]| (?=\d)){{2,30}}+{NO_UNIT}")


@cache
def _label_gap() -> re.Pattern[str]:
    return re.compile(rf" ?[/,&+(] ?| {vocabulary().conjunction} | - ")


def find_in_headers(passage: ScannedText) -> Iterator[Found]:
    text, seen = passage.plain, set()
    for cue in passage.cues.values():
        if cue.role not in _ROLES:
            continue
        reach = max(cue.start - 200, 0)
        start = max(text.rfind("\n", reach, cue.start) + 1, reach)
        end = text.find("\n", cue.end, cue.end + 200)
        if end >= 0 and start not in seen and not re.search(r"\d", text[start:end]):
            seen.add(start)
            yield from _table(passage, start, end)
        if (colon := text.find(":", cue.end, cue.end + 2 * LONGEST_LABEL)) >= 0 and colon not in seen:
            seen.add(colon)
            yield from _joint_labels(passage, colon)


def _cells(text: str, start: int, end: int, gap: re.Pattern[str]) -> list[Range]:
    edges = [start, *(at for it in gap.finditer(text, start, end) for at in it.span()), end]
    cells = zip(edges[::2], edges[1::2], strict=True)
    return [
        (b - len(text[a:b].lstrip()), a + len(text[a:b].rstrip(" :)")))
        for a, b in cells
        if text[a:b].strip(" :)")
    ]


def _role(passage: ScannedText, label: Range) -> str:
    """The role of a label that has at most one word beside its cue."""
    start, end = label
    cues = [cue for at in range(start, end) if (cue := passage.cues.get(at))]
    if not cues and re.search(rf"\b{vocabulary().card}\Z", passage.folded[start:end]):
        return "number"
    rest = end - start - sum(cue.end - cue.start for cue in cues)
    if not cues or end - start > LONGEST_LABEL or len(passage.plain[start:end].split()) > 4 or rest > 12:
        return ""
    last = cues[-1]
    # "Patient position" names no patient.
    return "" if last.role in _PEOPLE and last.end < end - 1 else last.role


def _table(passage: ScannedText, start: int, end: int) -> Iterator[Found]:
    text = passage.plain
    below, labels = _LINE_BELOW.match(text, end), _cells(text, start, end, _CELL_GAP)
    # "Name: Ann Lee" has its value already.
    is_filled = ":" in text[start:end] and not all(
        text[at:end].lstrip(" )").startswith(":") for _, at in labels
    )
    if not below or is_filled:
        return
    if len(labels) == 1:
        labels = _cells(passage.folded, start, end, _label_gap())
    cues = [cue for at in range(start, end) if (cue := passage.cues.get(at)) and cue.role in _ROLES]
    roles = [_role(passage, label) for label in labels]
    # Single spaces part neither the labels nor the values.
    if len(labels) == 1 and len(cues) > 1 and 2 * sum(cue.end - cue.start for cue in cues) > end - start:
        roles = [cue.role for cue in cues]
    is_heading = len(labels) == 1 and text[start:end].rstrip().endswith(".")
    if not is_heading:
        stop = _NEXT_LABEL.search(text, *below.span(1))
        yield from _values(passage, roles, below.start(1), stop.start() if stop else below.end())


def _joint_labels(passage: ScannedText, colon: int) -> Iterator[Found]:
    text = passage.plain
    labels = re.search(r"(?:(?!  )[^\d:\n|\t]){3,80}\Z", text[passage.sentence(colon, colon)[0] : colon])
    cells = _cells(passage.folded, colon - len(labels[0]), colon, _label_gap()) if labels else []
    roles = [_role(passage, cell) for cell in cells]
    if (len(cells) > 1 or roles == ["birth"]) and all(end - start <= LONGEST_LABEL for start, end in cells):
        start = colon + 1 + len(re.findall(r"\s{0,40}", text[colon + 1 : colon + 41])[0])
        stop = _NEXT_LABEL.search(text, start, start + 200)
        yield from _values(passage, roles, start, stop.start() if stop else start)


def _values(passage: ScannedText, roles: list[str], start: int, end: int) -> Iterator[Found]:
    for gap in _VALUE_GAPS:
        cells = _cells(passage.plain, start, end, gap)
        cuts_a_value = gap is _VALUE_GAPS[1] and (
            re.search(r"\d/\d|\w, ", passage.plain[start:end]) and len(roles) > 1
        )
        if len(cells) == len(roles) and not cuts_a_value:
            for role, cell in zip(roles, cells, strict=True):
                yield from _value(passage, role, *cell, is_its_own=len(roles) > 1)
            return
    # The shapes must then tell which value is which.
    for role in dict.fromkeys(roles):
        yield from _value(passage, role, start, end, is_its_own=False)


def _value(passage: ScannedText, role: str, start: int, end: int, *, is_its_own: bool) -> Iterator[Found]:
    if role in _PEOPLE:
        yield from _names(passage, role, start, end, is_its_own)
    elif role == "birth":
        found = [*dates.date_pattern().finditer(passage.folded, start, end)]
        found = found or [*dates.labelled_date().finditer(passage.folded, start, end)]
        if oldest := min(found, key=lambda date: dates.year_of(date[0]), default=None):
            yield Found(*oldest.span(), Kind.BIRTH_DATE)
    elif role in _KINDS:
        rest = dates.date_pattern().sub(
            lambda it: it[0] if it[0].isdigit() else "|" * len(it[0]), passage.folded[start:end]
        )
        for number in _NUMBER.finditer(rest):
            if sum(map(str.isdigit, number[0])) >= 4 and not re.fullmatch(dates.YEAR, number[0]):
                span = (start, end) if is_its_own else (start + number.start(), start + number.end())
                yield Found(*span, _KINDS[role])
    elif (role == "address" and is_its_own) or (
        role in ("address", "place") and _is_place(passage, start, end)
    ):
        yield Found(start, end, Kind.ADDRESS)


def _is_place(passage: ScannedText, start: int, end: int) -> bool:
    words = re.compile(r"[^\W\d_]+").finditer(passage.plain, start, end)
    return end - start < 60 and any(
        it[0][0].isupper() and passage.word(*it.span()) >= Word.UNKNOWN for it in words
    )


def _names(passage: ScannedText, role: str, start: int, end: int, is_its_own: bool) -> Iterator[Found]:
    is_name_field, reached = role == "name field", start
    for word in re.compile(r"[^\W\d_]+").finditer(passage.plain, start, end):
        if word.start() < reached:
            continue
        is_first = word.start() == start
        is_short = len(passage.plain[start:end].split()) <= 4 and not passage.plain[start:end].endswith(".")
        sure = 2 * (is_first and is_name_field and (is_its_own or is_short))
        run = read(
            passage,
            word.start(),
            sure=sure,
            comma=True,
            is_expected=is_first,
            any_case=bool(sure) and word[0].islower(),
        )
        run = [part for part in run if part.start < end]
        weakest = Word.EITHER if is_its_own else Word.UNKNOWN
        if run and (sure or ((is_first or not is_its_own) and is_plausible(passage, run, weakest=weakest))):
            reached = run[-1].end
            yield name_words.found(run)
