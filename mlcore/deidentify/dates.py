"""Finds birth dates. Other dates stay, since a report compares with earlier studies."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify.passage import Found, Kind, Marker, ScannedText
from mlcore.deidentify.vocabulary import NO_UNIT, vocabulary

YEAR = r"(?:19|20)\d\d"
COMPACT_DATE = rf"{YEAR}(?:0[1-9]|1[0-2])[0-3]\d"
NUMERIC_DATE = rf"{YEAR}[./-]\d\d?[./-]\d\d?|[0-3]?\d ?[./-] ?[0-3]?\d ?[./-] ?(?:{YEAR}|\d\d)"
# A report gives the very day of nothing that old but a birth. Beside an age or a sex, a later one will do.
OLDEST_STUDY, OLDEST_STUDY_BESIDE_AGE = 1975, 2000
OLDEST_SIGNATURE = 2005
LABEL_REACH = 32

_AGE = r"\d{1,3} ?(?:-?years?|yrs?|y/?o|y\b|ans|anos|ar\b|jahre|j\.|ετων|[mf]\b)|\bage:? \d"
_AGE += r"|\b(?:fe)?male\b|(?<![\w.])[mf][,/)]"
_BESIDE_AGE = re.compile(_AGE)
# A line's or a sentence's end, a second label, or a word for a date.
_ANOTHER_DATE = re.compile(rf"\n|\w{{3}}\. |;|:.*:|  \w+:|{YEAR}|dat|fecha|unk|adm")


@cache
def date_pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(sorted(vocabulary().months, key=len, reverse=True))})\.?"
    day, year = r"\d\d?(?:st|nd|rd|th|er|η|ησ|o)?", rf"(?:{YEAR}|'?\d\d)"
    between = r"(?:[ ./,-]{1,2}(?:(?:of|de|del|the) )?)?"
    written = rf"{day}{between}{month}{between}{year}|{month}{between}(?:{day}{between})?{YEAR}"
    written += rf"|{day}[ ./-](?:i{{1,3}}|i[vx]|vi{{0,3}}|xi{{0,2}})[ ./-]{YEAR}"
    written += rf"|{YEAR}[ /-]{month}[ /-]\d\d?|{month} {day}, '?\d\d"
    return re.compile(rf"(?<![^\W_])(?:{NUMERIC_DATE}|{written}|{COMPACT_DATE})(?!\d)")


@cache
def labelled_date() -> re.Pattern[str]:
    """Only a label makes a date of the added shapes."""
    in_words = rf"[a-z-]{{3,14}} (?:of|de) (?:{'|'.join(vocabulary().months)}),? (?:de )?{YEAR}"
    loose = rf"{in_words}|\d\d? \d\d? (?:{YEAR}|\d\d)|\d{{8}}|\d{{6}}|\d\d?[./-]{YEAR}|{YEAR}"
    return re.compile(rf"{date_pattern().pattern}|(?<![^\W_])(?:{loose})(?![\d-]){NO_UNIT}")


@cache
def _after_label() -> re.Pattern[str]:
    hint = r"(?:\([a-z/., -]{3,14}\))?"
    weekday = rf"(?:(?:on )?(?:{'|'.join(it[:3] for it in vocabulary().weekdays)})[^\W\d]{{0,8}}\.?,? )?"
    place = r"(?:(?:in |a |en |i )?[a-z -]{2,30}?,? (?:on|le|el|am|den) )?"
    age = r"(?:\(?\d{1,3} ?[a-z/]{0,6}\)?[ ,/(-]{1,3})??"
    filler = r"(?:(?:is|was|the|den|d\.|στισ|το|την) )?"
    gap = rf" ?{hint}[\s:=.|#-]{{0,40}}+{filler}{weekday}{place}{filler}{age}"
    return re.compile(rf"{gap}({labelled_date().pattern})")


def after_cue(passage: ScannedText, cue: Marker) -> Found | None:
    # In "Study date / DOB:", the first value is not this label's.
    if re.search(
        r"(?:date|dato|datum|fecha)\b[^:\n\d]{0,12}/ ?\Z", passage.folded[max(cue.start - 24, 0) : cue.start]
    ):
        return None
    if date := _after_label().match(passage.folded, cue.end):
        return Found(*date.span(1), Kind.BIRTH_DATE)
    # Or the next date on its line, if nothing between makes it another's.
    date = date_pattern().search(passage.folded, cue.end, cue.end + 2 * LABEL_REACH)
    gap = passage.folded[cue.end : date.start()] if date else ""
    is_clinical = any(map(vocabulary().is_ordinary, set(re.findall(r"\w+", gap)) - vocabulary().grammar))
    is_its_own = len(gap) <= LABEL_REACH and not is_clinical and not _ANOTHER_DATE.search(gap)
    return Found(*date.span(), Kind.BIRTH_DATE) if date and is_its_own else None


def year_of(date: str) -> int:
    """Of two digits, the century is a guess that only orders dates."""
    if written := re.search(YEAR, date):
        return int(written[0])
    short = int(re.findall(r"\d\d?", date)[-1])
    return short + (1900 if short > 30 else 2000)


def after_name(passage: ScannedText, end: int) -> Found | None:
    """The date after a signature is recent."""
    gap = re.compile(r"[ ,(|/\t-]{1,40}(?:(?:[mfwkh]|male|female)[ ,|/\t]{1,40})?").match(passage.folded, end)
    date = gap and date_pattern().match(passage.folded, gap.end())
    is_old = date and year_of(date[0]) < OLDEST_SIGNATURE
    return Found(*date.span(), Kind.BIRTH_DATE) if date and is_old else None


def unlabelled(passage: ScannedText) -> Iterator[Found]:
    text = passage.folded
    for date in date_pattern().finditer(text) if re.search(r"19\d\d|\*", text) else ():
        before = text[max(date.start() - 22, 0) : date.start()]
        is_full = re.search(YEAR, date[0]) and len(re.findall(r"\d", date[0])) > 4
        near = before.rpartition("\n")[2] + " " + text[date.end() : date.end() + 14].partition("\n")[0]
        oldest = OLDEST_STUDY_BESIDE_AGE if _BESIDE_AGE.search(near) else OLDEST_STUDY
        # German letters mark a birth date with a star. At the start of a line it is a bullet.
        if (is_full and year_of(date[0]) < oldest) or re.search(r"[^\s*] ?\* ?\Z|\bb\. ?\Z", before):
            yield Found(*date.span(), Kind.BIRTH_DATE)
